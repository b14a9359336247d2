# A program in the sandbox still behaves like the program, with each back end.

load support/common
load support/sandbox

check_streams_and_statuses() {
	pack_shell
	run -42 --separate-stderr ./shell -c 'read -r line; echo "$line"; echo error >&2; exit 42' <<<input
	expect "$output ${stderr_lines[0]}" 'input error'
	./shell -c 'echo again >/dev/stdout' >file
	expect "$(cat file)" again
	/usr/bin/python3 -c 'import subprocess; exit(subprocess.call(["./shell", "-c", "kill -SEGV $$"]) != -11)'
	./shell -c 'trap "exit 7" TERM; echo ready; sleep 20 & wait' >ready 3>&- &
	wait_for test -s ready
	kill $!
	expect_exit 7 $!
}

@test "namespaces: streams, exit statuses and fatal signals pass through" {
	needs_back_end namespaces
	check_streams_and_statuses
}

@test "landlock: streams, exit statuses and fatal signals pass through" {
	needs_back_end landlock
	check_streams_and_statuses
}

@test "landlock-4: streams, exit statuses and fatal signals pass through" {
	needs_back_end landlock-4
	check_streams_and_statuses
}

check_closed_streams() {
	pack_shell
	run -7 timeout -s KILL 20 sh -c 'exec ./shell -c "exit 7" <&- >&- 2>&-'
	run -7 timeout -s KILL 20 sh -c 'exec "$0" run --sandbox shell -c "exit 7" <&- >&- 2>&-' "$HOLDALL"
}

@test "namespaces: it runs with its standard streams closed" {
	needs_back_end namespaces
	check_closed_streams
}

@test "landlock: it runs with its standard streams closed" {
	needs_back_end landlock
	check_closed_streams
}

@test "landlock-4: it runs with its standard streams closed" {
	needs_back_end landlock-4
	check_closed_streams
}

check_nothing_outlives() {
	pack_shell
	mkdir scratch
	export TMPDIR=$PWD/scratch
	local mark=600.$$
	is_running() { pgrep -f "^sleep $mark" >/dev/null; }
	is_gone() { ! is_running && expect_silent ls scratch; }
	mkfifo input
	./shell -c "setsid sleep $mark & : >\$HOME/file; chmod 0 \$HOME; read -r _" <>input 3>&- &
	wait_for is_running
	echo >input
	expect_exit 0 $!
	is_gone
	./shell -c "setsid sleep $mark & wait" 3>&- &
	wait_for is_running
	kill -KILL $!
	wait_for is_gone
}

@test "namespaces: nothing outlives it, also when it is killed, and its folders go" {
	needs_back_end namespaces
	check_nothing_outlives
}

@test "landlock: nothing outlives it, also when it is killed, and its folders go" {
	needs_back_end landlock
	check_nothing_outlives
}

@test "landlock-4: nothing outlives it, also when it is killed, and its folders go" {
	needs_back_end landlock-4
	check_nothing_outlives
}

check_terminal() {
	pack_shell
	CC='cc -m32' compile attempt32 attempt.c
	pack_attempt --entry small=./attempt32 --sandbox
	/usr/bin/python3 "$FIXTURES/terminal.py" \
		$'<./shell -c \'echo re""ady; read x; echo got $x; read x\'\n' '>ready' \
		$'<\x1a' '>Stopped' $'<fg\n' '>./shell' $'<line\n' '>got line' \
		$'<\x03' '>^C' '>bash-' $'<echo status $?\n' '>status 130' \
		$'<./bundle type\n' '>not permitted' $'<./bundle --holdall-entry small type\n' '>not permitted'
	# Outside, the kernel may refuse too, but with another error.
	/usr/bin/python3 "$FIXTURES/terminal.py" $'<./attempt type | grep -c permitted; echo\n' $'>0\r'
}

@test "namespaces: Ctrl-C, Ctrl-Z and fg work, and it cannot type into the terminal" {
	needs_back_end namespaces
	check_terminal
}

@test "landlock: Ctrl-C, Ctrl-Z and fg work, and it cannot type into the terminal" {
	needs_back_end landlock
	check_terminal
}

@test "landlock-4: Ctrl-C, Ctrl-Z and fg work, and it cannot type into the terminal" {
	needs_back_end landlock-4
	check_terminal
}

check_python() {
	holdall pack /usr/bin/python3 -o bundle
	cat >script.py <<-'END'
		import asyncio, getpass, shutil, socket, ssl, subprocess, sys, tempfile
		with tempfile.TemporaryDirectory() as folder:
		    shutil.copy2(__file__, folder)
		child = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
		child.terminate()
		asyncio.run(asyncio.to_thread(getpass.getuser))
		print(child.wait(), socket.gethostbyname("localhost"), bool(ssl.create_default_context().get_ca_certs()))
	END
	run -0 holdall run --sandbox --allow read=script.py --allow net bundle script.py
	expect "$output" '-15 127.0.0.1 True'
}

@test "namespaces: Python has threads, children, temporary files, names and TLS settings" {
	needs_back_end namespaces
	check_python
}

@test "landlock: Python has threads, children, temporary files, names and TLS settings" {
	needs_back_end landlock
	check_python
}

@test "landlock-4: Python has threads, children, temporary files, names and TLS settings" {
	needs_back_end landlock-4
	check_python
}

check_linked_resolv_conf() {
	needs_namespaces
	pack_probe --sandbox --allow net
	mkdir etc
	ln -s /run/resolver/resolv.conf etc/resolv.conf
	echo 'nameserver 127.0.0.53' >resolv.conf
	run -0 in_empty_root --ro-bind etc /etc --ro-bind resolv.conf /run/resolver/resolv.conf \
		--bind /proc /proc --setenv HOLDALL_SANDBOX "$HOLDALL_SANDBOX" -- bundle cat /etc/resolv.conf
	expect "$output" 'nameserver 127.0.0.53'
}

@test "namespaces: name lookup survives a resolv.conf that is a link into /run" {
	needs_back_end namespaces
	check_linked_resolv_conf
}

@test "landlock: name lookup survives a resolv.conf that is a link into /run" {
	needs_back_end landlock
	check_linked_resolv_conf
}

@test "landlock-4: name lookup survives a resolv.conf that is a link into /run" {
	needs_back_end landlock-4
	check_linked_resolv_conf
}
