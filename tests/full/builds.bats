# Whole builds, as a packager makes them.

load ../support/common

@test "a build against conda-forge's libraries, from given source trees, with no network and no cross compiler" {
	command -v micromamba >/dev/null || skip "it takes micromamba"
	needs_namespaces
	micromamba create -q -y -p "$PWD/conda" --override-channels -c conda-forge \
		libarchive glib zlib zstd xxhash nettle jansson libseccomp expat liblzma-devel
	git clone -q "file://$REPOSITORY" checkout
	MAKEFLAGS='' make -s -C checkout sources "DEPS=$PWD/given"
	chmod -R a-w given

	local trees=$PWD/given/pinned
	MAKEFLAGS='' PKG_CONFIG_LIBDIR=$PWD/conda/lib/pkgconfig:$PWD/conda/share/pkgconfig \
		run -0 unshare -Urn make -s -C checkout -j"$(nproc)" install "PREFIX=$PWD/installed" \
		"LDFLAGS=-Wl,-rpath,$PWD/conda/lib" ARM_CC=none I386_CC=none "MUSL_SOURCE=$trees/musl" "LIBARCHIVE_SOURCE=$trees/libarchive" \
		"ZSTD_SOURCE=$trees/zstd" "XXHASH_SOURCE=$trees/xxhash" "SEVEN_ZIP_SOURCE=$trees/7zip"
	expect_in "$output" 'will not pack aarch64 programs'
	expect_in "$(ldd installed/bin/holdall)" "$PWD/conda/lib/libglib-2.0.so"

	run -0 env "HOLDALL=$PWD/installed/bin/holdall" "$REPOSITORY/tests/run" "$REPOSITORY"/tests/{recipe_files,images,fetch,patch,runtimes}.bats
	CC='cc -m32' compile old probe.c
	refuses 1 'this build of holdall cannot pack' installed/bin/holdall pack ./old
	run -0 installed/bin/holdall pack jq --add ./old
	expect_in "$output" 'is an i386 program, which this build of holdall cannot pack'
}
