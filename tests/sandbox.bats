# The two ways into the sandbox, and that it still feels like the program. What it stops is in
# sandbox_table.bats.

load support/common
load support/gpu
load support/sandbox

pack_shell() {
	holdall pack dash --entry sleep=sleep --entry setsid=setsid --entry chmod=chmod --sandbox -o shell
}

@test "a bundle confines itself, shows what it asks for, and can be granted more" {
	mkdir asked other
	echo one >asked/file
	echo two >other/file
	pack_probe --sandbox --allow 'read=${PLACE}/asked' --allow NET
	expect_in "$(holdall inspect bundle)" 'confines itself'
	expect "$(holdall inspect bundle --json | jq '.sandbox.allow | length')" 2
	export PLACE=$PWD
	check() {
		expect "$(./bundle cat asked/file)" one
		run ./bundle cat other/file
		expect_not_in "$output" two
		expect "$(./bundle --holdall-allow read=other cat other/file)" two
		run holdall run --sandbox bundle cat "$PWD/asked/file"
		expect_not_in "$output" one
	}
	each_back_end check
}

@test "wrong grants and back ends are refused with the cure" {
	refuses 2 'choose read=PATH' holdall pack jq --sandbox --allow everything
	refuses 2 'add --sandbox' holdall pack jq --allow net
	pack_probe
	refuses 125 'nothing to allow' ./bundle --holdall-allow net
	refuses 125 'create it first' holdall run --sandbox --allow write=absent bundle
	refuses 125 'names no back end' env HOLDALL_SANDBOX=none "$HOLDALL" run --sandbox bundle
	refuses 125 'is a folder' holdall run --sandbox bundle <.
	run -127 holdall run absent
	run -42 holdall run bundle exit 42
}

@test "a stranger's stub is never run, and its hashes are checked" {
	needs_back_end landlock
	pack_probe
	flip_bit bundle 5000
	refuses 125 'stub does not match' holdall run --sandbox bundle exit 0
	flip_bit bundle 5000
	chmod -x bundle
	run -3 holdall run --sandbox bundle exit 3
	expect "$(find cache/v1/files -type f)" ""

	# Another bundle that claims this one's id gets neither its tree nor a say in it.
	holdall pack jq -o other
	/usr/bin/python3 "$FIXTURES/forge.py" other claim-id bundle
	refuses 125 'does not match the id' holdall run --sandbox other
}

@test "streams, exit statuses and fatal signals pass through" {
	pack_shell
	check() {
		run -42 --separate-stderr ./shell -c 'read -r line; echo "$line"; echo error >&2; exit 42' <<<input
		expect "$output $stderr" 'input error'
		./shell -c 'echo again >/dev/stdout' >file
		expect "$(cat file)" again
		/usr/bin/python3 -c 'import subprocess; exit(subprocess.call(["./shell", "-c", "kill -SEGV $$"]) != -11)'
		./shell -c 'trap "exit 7" TERM; echo ready; sleep 20 & wait' >ready 3>&- &
		wait_for test -s ready
		kill $!
		wait $! || expect $? 7
		rm ready
	}
	each_back_end check
}

@test "nothing outlives it, also when it is killed, and its folders go" {
	pack_shell
	mkdir scratch
	export TMPDIR=$PWD/scratch
	mark=600.$$
	is_running() { pgrep -f "^sleep $mark" >/dev/null; }
	is_gone() { ! is_running && [ -z "$(ls scratch)" ]; }
	check() {
		./shell -c "setsid sleep $mark & sleep 0.2; : >\$HOME/file; chmod 0 \$HOME"
		is_gone
		./shell -c "setsid sleep $mark & wait" 3>&- &
		wait_for is_running
		kill -KILL $!
		wait_for is_gone
	}
	each_back_end check
}

@test "a signal to its process group stays inside" {
	pack_shell
	check() {
		setsid -w bash -c 'trap "echo reached" USR1; ./shell -c "kill -USR1 0"; true' >seen 2>/dev/null
		expect "$(cat seen)" ""
	}
	each_back_end check
	holdall pack dash -o shell
	run -1 check
}

@test "Ctrl-C, Ctrl-Z and fg work, and it cannot type into the terminal" {
	pack_shell
	compile attempt attempt.c
	CC='cc -m32' compile attempt32 attempt.c
	holdall pack ./attempt --entry small=./attempt32 --sandbox -o bundle
	check() {
		/usr/bin/python3 "$FIXTURES/terminal.py" \
			$'<./shell -c \'echo re""ady; read x; echo got $x; read x\'\n' '>ready' \
			$'<\x1a' '>Stopped' $'<fg\n' '>./shell' $'<line\n' '>got line' \
			$'<\x03' '>^C' '>bash-' $'<echo status $?\n' '>status 130' \
			$'<./bundle type\n' '>not permitted' $'<./bundle --holdall-entry small type\n' '>not permitted'
	}
	each_back_end check
	# Outside, the kernel may refuse too, but with another error.
	/usr/bin/python3 "$FIXTURES/terminal.py" $'<./attempt type | grep -c permitted; echo\n' $'>0\r'
}

