# The resolver against the real loader.

load ../support/common

@test "every dynamic program in /usr/bin resolves as ld.so --list does" {
	run -0 "$REPOSITORY/tests/full/compare-with-loader" /usr/bin
	echo "# ${lines[-1]}" >&3
}
