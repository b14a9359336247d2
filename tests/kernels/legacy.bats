# Old programs, on a kernel with and without 32-bit support and the vsyscall page.

load ../support/common

# Packs ./app, which calls the vsyscall page as a glibc before 2.14 does. holdall knows such a glibc
# by its lack of the symbol version GLIBC_2.14, so the program gets a copy with that one renamed.
pack_vsyscall_user() {
	mkdir lib
	LC_ALL=C sed 's/GLIBC_2\.14/GLIBC_NONE/' "$(cc -print-file-name=libc.so.6)" >lib/libc.so.6
	compile app vsyscall_user.c '-Wl,-rpath,$ORIGIN/lib'
	holdall pack ./app --level fast -o bundle
}

pack_32_bit() {
	CC="cc -m32 -D_FILE_OFFSET_BITS=64" compile app caller.c -DNAME=gnu_get_libc_release
	holdall pack ./app --level fast -o bundle
}

@test "a program that needs the vsyscall page runs, or the lack is named" {
	pack_vsyscall_user
	if [ "${SETTING:?}" = no-legacy ]; then
		run -139 ./app
		expect "$(findings 1 bundle)" "error no-vsyscall"
		refuses 125 'no vsyscall page' ./bundle
	else
		expect "$(findings 0 bundle)" ""
		expect "$(./bundle)" "the clocks agree"
	fi
}

@test "a 32-bit program runs, or the lack of support is named" {
	if [ "${SETTING:?}" = no-legacy ] && dpkg --compare-versions "$(uname -r)" lt 6.7; then
		skip "ia32_emulation=false takes Linux 6.7"
	fi
	pack_32_bit
	if [ "$SETTING" = no-legacy ]; then
		run -126 ./app
		expect "$(findings 1 ./app)" "error no-32-bit-support"
		expect "$(findings 1 bundle)" "error no-32-bit-support"
		refuses 125 '32-bit support switched off' ./bundle
		refuses 125 '32-bit support switched off' holdall run --sandbox bundle
	else
		expect "$(findings 0 bundle)" ""
		expect "$(./bundle)" stable
	fi
}
