# pack --from: folders, archives, packages and images.

load support/common

# A root with a loader, a libc, a library and a program, held together by absolute links.
make_root() {
	local loader=/lib64/ld-linux-x86-64.so.2 lib=/usr/lib/x86_64-linux-gnu
	[ -z "${1:-}" ] || loader=/lib/ld-linux.so.2 lib=/usr/lib32
	mkdir -p "root$lib" "root${loader%/*}"
	cp -L $loader $lib/libc.so.6 "root$lib/"
	ln -s "$lib/${loader##*/}" "root$loader"
	library root/opt/real/libgreet.so.1 greet base
	ln -s /opt/real/libgreet.so.1 "root$lib/"
	caller root/usr/bin/app greet root/opt/real/libgreet.so.1
}

# The folder NAME as a layer that replaces the library.
make_update() {
	library "$1/opt/real/libgreet.so.1" greet "$1"
}

packs_to() {
	mkdir -p scratch
	TMPDIR=$PWD/scratch holdall pack app -o bundle "${@:2}"
	expect "$(./bundle)" "$1"
	expect_silent ls -A scratch
}

# add_blob FILE: moves it into the OCI layout ./image and prints its descriptor.
add_blob() {
	local sum
	sum=$(sha256sum <"$1" | cut -d' ' -f1)
	mkdir -p image/blobs/sha256
	mv "$1" "image/blobs/sha256/$sum"
	echo "{\"digest\": \"sha256:$sum\"}"
}

make_layers() {
	make_root
	mkdir -p root/data/{opaque,kept} top/data/opaque
	touch root/data/{gone,opaque/old,kept/file} top/data/{.wh.gone,opaque/new,opaque/.wh..wh..opq}
	make_update top
	tar -czf one.tar -C root .
	tar -cf two.tar -C top data/opaque/new data opt
}

expect_image() {
	packs_to top --from "$1" --add /data
	expect "$(files_of bundle | grep ^/data | xargs)" "/data/kept/file /data/opaque/new"
}

@test "a folder: links resolve inside it, and nothing comes from the host" {
	make_root
	packs_to base --from root
	expect "$(findings 0 app --from root)" ""
	caller root/usr/bin/app greet root/opt/real/libgreet.so.1 /usr/lib/x86_64-linux-gnu/libz.so.1
	ln -s /usr/lib/x86_64-linux-gnu/libz.so.1 root/usr/lib/libz.so.1
	LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu refuses 1 'libz.so.1 (required by /usr/bin/app): not found' holdall pack app --from root
	expect "$(findings 1 app --from root)" "error missing-library"
	refuses 1 'jq: not found in the program directories of the --from root' holdall pack jq --from root
	refuses 1 '/usr/bin/jq: No such file' holdall pack /usr/bin/jq --from root
}

@test "every kind of archive gives the same bundle as the folder" {
	make_root
	touch root/opt/real/café root/opt/real/$'caf\xe9'
	holdall pack app --from root --add /opt -o expected
	tar -czf root.tar.gz -C root .
	tar --zstd --format=pax -cf root.tar.zst -C root .
	(cd root && zip -qry ../root.zip . && find . | cpio -o -H newc --quiet | xz -1 >../root.cpio.xz)
	for archive in root.*; do
		packs_to base --from "$archive" --add /opt
		cmp bundle expected
	done
}

