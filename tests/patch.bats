# Patches: `diff -o`, `holdall patch` and --holdall-patch.

load support/common
load support/cache

# Packs ./old and ./new, which differ in a line, and writes ./patch.
make_versions() {
	compile probe probe.c
	mkdir data
	seq 500000 >data/large
	echo one >data/version
	holdall pack ./probe --add data --map .=/app -o old
	echo two >data/version
	holdall pack ./probe --add data --map .=/app -o new
	holdall diff old new -o patch
}

# nothing_comes_of PATCH TEXT: both ways refuse it, and leave the folder as it was.
nothing_comes_of() {
	mkdir -p out
	cp old out/bundle
	refuses 1 "$2" holdall patch old "$1" -o out/result
	refuses 125 "$2" out/bundle --holdall-patch "$1" out/bundle
	expect "$(ls -A out)" bundle
	cmp old out/bundle
}

@test "both ways give the new bundle byte for byte, with the old one's permissions" {
	make_versions
	[ ! -x patch ]
	chmod 750 old
	expect_silent holdall patch old patch -o by-tool
	expect_silent ./old --holdall-patch patch by-itself
	cmp new by-tool
	cmp new by-itself
	expect "$(stat -c %a by-tool by-itself | xargs)" '750 750'
	expect "$(./by-itself cat /app/data/version)" two
}

@test "a bundle patches itself in an empty root, as an ordinary user" {
	needs_namespaces
	make_versions
	mkdir -m 777 work
	cp patch work
	in_empty_root --as-nobody --bind "$PWD/work" /work -- old --holdall-patch /work/patch /work/result
	cmp new work/result
}

@test "a one-line change of a Python script takes at most 200 kB" {
	for version in 1 2; do
		printf '#!/usr/bin/python3\nimport json\nprint(%s)\n' $version >job.py
		chmod +x job.py
		holdall pack ./job.py -o $version
	done
	size=$(holdall diff 1 2 -o patch --json | jq .patch.size)
	expect "$size" "$(stat -c %s patch)"
	[ "$size" -le 200000 ]
	./1 --holdall-patch patch 1
	expect "$(./1)" 2
}

@test "a large file costs about its changed part, also when the rest moves" {
	compile probe probe.c
	head -c 40000000 /dev/urandom >first
	cp first library
	holdall pack ./probe --add library -o old
	{ head -c 15000000 first && head -c 300000 /dev/urandom && tail -c +15000001 first; } >library
	holdall pack ./probe --add library -o new
	holdall diff old new -o patch
	[ "$(stat -c %s patch)" -le 400000 ]
	holdall patch old patch -o result
	cmp new result
}

@test "a bundle replaces itself while it runs, also through a link" {
	make_versions
	ln -s old link
	./link wait ready 3>&- &
	wait_for test -e ready
	./link --holdall-patch patch link
	kill -0 $!
	[ -L link ]
	cmp old new
	expect "$(./link cat /app/data/version)" two
	refuses 125 'already been applied to this bundle' ./link --holdall-patch patch link
}

@test "it leads from format 1 to format 2, and back" {
	for pair in 1,2 2,1; do
		from=$REPOSITORY/tests/formats/${pair%,*}.holdall
		to=$REPOSITORY/tests/formats/${pair#*,}.holdall
		holdall diff "$from" "$to" -o patch
		holdall patch "$from" patch -o result
		cmp "$to" result
	done
}

@test "a wrong base, a damaged base and what is no patch are told apart" {
	make_versions
	holdall pack ./probe -o other
	holdall diff other new -o foreign
	nothing_comes_of foreign 'the patch is for the bundle with the id'
	nothing_comes_of new 'not a patch'
	nothing_comes_of absent 'No such file'
	sed '1s/PATCH 1/PATCH 2/' patch >later
	nothing_comes_of later 'newer holdall'
	refuses 1 'the patch itself' holdall patch old patch -o patch
	refuses 1 'the output would overwrite the input' holdall diff old new -o old

	flip_bit old $(($(stat -c %s old) - 100000))
	refuses 1 'old: damaged' holdall patch old patch -o result
	refuses 1 'old: damaged' holdall diff old new -o result
	[ ! -e result ]
}

@test "a patch that is cut short or has a flipped bit gives the right bytes or nothing" {
	make_versions
	size=$(stat -c %s patch)
	for length in 0 15 16 100 $((size / 2)) $((size - 1)); do
		head -c "$length" patch >short
		nothing_comes_of short 'short: '
	done
	for ((at = 0; at < size; at += size / 150 + 1)); do
		cp patch flipped
		flip_bit flipped "$at" $((at % 8))
		run holdall patch old flipped -o result
		if [ "$status" = 0 ]; then
			cmp new result
			rm result
		else
			expect "$status ${output:0:23}" '1 holdall: old: flipped: '
			[ ! -e result ]
		fi
	done
}

@test "a full disk or a size limit loses nothing" {
	steps() {
		mount -t tmpfs -o "size=$(($(stat -c %s old) * 3 / 2))" disk disk
		cp old disk/bundle
		expect_in "$(disk/bundle --holdall-patch patch disk/bundle 2>&1)" 'free some space'
		expect "$(ls -A disk)" bundle
		cmp old disk/bundle
	}
	make_versions
	cp old bundle
	refuses 1 'File too large' prlimit --fsize=100000 "$HOLDALL" patch bundle patch -o bundle
	cmp old bundle
	expect_silent find . -name '.holdall-draft*'
	mkdir disk
	with_mounts steps
}
