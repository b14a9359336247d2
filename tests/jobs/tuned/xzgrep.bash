# xzgrep, a shell script, searches compressed files with xz, gzip, grep and sed.
packages=(xz-utils)
programs=(xzgrep)
expected='two.gz:pear 4'

job() {
	printf 'apple 2\npear 3\n' | xz >one.xz
	echo 'pear 4' | gzip >two.gz
	run xzgrep pear one.xz two.gz
}
