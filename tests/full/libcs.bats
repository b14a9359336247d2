# The redirect library under the oldest and newest C libraries. These tests download packages.

load ../support/common
load ../support/wrappers

conda_prefix() {
	command -v micromamba >/dev/null || skip "it takes micromamba"
	micromamba create -q -y -p "$PWD/prefix" --override-channels -c conda-forge "$@"
}

check_conda_glibc() {
	needs_namespaces
	conda_prefix "sysroot_linux-64=$1"
	ln -s prefix/*/sysroot .
	wrappers_are_complete x86_64 sysroot/lib64/libc.so.6
	CC="cc --sysroot=sysroot -Bsysroot/usr/lib64 -Lsysroot/usr/lib64 -Lsysroot/lib64"
	CC+=" -Wl,--dynamic-linker=$(realpath sysroot/lib64/ld-linux-x86-64.so.2),--disable-new-dtags,-rpath,$(realpath sysroot/lib64)"
	wrappers_act_natively
	expect_in "$(files_of bundle)" "/libc-$1"
}

@test "each wrapper under glibc 2.12" {
	grep -q vsyscall /proc/self/maps || skip "this kernel has no vsyscall page"
	check_conda_glibc 2.12
}

@test "each wrapper under glibc 2.17" {
	check_conda_glibc 2.17
}

@test "each wrapper under glibc 2.28" {
	check_conda_glibc 2.28
}

@test "each wrapper under the glibc of Debian 13, for x86-64 and i386" {
	needs_namespaces
	"$REPOSITORY/scripts/holdall-make-root" trixie amd64 newer libc6 libc6-i386
	wide=$PWD/newer/usr/lib/x86_64-linux-gnu narrow=$PWD/newer/usr/lib32
	wrappers_are_complete x86_64 "$wide/libc.so.6"
	wrappers_are_complete i386 "$narrow/libc.so.6"
	CC="cc -Wl,--dynamic-linker=$wide/ld-linux-x86-64.so.2,-rpath,$wide" wrappers_act_natively
	expect_in "$(cat native)" pidfd_spawn
	CC="cc -m32 -Wl,--dynamic-linker=$narrow/ld-linux.so.2,-rpath,$narrow" wrappers_act_natively
	expect_in "$(cat native)" pidfd_spawn
}

@test "musl's functions on i386 and AArch64 are wrapped or listed too" {
	"$REPOSITORY/scripts/fetch-packages" i386 narrow musl
	"$REPOSITORY/scripts/fetch-packages" arm64 arm musl
	wrappers_are_complete i386 "$(find narrow -name libc.so)"
	wrappers_are_complete aarch64 "$(find arm -name libc.so)"
}

@test "GNU make 4.2.1, which calls the old glob, builds from added files" {
	needs_namespaces
	conda_prefix make=4.2.1
	mkdir rules
	printf 'all: ; $(info $(notdir $(wildcard %s/rules/*.mk)))\n' "$PWD" >rules/first.mk
	printf 'include %s/rules/*.mk\n' "$PWD" >rules/Makefile
	expect "$(prefix/bin/make -sf rules/Makefile)" first.mk
	holdall pack prefix/bin/make -o bare
	expect "$(./bare -sf rules/Makefile)" first.mk
	holdall pack prefix/bin/make --add rules -o bundle
	expect "$(in_empty_root bundle -sf "$PWD/rules/Makefile")" first.mk
}
