# What make checks, says and rebuilds. tests/full/builds.bats has whole builds.

load support/common

# Programs that would change the system only note that they were called.
disarm() {
	mkdir -p fakes
	for name in apt-get sudo; do
		printf '#!/bin/sh\necho "%s $*" | tee -a "%s/called"\n' $name "$PWD" >fakes/$name
		chmod +x fakes/$name
	done
	PATH=$PWD/fakes:$PATH
}

make_here() {
	env -u MAKEFLAGS -u MAKELEVEL -u MACHINES -u SANITIZE \
		make --no-print-directory -C "$REPOSITORY" "BUILD=$PWD/build" "DEPS=$PWD/deps" "$@"
}

fetch_xxhash() {
	"$REPOSITORY/scripts/fetch-source" xxhash downloads tree
}

# Sets ARCHIVE to the pinned archive that the build has fetched, and PLACE to its place in ./mirror.
prepare_mirror() {
	PLACE=mirror/pool/main/$(awk '$1 == "xxhash" { print $3 }' "$REPOSITORY/make/sources.txt")
	ARCHIVE=$REPOSITORY/.deps/downloads/${PLACE##*/}
	[ -e "$ARCHIVE" ] || skip "this build did not fetch xxHash into .deps"
	mkdir -p "${PLACE%/*}"
	export DEBIAN_MIRROR=file:$PWD/mirror
}

@test "make and make install name every missing library, and install and compile nothing" {
	disarm
	for goal in all install; do
		PKG_CONFIG_LIBDIR=$PWD/none run -2 make_here $goal "DESTDIR=$PWD/installed"
		expect_in "$output" 'the library libarchive'
		expect_in "$output" 'the library jansson'
		expect_in "$output" 'libglib2.0-dev'
	done
	[ ! -e called ]
	[ ! -e installed ]
	expect_silent find . -name '*.o'
}

@test "make demo says what it will install before it runs apt-get, unless it is told not to install" {
	command -v dpkg-query >/dev/null || skip "it takes dpkg"
	disarm
	ln -s /bin/false fakes/dpkg-query
	expect_in "$(make_here list-packages FOR=demo)" bubblewrap
	INSTALL_PACKAGES=no expect_silent make_here packages FOR=demo
	[ ! -e called ]
	INSTALL_PACKAGES=yes run -0 make_here packages FOR=demo
	expect_in "${output%%apt-get -qq*}" bubblewrap
	expect_in "$(cat called)" bubblewrap
}

@test "a missing cross compiler drops its machine with a notice, unless MACHINES names it" {
	run -0 make_here requirements ARM_CC=no-such-gcc
	expect_in "$output" "notice: this holdall will not pack aarch64 programs: 'no-such-gcc' (ARM_CC)"
	run -0 make_here --dry-run ARM_CC=no-such-gcc
	expect_in "$output" -DWITH_x86_64
	expect_not_in "$output" -DWITH_aarch64
	run -2 make_here requirements ARM_CC=no-such-gcc MACHINES='x86_64 aarch64'
	expect_in "$output" 'cannot build for aarch64 programs'
	run -2 make_here MACHINES=sparc
	expect_in "$output" 'MACHINES has sparc'
}

@test "an object is one short line, and is compiled again when its flags change" {
	local goal=(MACHINES=x86_64 "$PWD/build/tool/common/base/text.c.o")
	expect "$(make_here "${goal[@]}")" '  CC      common/base/text.c'
	expect_silent make_here "${goal[@]}"
	for flags in 'CFLAGS=-O1' "CPPFLAGS=-DTEXT='\"a, b\"'"; do
		expect "$(make_here "${goal[@]}" "$flags")" '  CC      common/base/text.c'
		expect_silent make_here "${goal[@]}" "$flags"
	done
	expect_in "$(make_here "${goal[@]}" V=1)" '-O2 -g'
}

@test "a pinned source is fetched once, and then needs no mirror" {
	prepare_mirror
	cp "$ARCHIVE" "$PLACE"
	fetch_xxhash
	rm -r mirror tree
	fetch_xxhash
	[ -s tree/xxhash.h ]
}

@test "a source with another hash is refused, from the mirror or from the downloads" {
	prepare_mirror
	run -1 fetch_xxhash
	expect_in "$output" 'cannot download the source of xxhash'
	echo other | gzip >"$PLACE"
	run -1 fetch_xxhash
	expect_in "$output" 'does not have the SHA-256'
	expect_silent find . -mindepth 1 -path ./mirror -prune -o ! -name downloads -print
	cp "$PLACE" downloads
	run -1 fetch_xxhash
	expect_in "$output" 'remove it to download it again'
	[ ! -e tree ]
}

@test "a source tree that is not one is named" {
	run -2 make_here "ZSTD_SOURCE=$PWD"
	expect_in "$output" "ZSTD_SOURCE is '$PWD', which has no lib/zstd.h"
}

@test "the tool and the runtime compile with musl's headers, and the redirect library exports the same" {
	needs_real_stub "it does not run holdall"
	# The libraries' headers and Linux's, without glibc's.
	mkdir include
	ln -s /usr/include/{archive.h,archive_entry.h,zlib.h,zconf.h,zstd.h,zstd_errors.h,xxhash.h,nettle} \
		/usr/include/{jansson.h,jansson_config.h,linux,asm-generic,"$HOSTTYPE-linux-gnu/asm"} include
	local musl=(musl-gcc -isystem "$PWD/include") glib
	read -ra glib < <(pkg-config --cflags glib-2.0)
	make_here -s "$PWD/build/mirrors.h"
	(cd "$REPOSITORY" && find bundler -name '*.c' -print0 | xargs -0 "${musl[@]}" -std=gnu11 -D_GNU_SOURCE -I. \
		-iquote "$BATS_TEST_TMPDIR/build" "${glib[@]}" -Wall -Werror -fsyntax-only)

	make_here -s "CC=${musl[*]}" "MACHINES=$HOSTTYPE" STRICT= "$PWD"/build/{{shim,ldconfig,probe}-"$HOSTTYPE","redirect-$HOSTTYPE.so"}
	exports() {
		nm --dynamic --defined-only --format=just-symbols "build/redirect-$HOSTTYPE.so"
	}
	exports >with-musl
	make_here -s "MACHINES=$HOSTTYPE" "$PWD/build/redirect-$HOSTTYPE.so"
	exports | diff with-musl -
	grep -qx open64 with-musl
}
