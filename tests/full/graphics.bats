# This machine's Mesa and PoCL, under programs from an older Debian.

load ../support/common

setup_file() {
	export OLD=$BATS_FILE_TMPDIR/bullseye
	"$REPOSITORY/scripts/holdall-make-root" bullseye amd64 "$OLD" mesa-utils mesa-utils-extra vulkan-tools clinfo libc-bin bash
}

# pack_old PROGRAM: the bundle holds no driver, though the root has its own Mesa.
pack_old() {
	holdall pack "$1" --from "$OLD" -o bundle
	for driver in mesa LLVM pocl; do
		expect_not_in "$(files_of bundle | grep -v /licenses/)" $driver
	done
	expect_in "$(files_of bundle)" libc-2.31.so
}

start_display() {
	Xvfb -displayfd 5 -nolisten tcp 5>display 3>&- >/dev/null 2>&1 &
	wait_for test -s display
	DISPLAY=:$(cat display)
	export DISPLAY
}

@test "OpenGL through GLX, with the host's glibc as a whole" {
	pack_old glxinfo
	start_display
	run -0 env HOLDALL_DEBUG=1 ./bundle -B
	expect_in "$output" 'requires a newer glibc'
	expect_in "$output" 'OpenGL renderer string: llvmpipe'
}

@test "OpenGL through EGL" {
	pack_old eglinfo
	start_display
	run ./bundle
	expect_in "$output" 'EGL vendor string: Mesa Project'
}

@test "Vulkan, with the host's libstdc++" {
	pack_old vulkaninfo
	run -0 env HOLDALL_DEBUG=1 ./bundle
	expect_in "$output" 'requires a newer libstdc++.so.6'
	expect_in "$output" llvmpipe
}

@test "OpenCL builds a kernel with PoCL" {
	pack_old clinfo
	run -0 env "POCL_CACHE_DIR=$PWD/pocl" ./bundle
	expect_in "$output" 'Portable Computing Language'
	grep -E 'Preferred work group size multiple \(kernel\) +[0-9]+$' <<<"$output"
}

@test "with the host's glibc the bundle stays closed, and iconv works" {
	holdall pack iconv --from "$OLD" --add libOpenCL.so.1 -o bundle
	expect "$(printf '\x93\xfa' | ./bundle -f SHIFT_JIS -t UTF-8)" 日
	holdall pack bash --from "$OLD" --add libOpenCL.so.1 -o bundle
	run -0 ./bundle -c 'enable -f libjq.so.1 jq; mapfile -t </proc/self/maps; declare -p MAPFILE'
	expect_in "$output" 'libjq.so.1: cannot open shared object file'
	expect_in "$output" /loader
	expect_not_in "$output" libc-2.31
}

@test "the recipe of Nsight Compute's window" {
	command -v micromamba >/dev/null || skip "it takes micromamba"
	check_recipe ncu-ui
}
