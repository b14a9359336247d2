# The redirect library's wrappers act as the libc's own functions do.

load support/common
load support/arm
load support/wrappers

@test "each wrapper acts as it does natively: glibc" {
	needs_namespaces
	wrappers_act_natively
	# The versions do differ, so the comparison has shown that each call reaches its own.
	expect_in "$(cat native)" 'realpath@GLIBC_2.2.5(F0): null'
	expect_in "$(cat native)" 'realpath@GLIBC_2.3(F0): done'
}

@test "each wrapper acts as it does natively: i386" {
	needs_namespaces
	CC="cc -m32" wrappers_act_natively
}

@test "each wrapper acts as it does natively: musl" {
	needs_namespaces
	CC=musl-gcc wrappers_act_natively
}

@test "each wrapper acts as it does natively: AArch64" {
	needs_arm
	# shellcheck disable=SC2034 # wrappers_act_natively reads it
	WITHIN=(on_arm 4096)
	libraries=/usr/aarch64-linux-gnu/lib
	CC="aarch64-linux-gnu-gcc -Wl,--dynamic-linker=$libraries/ld-linux-aarch64.so.1,-rpath,$libraries" wrappers_act_natively
}

@test "each function that takes a path is wrapped in each of its versions, or is a listed limit" {
	wrappers_are_complete x86_64 /usr/lib/x86_64-linux-{gnu/libc.so.6,musl/libc.so}
	wrappers_are_complete i386 /usr/lib32/libc.so.6
	[ -n "${SANITIZED:-}" ] || wrappers_are_complete aarch64 /usr/aarch64-linux-gnu/lib/libc.so.6

	echo 'void open(void) {} void open_sesame(const char *path) {}' |
		cc -shared -xc -o newer.so -
	run -1 wrappers_are_complete x86_64 newer.so
	expect "$output" 'open_sesame is neither wrapped nor listed'
}

pack_hard_caller() {
	echo packed >data
	compile app hard_caller.c -pthread -Wl,-z,now
	holdall pack ./app --add data "$@" -o bundle
	rm data
}

@test "a signal handler's calls leave room for the kernel's frame on a stack of 8 KiB" {
	pack_hard_caller
	used=$(./bundle stack "$PWD/data")
	echo "they took $used bytes"
	((used > 0 && used < 3072))
}

@test "system and popen act natively with a packed shell: in threads, cancelled, and after fclose" {
	pack_hard_caller --add /bin/sh
	clean='SIGINT default, no child'
	expect "$(./bundle threads "$PWD/data")" "$clean"
	expect "$(./app cancel -) $(./bundle cancel -)" "$clean $clean"
	expect "$(./app fclose -) $(./bundle fclose -)" $'3 4\n'"$clean"$' 3 4\n'"$clean"
}

@test "a program with gcc's AddressSanitizer starts, and finds its data" {
	needs_real_stub "the tests' own options for the sanitizers would apply"
	echo packed >data
	compile app path_user.c -pthread -fsanitize=address
	holdall pack ./app --add data --level fast -o bundle
	rm data
	expect "$(ASAN_OPTIONS=detect_leaks=0 ./bundle fopen "$PWD/data")" packed
}

@test "of two programs in a bundle, only the one with AddressSanitizer preloads it" {
	needs_real_stub "the tests' own options for the sanitizers would apply"
	echo packed >data
	compile checked path_user.c -pthread -fsanitize=address
	holdall pack cat --entry checked=./checked --add data --level fast -o bundle
	mkdir links
	ln -s ../bundle links/checked
	ln -s ../bundle links/cat
	expect "$(ASAN_OPTIONS=detect_leaks=0 links/checked fopen "$PWD/data")" packed
	holdall pack ./checked --entry cat=/usr/bin/cat --add data --level fast -o bundle
	maps=$(links/cat /proc/self/maps)
	expect_not_in "$maps" libasan
}

# wrappers_of BUNDLE: which of some functions its library has.
wrappers_of() {
	holdall extract "$1" "$1.tree"
	nm -D --defined-only "$1.tree"/.holdall/redirect-*.so |
		grep -oE ' (chmod|fopen|getpwuid|glob@@|opendir|popen|setlocale|tzset|pidfd_spawn)($|G)' |
		tr -d ' @G' | sort | paste -sd ' '
}

@test "a bundle gets only the wrappers that it needs" {
	echo packed >data
	compile app path_user.c -pthread
	holdall pack ./app --minimal -o bare
	expect "$(wrappers_of bare)" fopen
	holdall pack ./app --minimal --add data -o with-data
	# Programs look for pidfd_spawn at run time, so it is wrapped only where the libc has it.
	spawn=$(nm -D /usr/lib/x86_64-linux-gnu/libc.so.6 | grep -om1 ' pidfd_spawn' || true)
	expect "$(wrappers_of with-data)" "fopen glob opendir$spawn"
	holdall pack ./app --minimal --add /bin/sh -o with-shell
	expect_in "$(wrappers_of with-shell)" popen
	holdall pack true -o true
	expect "$(wrappers_of true)" setlocale
}