@test "a .deb, an .rpm and a folder are layered in order, with no root rights" {
	make_root
	make_update deb
	make_update rpm
	make_update folder
	mkdir -m 755 deb/DEBIAN
	printf 'Package: a\nVersion: 1\nArchitecture: amd64\nMaintainer: a\nDescription: a\n' >deb/DEBIAN/control
	dpkg-deb -b deb update.deb >/dev/null
	printf 'Name: a\nVersion: 1\nRelease: 1\nSummary: a\nLicense: MIT\n%%description\n%%install\ncp -a %s/opt %%buildroot\n%%files\n/opt\n' "$PWD/rpm" >spec
	rpmbuild --quiet -bb spec -D "_topdir $PWD/build" -D '_build_id_links none' 2>/dev/null
	mv build/RPMS/*/*.rpm update.rpm
	packs_to deb --from root --from update.rpm --from update.deb
	packs_to rpm --from root --from update.deb --from update.rpm
	packs_to folder --from root --from update.deb --from folder
	packs_to base --from root
	cp "$HOLDALL" .
	mkdir -m 777 out
	as_user ./holdall pack app --from root --from update.deb -o out/bundle
	expect "$(out/bundle)" deb
}

@test "an OCI image, as a folder and as an archive, with whiteouts" {
	make_layers
	echo "{\"layers\": [$(add_blob one.tar), $(add_blob two.tar)]}" >manifest
	echo "{\"manifests\": [{\"platform\": {\"architecture\": \"arm64\"}}, $(add_blob manifest)]}" >list
	echo "{\"manifests\": [$(add_blob list)]}" >image/index.json
	echo '{"imageLayoutVersion": "1.0.0"}' >image/oci-layout
	expect_image image
	tar -cf image.tar -C image .
	expect_image image.tar
	flip_bit "$(find image/blobs -size +100k -type f)" 50000
	refuses 1 'is damaged' holdall pack app --from image
}

@test "what docker save writes" {
	make_layers
	id=$(printf '%064d' 1)
	mkdir -p "image/$id"
	mv one.tar two.tar "image/$id/"
	echo "[{\"Layers\": [\"$id/one.tar\", \"$id/two.tar\"]}]" >image/manifest.json
	tar -cf image.tar -C image .
	expect_image image.tar
	echo "[{\"Layers\": [\"../../../../../../../etc/passwd\"]}]" >image/manifest.json
	refuses 1 'the image is missing its part' holdall pack app --from image
}

@test "./PROGRAM is a host file with its own folder, packed against the root" {
	make_root
	library vendor/lib/libown.so own vendor -DNEXT=greet root/opt/real/libgreet.so.1
	caller vendor/bin/tool own vendor/lib/libown.so '-Wl,-rpath,$ORIGIN/../lib'
	holdall pack ./vendor/bin/tool --from root -o bundle
	expect "$(./bundle)" "vendor base"
	expect_in "$(files_of bundle)" "$PWD/vendor/lib/libown.so"
	rm vendor/lib/libown.so
	refuses 1 "(required by $PWD/vendor/bin/tool)" holdall pack ./vendor/bin/tool --from root
}

@test "a root that no installer has finished: ld.so.conf, a merged /usr and alternatives" {
	make_root
	mv root/lib64 root/usr/
	rm root/usr/lib/*/libgreet.so.1
	mkdir -p root/etc/ld.so.conf.d
	echo /opt/real >root/etc/ld.so.conf.d/greet.conf
	packs_to base --from root
	mv root/opt/real root/usr/lib/x86_64-linux-gnu/variant
	packs_to base --from root
}

@test "--trace follows a 32-bit program's plug-ins in the root, with no root rights" {
	needs_ptrace
	needs_namespaces
	export CC="cc -m32"
	make_root 32
	library root/usr/lib/plugins/libplugin.so plugin plugin -DNEXT=greet root/opt/real/libgreet.so.1
	compile vendor/probe probe.c
	cp "$HOLDALL" .
	mkdir -m 777 out
	run -0 as_user ./holdall pack ./vendor/probe --from root -o out/bundle --trace -- dlopen "/usr/lib/plugins/../plugins/libplugin.so" plugin
	expect_in "$output" 'plugin base'
	expect "$(in_empty_root out/bundle dlopen /usr/lib/plugins/libplugin.so plugin)" "plugin base"
}

