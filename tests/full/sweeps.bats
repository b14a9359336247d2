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

@test "doctor finds an error in /usr/bin only where the program cannot start" {
	needs_namespaces
	isolated=(bwrap --ro-bind / / --unshare-net timeout 10)
	"${isolated[@]}" /usr/bin/true --version
	total=0 broken=0
	for file in /usr/bin/*; do
		[ -f "$file" ] || continue
		total=$((total + 1))
		holdall doctor "$file" >report && continue
		broken=$((broken + 1))
		echo "# $(grep -m1 ^error report)" >&3
		grep -q ^error report
		status=0
		"${isolated[@]}" "$file" --version || status=$?
		# 0 and a timeout (124) both mean that it started.
		[[ $status != 0 && $status != 124 ]]
	done
	echo "# doctor finds an error in $broken of $total files" >&3
}
