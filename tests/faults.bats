# Faults, power cuts and hostile hosts. More of these are in cache.bats.

load support/common
load support/cache
load support/faults

pack_with_data() {
	echo precious >small
	seq 400000 >large
	pack_probe --add small --add large
	./bundle exit 0
	TREE=$(tree_of ./bundle)
}

after_reboot() {
	in_new_boot env HOLDALL_DEBUG=1 ./bundle "$@"
}

# Keeps the size, the mode and the time, as a file system may after a crash.
blank() {
	touch -r "$1" time
	chmod u+w "$1"
	dd if=/dev/zero "of=$1" bs=1 count=8 "seek=${2:-0}" conv=notrunc status=none
	chmod u-w "$1"
	touch -r time "$1"
}

@test "a kill, a full disk or an I/O error at a sample of system calls loses nothing" {
	inject_faults 13
}

@test "after a power cut, a tree whose content never reached the disk is unpacked again" {
	needs_namespaces
	pack_with_data
	for file in small large probe; do
		blank "$TREE$PWD/$file"
		run -0 --separate-stderr after_reboot cat "$PWD/small"
		expect "$output" precious
		expect_in "$stderr" "/$file has changed"
	done
	cmp large "$TREE$PWD/large"
}

@test "an intact tree is compared once after a reboot, and never again" {
	needs_namespaces
	pack_with_data
	run -0 after_reboot exit 0
	expect_in "$output" 'checking the content'
	expect_not_in "$output" unpacking
	run -0 after_reboot exit 0
	expect_not_in "$output" checking
}

@test "a huge shared file is not read again, unless it was written to or the host has rebooted" {
	needs_ptrace
	needs_namespaces
	seq 2000000 >huge
	count_reads() {
		pack_probe --add huge --env "A=$1"
		"${@:2}" strace -fy -o calls -e pread64 ./bundle exit 0
		grep -c '/huge>' calls
	}
	expect "$(count_reads 1) $(count_reads 2)" '0 0'
	[ "$(count_reads 3 in_new_boot)" -gt 0 ]
	count_reads 4
	shared=$(tree_of ./bundle)$PWD/huge
	blank "$shared"
	count_reads 5
	cmp huge "$(tree_of ./bundle)$PWD/huge"
}

@test "the loss of any file is noticed within a day" {
	pack_with_data
	lose "$TREE$PWD/small"
	next_day ./bundle
	expect "$(./bundle cat "$PWD/small")" precious
	[ -f "$TREE$PWD/small" ]
}

@test "a first start evicts trees that are old, or the oldest past 20 GB, but none in use" {
	for name in old busy big recent new; do
		pack_probe --env "NAME=$name"
		mv bundle $name
	done
	age() {
		touch -d "$2 ago" "$(tree_of "./$1")/.holdall/lock"
	}
	for name in old big recent; do "./$name" exit 0; done
	./busy wait ready 3>&- &
	wait_for test -e ready
	echo '30000000000 big' >"$(tree_of ./big)/.holdall/lock"
	age old '31 days' && age busy '40 days' && age big '2 days' && age recent '1 day'
	./new exit 0
	expect "$(for name in old busy big recent new; do tree_of ./$name | grep -c ^/; done | xargs)" '0 1 0 1 1'
}

@test "a bundle that is replaced or deleted while it runs goes on, and can start itself again" {
	holdall pack dash -o bundle
	holdall pack jq -o other
	expect "$(./bundle -c 'cat other >new; mv new bundle; rm bundle; /proc/$$/exe -c "echo again"')" again
}

@test "a bundle that is replaced during its first start unpacks its own content" {
	needs_ptrace
	pack_probe
	holdall pack jq -o other
	strace -o /dev/null -e inject=umask:delay_enter=500000:when=1 ./bundle exit 7 3>&- &
	is_open() { find "/proc/$(pgrep -P $!)/fd" -lname '*/bundle' 2>/dev/null | grep -q .; }
	wait_for is_open
	mv other bundle
	expect_exit 7 $!
}

@test "it starts with no /proc, and from a read-only cache that has its tree" {
	needs_namespaces
	pack_probe
	run -3 in_empty_root --tmpfs /proc -- bundle exit 3
	./bundle exit 0
	run -4 bwrap --dev-bind / / --ro-bind "$PWD/cache" "$PWD/cache" ./bundle exit 4
	holdall pack jq -o other
	refuses 125 'Read-only file system' bwrap --dev-bind / / --ro-bind "$PWD/cache" "$PWD/cache" ./other
}

@test "spaces, colons, newlines and stray bytes in the paths of inputs, bundles and trees" {
	for name in 'a b' a:b $'a\nb' $'a\xffb' 'a$LIB'; do
		library "$name/libgreet.so" greet right
		caller "$name/$name" greet "$name/libgreet.so"
		holdall pack "./$name/$name" -L "$name" -o "$name/$name.holdall"
		rm "$name/libgreet.so"
		expect "$("./$name/$name.holdall")" right
		holdall extract "$name/$name.holdall" "$name/tree"
		expect "$("./$name/tree/run")" right
		expect "$(env -u HOLDALL_CACHE "XDG_CACHE_HOME=$PWD/$name" "HOME=$PWD" "./$name/$name.holdall")" right
	done
}

@test "it starts where an old container's filter forbids newer system calls" {
	needs_ptrace
	seq 400000 >large
	pack_probe --add large
	run -3 strace -fo /dev/null -e inject=statx,clone3,renameat2,faccessat2,openat2,copy_file_range,close_range:error=EPERM ./bundle exit 3
	# Emulators go by the header's padding.
	expect "$(od -An -tx1 -j8 -N8 bundle | tr -d ' ')" 0000000000000000
}
