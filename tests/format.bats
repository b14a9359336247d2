# The format: bundles of every version, forged ones, flipped bits and generated trees.

load support/common

forge() {
	cp good bundle
	/usr/bin/python3 "$FIXTURES/forge.py" bundle "$@"
}

# every_reader_refuses TEXT: quickly, in little memory, and with nothing written.
every_reader_refuses() {
	[ -n "${SANITIZED:-}" ] || ulimit -v 1000000
	refuses 1 "$1" timeout 10 "$HOLDALL" inspect bundle
	refuses 1 "$1" timeout 10 "$HOLDALL" verify bundle
	refuses 1 "$1" timeout 10 "$HOLDALL" extract bundle out
	refuses 1 "$1" timeout 10 "$HOLDALL" export bundle -o out
	refuses 125 "$1" timeout 10 "$HOLDALL" run --sandbox bundle
	run -1 timeout 10 "$HOLDALL" doctor bundle
	expect_in "$output" "$1"
	[ ! -e out ]
	[ ! -e escaped ]
}

pack_small() {
	mkdir data
	echo content >data/file
	ln -s file data/link
	CC=musl-gcc compile app probe.c -static
	holdall pack ./app --add data --map .=/app -o good
}

@test "a bundle of each released format is inspected, verified, extracted and run" {
	for fixture in "$REPOSITORY"/tests/formats/*.holdall; do
		version=${fixture##*/}
		expect "$(holdall inspect "$fixture" --json | jq .format).holdall" "$version"
		expect_in "$(holdall inspect "$fixture")" "format ${version%.*},"
		holdall inspect "$fixture" --sbom >/dev/null
		holdall verify "$fixture"
		holdall extract "$fixture" "tree-$version"
		install "$fixture" bundle
		for start in "$HOLDALL run bundle" ./bundle "tree-$version/run"; do
			expect "$($start)" 'format fixture'
		done
		holdall cache clear
		expect_silent find cache/v{1,2}/trees -mindepth 1
	done
}

@test "a newer format, or a record that must be understood, is refused; an optional one is skipped" {
	pack_small
	cp good bundle
	flip_bit bundle $(($(stat -c %s bundle) - 16)) 1
	every_reader_refuses 'use a newer holdall'
	forge launch 3f8000000000
	every_reader_refuses 'newer holdall'
	forge launch 3f000100000000
	holdall verify bundle
	run -6 ./bundle exit 6
}

@test "each frame has a hash of its own, and --holdall-verify names the one that is damaged" {
	pack_small
	offset=$(holdall inspect good --json | jq .payload.offset)
	cp good bundle
	# An unused bit of the frame's header, which zstd and its checksum pass over.
	flip_bit bundle $((offset + 4)) 4
	run -6 ./bundle exit 6
	refuses 125 "the frame at byte $offset does not match its SHA-256" ./bundle --holdall-verify
	refuses 1 "the frame at byte $offset does not match its SHA-256" "$HOLDALL" verify bundle
}

@test "forged paths and links that lead outside, or through a link" {
	pack_small
	for path in ../escaped /escaped app/data/../../../escaped app/data/link/x; do
		forge replace app/data/file "$path"
		every_reader_refuses damaged
	done
	for target in /etc/passwd ../../../escaped link/../../../..; do
		forge target "$target"
		every_reader_refuses damaged
	done
}

@test "forged sizes, counts and modes" {
	pack_small
	for field in '0x8046 5 4 0xffffffff' '0x8046 1 4 9' '0x8046 13 4 0xffffffff' '0x8046 5 4 30000000' '0x8043 0 4 99999'; do
		# shellcheck disable=SC2086
		forge set $field
		every_reader_refuses damaged
	done
	# The format has no place for a device or a set-id bit, whatever the flags say.
	forge flags 0xf9
	holdall extract bundle out
	expect_silent find out -perm /6000 -o -type b -o -type c -o -type p
}

@test "a link loop in a bundle or in a root harms nothing" {
	pack_small
	forge target link
	holdall extract bundle out
	holdall inspect bundle >/dev/null
	mkdir -p root/usr
	ln -s loop root/usr/loop
	refuses 1 'Too many levels' timeout 10 "$HOLDALL" pack /usr/loop --from root
}

@test "a small bundle that would fill the disk is refused before it does" {
	needs_namespaces
	truncate -s 300M zeros
	holdall pack jq --add zeros -o bundle
	mkdir small
	limited=(bwrap --dev-bind / / --size 50000000 --tmpfs "$PWD/small" --setenv HOLDALL_CACHE "$PWD/small/cache" "$HOLDALL")
	refuses 1 'not enough space' "${limited[@]}" extract bundle small/out
	refuses 125 'not enough space' "${limited[@]}" run --sandbox bundle
}

@test "of 1,000 flipped bits, verify catches all and a first start runs none" {
	needs_real_stub "2,000 sanitized starts take too long; the fuzzers cover the same readers"
	seq 200000 >data
	CC=musl-gcc compile app probe.c -static
	holdall pack ./app --add data --map .=/app --arg cat --arg '${ROOT}/app/data' -o bundle
	run -0 /usr/bin/python3 "$REPOSITORY/tests/support/flip_bits.py" "$HOLDALL" bundle 1000
	echo "# $output" >&3
}

@test "any generated tree packs and extracts to the same tree" {
	describe() {
		(cd "$1" && find . -printf '%p %y %m %l\0' | sort -z && find . -type f -print0 | sort -z | xargs -0 sha256sum)
	}
	CC=musl-gcc compile app probe.c -static
	umask 022
	for seed in {1..12}; do
		/usr/bin/python3 "$REPOSITORY/tests/support/random_tree.py" "$seed" data
		holdall pack ./app --add data --map .=/app -o bundle
		holdall verify bundle
		holdall extract bundle out
		cmp <(describe data) <(describe out/app/data)
		rm -r data out
	done
}