@test "corrupt archives get a clear error" {
	make_root
	tar -czf whole.tar.gz -C root .
	head -c 300000 whole.tar.gz >short.tar.gz
	seq 1000 >text
	printf '!<arch>\ndebian-binary   0           0     0     100644  4         `\n2.0\n' >short.deb
	for source in short.tar.gz text short.deb absent /dev/null; do
		refuses 1 "--from $source: " holdall pack app --from $source
	done
	refuses 1 'the output would overwrite the input' holdall pack app --from whole.tar.gz -o whole.tar.gz
}

@test "hostile archives write nothing outside the scratch folder" {
	make_root
	mkdir scratch outside in
	export TMPDIR=$PWD/scratch
	echo original >outside/file
	echo planted >in/file
	ln -s "$PWD/outside" in/absolute
	ln -s ../../../outside in/relative
	ln in/file in/twin
	tar -cPf up.tar -C in file --transform 's,^,../../../outside/,'
	tar -cPf absolute.tar -C in file --transform "s,^,$PWD/outside/,"
	tar -cPf hard.tar -C in file twin --transform 's,^file$,../../../outside/file,RS'
	for archive in up absolute hard; do
		refuses 1 'points outside' holdall pack app --from root --from $archive.tar
	done
	for link in absolute relative; do
		tar -cf through.tar -C in $link file --transform "s,^file,$link/file,"
		holdall pack app --from root --from through.tar
	done
	truncate -s 1200M in/zeros
	tar --zstd -cf bomb.tar.zst -C in zeros
	refuses 1 'times its size' holdall pack app --from bomb.tar.zst
	expect "$(cat outside/*) $(ls -A scratch)" "original "
}

@test "an empty TMPDIR does not mean the working directory" {
	needs_ptrace
	make_root
	tar -cf root.tar -C root .
	TMPDIR='' strace -o calls -e 'trace=/^mkdir' "$HOLDALL" pack app --from root.tar
	expect_in "$(grep -m1 holdall-root calls)" '/tmp/holdall-root.'
}

@test "a packer that is killed leaves no root behind" {
	needs_ptrace
	make_root
	tar -cf root.tar -C root .
	mkdir scratch
	TMPDIR=$PWD/scratch run -137 strace -o /dev/null -e inject=pwrite64:signal=KILL:when=3 "$HOLDALL" pack app --from root.tar
	wait_for rmdir scratch
}

# refuses_flips ARCHIVE: with a bit flipped at any of 12 places, it is refused or packs the same.
refuses_flips() {
	local size place refused=0
	holdall pack /opt/app --from "$1" --add /opt --level fast -o whole
	size=$(stat -c %s "$1")
	for ((place = size / 4; place < size - 20; place += size / 16)); do
		cp "$1" "damaged-$1"
		flip_bit "damaged-$1" $place 3
		rm -f bundle
		if holdall pack /opt/app --from "damaged-$1" --add /opt --level fast -o bundle 2>log; then
			cmp bundle whole
		else
			expect_in "$(<log)" "--from damaged-$1: "
			[ ! -e bundle ]
			refused=$((refused + 1))
		fi
	done
	echo "$1: $refused refused"
	[ $refused -ge 10 ]
}

make_static_root() {
	CC=musl-gcc compile root/opt/app probe.c -static -s
	head -c 200000 /dev/urandom >root/opt/noise
}

@test "a damaged tar file is refused, whatever compressed it" {
	make_static_root
	for suffix in gz xz zst bz2; do
		tar -caf root.tar.$suffix -C root .
		refuses_flips root.tar.$suffix
	done
	(cd root && zip -qr ../root.zip .)
	refuses_flips root.zip
}

