# The next version of a bundle: packed over the last one, and unpacked beside it.

load support/common
load support/cache
load support/sandbox

pack_version() {
	holdall pack ./writer --add data -o "$@"
}

# make_data: 40 MB in 400 small files, which is enough to share them, and 12 MB in a large one.
make_data() {
	compile writer raw_writer.c
	mkdir -p data/small
	seq 6000000 | head -c 40000000 | split -b 100000 -d -a 3 - data/small/
	seq 2000000 -1 1 | head -c 12000000 >data/large
	echo one >data/script
}

# new_frames BUNDLE: packs over it, and prints how many frames it could not take from there.
new_frames() {
	HOLDALL_DEBUG=1 pack_version "$@" 2>&1 | awk '$2 == "reused" { print $5 - $3 }'
}

# Starts `one` and `two`, which differ in one small file.
start_two_versions() {
	make_data
	pack_version one
	echo two >data/script
	pack_version two
	./one /dev/null
	./two /dev/null
}

is_shared() {
	[ "$(data_of one)/$1" -ef "$(data_of two)/$1" ]
}

@test "a pack over the last version compresses only what changed, and gives a fresh pack's bytes" {
	make_data
	pack_version bundle
	expect "$(new_frames bundle)" 0
	echo 'a longer line than before' >data/script
	expect "$(new_frames bundle)" 1
	echo added >data/small/100-more
	rm data/small/300
	[ "$(new_frames bundle)" -le 6 ]
	pack_version fresh
	cmp bundle fresh
}

@test "an insertion at a large file's start leaves most of its frames as they were" {
	make_data
	pack_version bundle
	sed -i '1i a new first line' data/large
	# Its header, its first slice and its padding.
	[ "$(new_frames bundle)" -le 4 ]
	pack_version fresh
	cmp bundle fresh
}

@test "a damaged, forged, cut or differently packed predecessor changes no byte" {
	make_data
	pack_version fresh
	size=$(stat -c %s fresh)
	cp fresh bundle
	for at in $((size / 3)) $((size / 2)) $((size * 9 / 10)); do
		flip_bit bundle "$at"
	done
	pack_version bundle
	cmp bundle fresh
	truncate -s $((size / 2)) bundle
	pack_version bundle
	cmp bundle fresh
	pack_version bundle --level fast
	pack_version bundle
	cmp bundle fresh
	# Its manifest claims the right SHA-256 for a file with other bytes.
	right=$(sha256sum <data/script)
	echo bad >data/script
	pack_version bundle
	/usr/bin/python3 "$FIXTURES/forge.py" bundle bytes "$(sha256sum <data/script | cut -c -64)" "${right::64}"
	refuses 1 'does not match its SHA-256' "$HOLDALL" verify bundle
	echo one >data/script
	pack_version bundle
	cmp bundle fresh
}

@test "the next version shares the unchanged files, and so does the one after it" {
	start_two_versions
	is_shared large
	is_shared small/000
	is_shared small/399
	expect "$(cat "$(data_of one)/script" "$(data_of two)/script" | xargs)" 'one two'
	expect "$(find "$(data_of two)" -type f -links 1 -printf '%P\n')" script
	echo three >data/script
	pack_version three
	./one --holdall-clean
	./three /dev/null
	diff -r data "$(data_of three)"
	[ "$(data_of three)/small/200" -ef "$(data_of two)/small/200" ]
}

@test "a write to a shared small file reaches no later run of the other version" {
	start_two_versions
	for words in 'two one small/100' 'one two small/200'; do
		read -r writing other file <<<"$words"
		is_shared "$file"
		chmod u+w "$(data_of "$writing")/$file"
		"./$writing" "$(data_of "$writing")/$file" CHANGED
		run -0 --separate-stderr "./$other" "$(data_of "$other")/$file"
		expect "$output" "$(head -c 8 "data/$file")"
		expect_in "$stderr" 'restoring the cached copy'
		"./$writing" --holdall-doctor
	done
}

@test "a file that was changed in the old version's tree is not borrowed, even with its old time" {
	make_data
	pack_version one
	./one /dev/null
	file=$(data_of one)/small/123
	touch -r "$file" time
	chmod u+w "$file"
	flip_bit "$file" 5000
	chmod u-w "$file"
	touch -r time "$file"
	lose "$(data_of one)/small/200"
	echo two >data/script
	pack_version two
	./two /dev/null
	diff -r data "$(data_of two)"
	is_shared small/122
}

@test "after a reboot the old version's files are compared before they are borrowed" {
	needs_namespaces
	make_data
	pack_version one
	./one /dev/null
	echo two >data/script
	pack_version two
	in_new_boot strace -f -o calls -e trace=openat ./two /dev/null
	is_shared small/200
	expect_in "$(cat calls)" 'data/small/200", O_RDONLY'
}

@test "a version that runs twice in a row checks no more than any other bundle" {
	start_two_versions
	expect_in "$(HOLDALL_DEBUG=1 ./one /dev/null 2>&1)" 'checking the entries'
	expect_not_in "$(HOLDALL_DEBUG=1 ./one /dev/null 2>&1)" 'checking'
}

@test "a tree of run --sandbox neither lends nor borrows" {
	needs_any_back_end
	start_two_versions
	holdall run --sandbox two /dev/null
	expect_silent find cache/v2/trees/*v -path '*/data/*' -type f -links +1
	[ -f "$(echo cache/v2/trees/*v)$PWD/data/small/000" ]
}
