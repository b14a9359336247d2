# groff sets a manual page with a table, through its helper programs, macros and fonts.
packages=(groff-base)
programs=(groff)
expected='pear'

job() {
	printf '%s\n' '.TH FRUIT 7' '.SH NAME' 'fruit \- what is in stock' .TS 'box;' 'l r.' $'pear\t7' .TE >fruit.7
	run groff -t -man -Tutf8 fruit.7
}
