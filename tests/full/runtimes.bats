# Rules on runtimes that Debian 12 lacks.

load ../support/common

@test "free-threaded Python runs threads and extension modules in an empty root" {
	needs_namespaces
	command -v micromamba >/dev/null || skip "it takes micromamba"
	micromamba create -q -y -p "$PWD/prefix" --override-channels -c conda-forge python-freethreading=3.13
	for name in python python3.13t; do
		holdall pack --minimal --level fast "prefix/bin/$name" -o bundle
		expect "$(in_empty_root --as-nobody bundle -c '
import concurrent.futures, sqlite3, ssl, sys
print(sys._is_gil_enabled(), sum(concurrent.futures.ThreadPoolExecutor().map(abs, [-1, -2])))')" "False 3"
	done
}
