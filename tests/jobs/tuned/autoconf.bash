# Autoconf, a shell script that runs Perl and m4, makes a script that then runs on the host.
packages=(autoconf)
programs=(autoconf)
expected='packed 1.2'

job() {
	printf '%s\n' 'AC_INIT([packed], [1.2])' 'AC_CONFIG_FILES([about])' AC_OUTPUT >configure.ac
	echo '@PACKAGE_STRING@' >about.in
	run autoconf
	./configure -q
	cat about
}