@test "it holds no capability, also as root" {
	pack_probe --sandbox
	check() {
		expect "$(./bundle cat /proc/self/status | grep -cE '^Cap(Prm|Eff):.0{16}$')" 2
	}
	each_back_end check
}

@test "where namespaces are forbidden it takes Landlock, and with neither it refuses" {
	needs_back_end landlock
	needs_ptrace
	unset HOLDALL_SANDBOX
	pack_probe --sandbox
	./bundle exit 0
	for refusal in clone:error=EPERM:when=1 mount:error=EACCES; do
		run -0 env HOLDALL_DEBUG=1 strace -fo /dev/null -e "inject=$refusal" ./bundle exit 0
		expect_in "$output" 'confined without namespaces'
	done
	refuses 125 'cannot make the sandbox' \
		strace -fo /dev/null -e inject=mount:error=EACCES -e inject=landlock_create_ruleset:error=ENOSYS ./bundle exit 0
}

@test "where it cannot connect for the program, no local socket is reached and a display is refused" {
	needs_back_end landlock
	needs_ptrace
	compile attempt attempt.c
	holdall pack ./attempt --sandbox -o bundle
	mkdir folder
	/usr/bin/python3 "$FIXTURES/servers.py" >ports 3>&- &
	wait_for test -s ports
	read -r _ port _ <ports
	contained=(strace -fo /dev/null -e inject=pidfd_getfd:error=EPERM ./bundle)
	run -1 "${contained[@]}" connect "$PWD/folder/stream"
	run -1 "${contained[@]}" --holdall-allow net connect "$PWD/folder/stream"
	"${contained[@]}" --holdall-allow net tcp "$port"
	WAYLAND_DISPLAY=$PWD/folder/stream refuses 125 pidfd_getfd "${contained[@]}" --holdall-allow display see /
}

@test "the GPU's driver is there only if it is allowed" {
	mock_driver driver
	cuda_program app
	holdall pack ./app -o bundle
	holdall pack ./app --require-gpu -o requiring
	export LD_LIBRARY_PATH=$PWD/driver
	check() {
		run -1 holdall run --sandbox bundle dlopen libcuda.so.1 driver_text
		refuses 125 'pass --allow gpu' holdall run --sandbox requiring
		expect "$(holdall run --sandbox --allow gpu requiring dlopen libcuda.so.1 driver_text)" 'driver 13000, compiler of driver'
		CUDA_VISIBLE_DEVICES='' refuses 125 no-device holdall run --sandbox --allow gpu requiring
	}
	each_back_end check
}

@test "a host library comes along only for a bundle that is trusted" {
	compile probe probe.c /usr/lib/x86_64-linux-gnu/libX11.so.6
	holdall pack ./probe --host-lib libX11.so.6 --sandbox -o bundle
	check() {
		./bundle exit 0
		run -127 holdall run --sandbox bundle exit 0
		holdall run --sandbox --allow read=/usr/lib --allow read=/lib bundle exit 0
	}
	each_back_end check
}

@test "Python works inside: threads, children, temporary files, names and TLS settings" {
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
	check() {
		expect "$(holdall run --sandbox --allow read=script.py --allow net bundle script.py)" '-15 127.0.0.1 True'
	}
	each_back_end check
}

@test "an extracted tree confines itself too" {
	pack_probe --sandbox
	holdall extract bundle tree
	echo secret >file
	check() {
		run -5 tree/run exit 5
		run tree/run cat "$PWD/file"
		expect_not_in "$output" secret
	}
	each_back_end check
}

@test "name lookup survives a resolv.conf that is a link into /run" {
	needs_back_end landlock
	needs_namespaces
	pack_probe --sandbox --allow net
	mkdir etc
	ln -s /run/resolver/resolv.conf etc/resolv.conf
	echo 'nameserver 127.0.0.53' >resolv.conf
	check() {
		expect "$(in_empty_root --ro-bind etc /etc --ro-bind resolv.conf /run/resolver/resolv.conf \
			--setenv HOLDALL_SANDBOX "${HOLDALL_SANDBOX/namespaces/}" -- bundle cat /etc/resolv.conf)" 'nameserver 127.0.0.53'
	}
	each_back_end check
}

@test "a bundle without a sandbox has no namespace, filter or no_new_privs" {
	pack_probe
	state() {
		"$1" cat /proc/self/uid_map
		"$1" cat /proc/self/status | grep -E '^(NoNewPrivs|Seccomp|CapEff)'
	}
	expect "$(state ./bundle)" "$(state ./probe)"
}
