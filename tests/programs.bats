# Real programs, and every kind of ELF program, in a root that holds only the bundle.

load support/common

# same_as_native PROGRAM [ARG...]
same_as_native() {
	local native
	native=$("$@")
	[ -n "$native" ]
	holdall pack "$1" -o bundle
	shift
	expect "$(./bundle "$@")" "$native"
	needs_namespaces
	expect "$(in_empty_root bundle "$@")" "$native"
	expect "$(in_empty_root --as-nobody bundle "$@")" "$native"
}

built_with() {
	export CC=$*
	library lib/libgreet.so.1 greet hello
	caller bin/app greet lib/libgreet.so.1 '-Wl,-rpath,$ORIGIN/../lib' "${LINK[@]}"
	same_as_native bin/app
}

@test "jq" {
	same_as_native jq -nc '[range(5) | . * .] | {squares: ., match: ("holdall" | test("l+$"))}'
}

@test "sqlite3" {
	same_as_native sqlite3 :memory: 'create table t(a); insert into t values (20), (22); select sum(a) from t'
}

@test "ffmpeg encodes the same frames and reports the same version" {
	same_as_native ffmpeg -v error -f lavfi -i testsrc=d=0.2:s=64x64 -c:v libx264 -threads 1 -f md5 -
	expect "$(in_empty_root bundle -version)" "$(ffmpeg -version)"
}

@test "a C++ exception crosses libraries" {
	CC=c++ compile lib/libthrower.so thrower.cpp -DLIBRARY -shared -fPIC
	CC=c++ compile app thrower.cpp -Llib -lthrower '-Wl,-rpath,$ORIGIN/lib' -pthread
	same_as_native ./app
}

@test "x86-64, not PIE" {
	LINK=(-no-pie) && built_with cc
}

@test "x86-64 with RELR relocations and no padding between its segments" {
	LINK=("-Wl,-z,pack-relative-relocs,-z,noseparate-code") && built_with cc
}

@test "i386, PIE" {
	built_with cc -m32
	expect "$(holdall inspect bundle --json | jq -r .arch)" i386
}

@test "i386, not PIE" {
	LINK=(-no-pie) && built_with cc -m32
}

@test "musl" {
	built_with musl-gcc
}

@test "static programs: glibc, static-pie, i386 and musl" {
	for flags in "cc -static" "cc -static-pie" "cc -m32 -static" "musl-gcc -static"; do
		CC=$flags compile app caller.c -DNAME=greet "$FIXTURES/library.c" -UNAME -DNAME=greet '-DTEXT="static"'
		same_as_native ./app
		expect "$(files_of bundle)" "$PWD/app"
	done
}

@test "a program without section headers" {
	compile app probe.c
	dd if=/dev/zero of=app bs=1 seek=40 count=8 conv=notrunc status=none
	dd if=/dev/zero of=app bs=1 seek=60 count=4 conv=notrunc status=none
	same_as_native ./app
}

@test "a program still finds a payload at its own end, with or without padding" {
	for layout in separate-code noseparate-code; do
		compile app own_tail.c "-Wl,-z,$layout,-z,norelro"
		printf payload >>app
		holdall pack ./app -o bundle
		expect "$(./bundle)" payload
	done
}

@test "a bundle starts in a root with no /proc" {
	needs_namespaces
	holdall pack jq -o bundle
	expect "$(in_empty_root --tmpfs /proc -- bundle -n 6*7)" 42
}

@test "holdall packs itself, and the result packs" {
	needs_namespaces
	holdall pack "$HOLDALL" -o single
	./single pack jq -o by-single
	holdall pack jq -o by-original
	cmp by-single by-original
	expect_in "$(in_empty_root single --version)" holdall
}
