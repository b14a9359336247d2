# How pack publishes its output when several run at once, or one is killed.

load support/common

RENAMES=rename,renameat,renameat2

make_programs() {
	for name in "$@"; do
		library "lib$name.so" text "$name"
		caller "$name" text "$PWD/lib$name.so" -Wl,-rpath,"$PWD"
	done
	mkdir out
}

# traced LOG STRACE-OPTION... -- ARG...: runs holdall under strace. Where NAMED_DRAFTS is set, the
# output's folder acts like a file system that has no unnamed files.
traced() {
	local log=$1 options=()
	shift
	while [ "$1" != -- ]; do
		options+=("$1")
		shift
	done
	[ -z "${NAMED_DRAFTS:-}" ] || options+=(-E "LD_PRELOAD=$PWD/no_tmpfile.so")
	strace -fo "$log" "${options[@]}" "$HOLDALL" "${@:2}"
}

use_named_drafts() {
	compile no_tmpfile.so no_tmpfile.c -shared -fPIC
	NAMED_DRAFTS=1
}

# pack_until CALLS PROGRAM: starts a pack that stops after one of these calls, and sets STOPPED.
pack_until() {
	traced "$2.log" -e "inject=$1:signal=STOP" -- pack "./$2" -o out/bundle 3>&- &
	wait_for grep -qs 'stopped by SIGSTOP' "$2.log"
	STOPPED=$(awk '/--- SIGSTOP/ { print $1 }' "$2.log")
}

# check_two_packs CALL: the first pack waits after CALL, with a draft that has a name.
check_two_packs() {
	make_programs one two
	echo earlier >out/bundle
	pack_until "$1" one
	local first=$! drafts=(out/.holdall-draft.*)
	traced two.log -- pack ./two -o out/bundle
	expect "$(out/bundle)" two
	test -e "${drafts[0]}"
	kill -CONT "$STOPPED"
	wait "$first"
	expect "$(out/bundle)" one
	expect "$(ls -A out)" bundle
}

# check_killed_pack CALLS: a pack is killed at one of these calls, with a draft that has a name.
check_killed_pack() {
	make_programs one two
	run -137 traced one.log -e "inject=$1:signal=KILL" -- pack ./one -o out/bundle
	expect_in "$(ls -A out)" .holdall-draft.
	traced two.log -- pack ./two -o out/other
	expect "$(ls -A out)" other
}

@test "of two packs to one name, each publishes its own bundle" {
	needs_ptrace
	check_two_packs linkat
}

@test "of two packs to one name, each publishes its own bundle, also without unnamed files" {
	needs_ptrace
	use_named_drafts
	check_two_packs fdatasync
}

@test "the next pack into the folder removes the draft of a killed one" {
	needs_ptrace
	check_killed_pack $RENAMES
}

@test "the next pack into the folder removes the draft of a killed one, also without unnamed files" {
	needs_ptrace
	use_named_drafts
	check_killed_pack pwrite64
}

@test "many packs to one name all succeed, and the bundle can be run at any moment" {
	make_programs one
	local packs=()
	for _ in {1..8}; do
		{ holdall pack ./one -o out/bundle && out/bundle >>seen; } 3>&- &
		packs+=($!)
	done
	for pack in "${packs[@]}"; do
		wait "$pack"
	done
	expect "$(grep -c one seen) $(ls -A out)" '8 bundle'
}
