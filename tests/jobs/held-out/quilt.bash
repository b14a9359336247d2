# Quilt, a set of shell scripts around diff and patch, records a patch, removes it and applies it.
packages=(quilt)
programs=(quilt)
expected='+ripe pears'

job() {
	printf 'apples\npears\n' >stock
	run quilt new ripen.patch
	run quilt add stock
	printf 'apples\nripe pears\n' >stock
	run quilt refresh --no-timestamps
	run quilt pop
	cat stock
	run quilt push
	cat stock patches/ripen.patch
}
