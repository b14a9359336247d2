# The resolver and the rules against all that this machine has installed.

load ../support/common

@test "every dynamic program in /usr/bin resolves as ld.so --list does" {
	run -0 "$REPOSITORY/tests/full/compare-with-loader" /usr/bin
	echo "# ${lines[-1]}" >&3
}

@test "at least 97 % of 200 programs, packed with no options, match in an empty root" {
	needs_namespaces
	run -0 "$REPOSITORY/tests/full/sweep"
	printf '# %s\n' "${lines[@]}" >&3
}