@test "a damaged .deb is refused, also one that is not compressed" {
	make_static_root
	mkdir -m 755 root/DEBIAN
	printf 'Package: a\nVersion: 1\nArchitecture: amd64\nMaintainer: a\nDescription: a\n' >root/DEBIAN/control
	(cd root && md5sum opt/* >DEBIAN/md5sums)
	for compressor in gzip xz zstd none; do
		dpkg-deb -Z$compressor -b root $compressor.deb >/dev/null
		refuses_flips $compressor.deb
	done
}

@test "a damaged .rpm is refused" {
	make_static_root
	printf 'Name: a\nVersion: 1\nRelease: 1\nSummary: a\nLicense: MIT\n%%description\n%%install\ncp -a %s/opt %%buildroot\n%%files\n/opt\n' "$PWD/root" >spec
	for compressor in gzdio zstdio; do
		rpmbuild --quiet -bb spec -D "_topdir $PWD/build" -D '_build_id_links none' -D "_binary_payload w3.$compressor" 2>/dev/null
		mv build/RPMS/*/*.rpm $compressor.rpm
		refuses_flips $compressor.rpm
	done
}

@test "a damaged layer of docker save is refused" {
	make_static_root
	id=$(printf '%064d' 1)
	mkdir -p "image/$id"
	tar -cf "image/$id/layer.tar" -C root .
	echo "{\"rootfs\": {\"diff_ids\": [\"sha256:$(sha256sum <"image/$id/layer.tar" | cut -c-64)\"]}}" >image/config.json
	echo "[{\"Config\": \"config.json\", \"Layers\": [\"$id/layer.tar\"]}]" >image/manifest.json
	holdall pack /opt/app --from image
	flip_bit "image/$id/layer.tar" 100000
	refuses 1 'layer.tar is damaged' holdall pack /opt/app --from image
}

@test "a folder under a layer is not copied, even if it holds the scratch folder" {
	needs_namespaces
	make_root
	make_update update
	tar -cf update.tar -C update .
	mkdir root/tmp
	head -c 20M /dev/zero >root/opt/real/large
	with_small_tmp() {
		unshare -Urm sh -ec 'mount -t tmpfs -o size=2m x root/tmp; TMPDIR=$PWD/root/tmp exec "$@"' - "$@"
	}
	with_small_tmp "$HOLDALL" pack app --from root --from update.tar --add / --level fast -o bundle
	expect "$(./bundle)" update
	expect "$(files_of bundle | grep -E '^/(tmp|opt)' | xargs)" "/opt/real/large /opt/real/libgreet.so.1"
	packs_to base --from root

	with_small_tmp "$HOLDALL" pack jq --from / --from update.tar --from / --add /opt/real -o bundle
	expect "$(./bundle -n '6 * 7')" 42
	expect_in "$(files_of bundle)" /opt/real/libgreet.so.1
}

@test "--trace sees a folder with a layer over it as one root" {
	needs_ptrace
	needs_namespaces
	make_root
	compile root/usr/bin/probe probe.c
	library root/opt/real/libplugin.so plugin plugin -DNEXT=greet root/opt/real/libgreet.so.1
	make_update update
	tar -cf update.tar -C update .
	run -0 holdall pack probe --from root --from update.tar -o bundle --trace -- dlopen /opt/real/libplugin.so plugin
	expect_in "$output" 'plugin update'
	expect "$(in_empty_root bundle dlopen /opt/real/libplugin.so plugin)" "plugin update"
}

@test "from a zip that records no modes, programs and scripts are executable" {
	CC=musl-gcc compile root/opt/app probe.c -static
	cp root/opt/app root/opt/tool
	echo '#!/opt/app' >root/opt/job
	touch root/opt/{notes,run.bat}
	(cd root && zip -qrk ../dos.zip opt)
	holdall pack /OPT/APP --from dos.zip --add /OPT -o bundle 2>/dev/null
	expect "$(holdall inspect bundle --json | jq -r '.files[] | select(.executable).path' | grep -E '^/OPT/[A-Z]*$' | xargs)" \
		'/OPT/APP /OPT/JOB /OPT/TOOL'
}
