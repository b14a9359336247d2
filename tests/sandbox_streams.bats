# The standard streams give the program what the caller opened them for, and no more.
# sandbox_table.bats has the attempts to change a file that is one.

load support/common
load support/sandbox

check_files() {
	seq 100000 >input
	{
		./shell -c 'read -r first; echo "$first"'
		./shell -c 'exec cat'
	} <input >output
	cmp input output

	echo earlier >log
	./shell -c 'echo one; echo two >&2; echo three >/dev/stdout' >>log 2>&1
	expect "$(xargs <log)" 'earlier one two three'
}

@test "files are read and written whole and in order, and what was not read is left" {
	pack_shell --level fast --entry cat=cat
	each_old_and_new check_files
}

check_output_is_not_read() {
	echo secret >file
	# Descriptor 0 is open for writing, and the file is not emptied.
	/usr/bin/python3 -c 'import os, sys; os.dup2(os.open("file", os.O_WRONLY), 0); os.execv("shell", sys.argv)' \
		-c 'cat /proc/self/fd/0 & sleep 0.3; echo ran' >seen
	expect "$(cat seen)" ran
}

@test "a file that is open for writing cannot be read" {
	pack_shell --level fast --entry cat=cat
	each_old_and_new check_output_is_not_read
}

check_terminal_mode() {
	/usr/bin/python3 "$FIXTURES/terminal.py" \
		$'<chmod 600 /dev/stdin; ./bundle stream-chmod 0; stat -Lc "mode %a" /dev/stdin\n' '>mode 600'
}

@test "the terminal's mode cannot be changed" {
	pack_attempt --level fast --sandbox
	each_old_and_new check_terminal_mode
}

@test "output that cannot be written is an error" {
	needs_any_back_end
	pack_shell --level fast
	./shell -c true
	refuses 125 "cannot write the program's output" bash -c 'ulimit -f 1; exec ./shell -c "printf %5000s x" >>log'
}

# with_input EXPRESSION ARG...: starts the bundle with what Python makes of that as standard input.
with_input() {
	/usr/bin/python3 -c "import os, socket, sys
made = $1
os.dup2(made if isinstance(made, int) else made.fileno(), 0)
os.execv('bundle', sys.argv)" "${@:2}"
}

@test "a stream that would lead further is refused" {
	needs_any_back_end
	pack_attempt --level fast --sandbox
	refuses 125 'could reach other addresses' with_input 'socket.socket()' see /
	refuses 125 'could reach other addresses' with_input 'socket.socket(socket.AF_UNIX)' see /
	refuses 125 'could reach other addresses' with_input 'socket.socketpair(type=socket.SOCK_DGRAM)[0]' see /
	refuses 125 'is an O_PATH file descriptor' with_input 'os.open("attempt", os.O_PATH)' see /
	with_input 'socket.socket()' --holdall-allow net see /
	with_input 'socket.socketpair()[0]' see /
}
