# A failed or interrupted extract removes only what it wrote, and can be retried.

load support/common

# extract_with INJECTION: extracts ./bundle into ./folder under strace.
extract_with() {
	strace -o /dev/null -e "inject=$1" "$HOLDALL" extract bundle folder
}

# Starts an extract that pauses before its first move, when the tree is built but for the note.
start_paused_extract() {
	extract_with symlink:delay_enter=1500000:when=1 2>log 3>&- &
	wait_for test -e folder/.holdall-unpacking/tree/run
}

@test "an extract that is killed at any step can be retried" {
	needs_ptrace
	pack_probe
	holdall extract bundle whole
	for point in mkdir:when={2,3,4} pwrite64:when=1 symlink:when={1,2} rename:when={2,3,4}; do
		run -137 extract_with "${point%%:*}:signal=KILL:${point#*:}"
		holdall extract bundle folder
		expect "$(ls -A folder)" "$(ls -A whole)"
		expect "$(folder/run)" probe
		rm -r folder
	done
}

@test "a tree that was whole before the kill is never removed" {
	needs_ptrace
	pack_probe
	holdall extract bundle whole
	moves=$(find whole -mindepth 1 -maxdepth 1 | wc -l)
	run -137 extract_with "rename:signal=KILL:when=$((moves + 2))"
	refuses 1 'not empty' holdall extract bundle folder
	expect "$(ls -A folder)" "$(ls -A whole)"
	expect "$(folder/run)" probe
}

@test "an interrupted or failed extract leaves nothing, not even the folders that it made" {
	needs_ptrace
	pack_probe
	run -143 extract_with mkdirat:signal=TERM:when=1
	[ ! -e folder ]
	run -1 extract_with rename:error=EIO:when=3
	[ ! -e folder ]
	refuses 1 'File too large' bash -c 'ulimit -f 100; exec "$0" extract bundle new/deep/folder/' "$HOLDALL"
	[ ! -e new ]
}

@test "what others put into the folder meanwhile stays, even under a name of the tree's" {
	needs_ptrace
	pack_probe
	start_paused_extract
	echo mine | tee folder/notes >folder/run
	expect_exit 1 $!
	expect_in "$(cat log)" 'another process has created'
	expect "$(ls -A folder) $(cat folder/run)" $'notes\nrun mine'
}

@test "a second extract into one folder fails and leaves the first alone" {
	needs_ptrace
	pack_probe
	start_paused_extract
	refuses 1 'another extraction' holdall extract bundle folder
	expect_exit 0 $!
	expect "$(folder/run)" probe
}
