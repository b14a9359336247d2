# Real roots, older and newer than this machine. These tests download packages.

load ../support/common
load ../support/sandbox

make_root() {
	"$REPOSITORY/scripts/holdall-make-root" "$@"
}

needs_conda() {
	command -v micromamba >/dev/null || skip "it takes micromamba"
}

# Packs tests/fixtures/NAME.c, built for the glibc of ./sysroot, as ./NAME.
pack_old() {
	compile "$1.bin" "$1.c" -DOLD_GLIBC --sysroot=sysroot -Bsysroot/usr/lib64 -Lsysroot/{usr/,}lib64 -idirafter /usr/include -pthread -ldl "${@:2}"
	holdall pack "./$1.bin" --from sysroot -L . -o "$1" "${OPTIONS[@]}"
}

check_old_glibc() {
	needs_conda
	needs_namespaces
	micromamba create -q -y -p "$PWD/prefix" --override-channels -c conda-forge --no-deps "sysroot_linux-64=$1" libgcc-ng=7
	ln -s prefix/*/sysroot .
	cp prefix/lib/libgcc_s.so.1 .
	compile libconstructor.so constructor.c -shared -fPIC --sysroot=sysroot -Bsysroot/usr/lib64 -Lsysroot/{usr/,}lib64
	pack_old probe -L. -lconstructor
	expect_in "$(./probe cat /proc/self/maps)" "/libc-$1"
	expect "$(env -i "HOLDALL_CACHE=$HOLDALL_CACHE" ./probe)" "constructor sees HOLDALL_CACHE=$HOLDALL_CACHE"$'\nprobe'
	expect_in "$(./probe dlopen libz.so.1 zlibVersion)" 'No such file'

	pack_old libc_user
	expect "$(./libc_user user root)" "root 0 /root root"
	expect "$(./libc_user host localhost)" 127.0.0.1
	expect "$(./libc_user cancel)" cancelled
	expect "$(./libc_user iconv)" 65e5672c
	expect "$(in_empty_root libc_user iconv)" 65e5672c

	echo packed >data
	OPTIONS=(--add ./data --map "data=/usr/share/data")
	pack_old path_user
	for how in fopen open realpath glob thread; do
		expect "$(in_empty_root path_user $how /usr/share/data)" packed
	done
}

@test "glibc 2.17" {
	check_old_glibc 2.17
}

@test "glibc 2.12, and a kernel without the vsyscall page" {
	grep -q vsyscall /proc/self/maps || skip "this kernel has no vsyscall page"
	check_old_glibc 2.12
	grep -v vsyscall /proc/self/maps >maps
	without_page=(--tmpfs /proc --ro-bind maps /proc/self/maps)
	run -0 in_empty_root "${without_page[@]}" -- libc_user cancel
	expect_in "$output" 'no vsyscall page'
	OPTIONS=()
	pack_old probe -Wl,-u,time
	refuses 125 'vsyscall=xonly' in_empty_root "${without_page[@]}" -- probe
}

@test "a program from a newer Debian, by the command that doctor prints" {
	make_root trixie amd64 newer jq
	cp newer/usr/bin/jq tool
	./tool -n 1 2>/dev/null && skip "this machine's glibc is new enough"
	expect_in "$(findings 1 ./tool)" "error symbol-version"
	eval "$(holdall doctor ./tool | grep -o 'holdall pack .*')"
	expect "$(./tool.holdall -n 6*7)" 42

	# This glibc gives a plug-in no executable stack.
	compile libstack.so stack_code.c -shared -fPIC -z execstack
	compile probe probe.c
	run -0 holdall pack ./probe --from newer --add ./libstack.so -o bundle
	expect_in "$output" 'has an executable stack'
	expect "$(./bundle dlopen libstack.so on_stack)" ran

	# The other way round: this machine's programs on a host with another glibc.
	needs_namespaces
	compile app libc_user.c -pthread
	holdall pack ./app -o bundle
	on_newer=(--ro-bind newer/usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --setenv LANG C.UTF-8)
	expect "$(in_empty_root "${on_newer[@]}" -- bundle iconv)" 65e5672c
	expect "$(in_empty_root "${on_newer[@]}" -- bundle locale)" "2 e9"
	expect "$(in_empty_root "${on_newer[@]}" -- bundle cancel)" cancelled
}

@test "Debian's i386 packages, as they are downloaded" {
	needs_namespaces
	"$REPOSITORY/scripts/fetch-packages" i386 packages libc6 gzip
	holdall pack gzip --from packages/libc6_*.deb --from packages/gzip_*.deb -o bundle
	expect "$(echo text | in_empty_root bundle | gzip -d)" text
}

@test "holdall-make-root needs no root rights, and leaves nothing when it fails" {
	mkdir -m 777 out
	cp "$HOLDALL" "$REPOSITORY/scripts/holdall-make-root" .
	as_user env -u HOLDALL_CACHE "HOME=$PWD/out" ./holdall-make-root bookworm i386 out/root hello
	holdall pack hello --from out/root -o bundle
	expect "$(LC_ALL=C ./bundle)" "Hello, world!"
	run -1 make_root bookworm i386 out/other no-such-package
	expect "$(ls out)" root
}

@test "the recipe of a 32-bit Qt program" {
	check_recipe legacy-qt32
	cd recipes/legacy-qt32/out
	PATH=$REPOSITORY/recipes/common:$PATH each_back_end ../check legacy-qt32.holdall
}

@test "the recipe of a Qt 4 program" {
	needs_conda
	check_recipe legacy-qt4
}
