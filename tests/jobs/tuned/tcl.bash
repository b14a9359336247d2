# Tcl formats a date in French, with its modules, its messages and the time zones.
packages=(tcl tzdata)
programs=(tclsh)
expected='jeudi 09:00'

job() {
	echo 'puts [clock format 0 -locale fr -timezone :Asia/Tokyo -format {%A %H:%M}]' >date.tcl
	run tclsh date.tcl
}
