# Bad input gets one clear message, and leaves no output.

load support/common

refuses_to_pack() {
	mkdir -p out
	refuses 1 "$1" holdall pack -o out/bundle "${@:2}"
	expect_silent ls -A out
}

@test "a program that is missing, no ELF file, a folder, a FIFO, a library or an object" {
	echo text >text
	: >empty
	mkfifo fifo
	library libgreet.so greet x
	compile object.o probe.c -c
	refuses_to_pack 'absent: not found on PATH' absent
	refuses_to_pack './absent: No such file' ./absent
	refuses_to_pack 'text: not an ELF program' ./text
	refuses_to_pack 'empty: not an ELF program' ./empty
	refuses_to_pack 'a system directory' /usr
	refuses_to_pack 'not a regular file' ./fifo
	refuses_to_pack 'a library, not a program' ./libgreet.so
	refuses_to_pack 'an object or core file' ./object.o
}

@test "a truncated program or library" {
	for size in 5 40 64 700 9000 $(($(stat -c %s /usr/bin/jq) - 100)); do
		head -c "$size" /usr/bin/jq >short
		refuses_to_pack 'short: it is truncated' ./short
	done
	mkdir lib
	head -c 100000 /usr/lib/x86_64-linux-gnu/libjq.so.1 >lib/libjq.so.1
	refuses_to_pack 'lib/libjq.so.1, but it is truncated' jq -L lib
}

@test "another architecture" {
	cp /usr/bin/jq riscv
	printf '\xf3' | dd of=riscv bs=1 seek=18 conv=notrunc status=none
	refuses_to_pack 'another architecture (RISC-V)' ./riscv
}

@test "unreadable input, and a folder that cannot be written" {
	cp "$HOLDALL" /usr/bin/jq .
	mkdir -m 777 out
	mkdir data
	touch data/secret
	chmod 0 jq data/secret
	refuses 1 'jq: Permission denied' as_user ./holdall pack ./jq -o out/bundle
	refuses 1 'data/secret: Permission denied' as_user ./holdall pack /usr/bin/jq --add data -o out/bundle
	refuses 1 'cannot write /usr/bundle: Permission denied' as_user ./holdall pack /usr/bin/jq -o /usr/bundle
	expect_silent ls -A out
}

@test "output that is an input, under any name, is refused and unharmed" {
	cp /usr/bin/jq .
	echo data >data
	ln -s jq link
	refuses 1 'the output would overwrite the input' holdall pack ./jq -o jq
	refuses 1 'the output would overwrite the input' holdall pack ./jq -o link
	refuses 1 'the output would overwrite the input' holdall pack ./jq --add . -o data
	cmp jq /usr/bin/jq
	expect "$(cat data)" data
}

@test "output that is a folder or a device, or in a missing folder" {
	refuses 1 'not a regular file' holdall pack jq -o .
	refuses 1 'not a regular file' holdall pack jq -o /dev/null
	refuses 1 'cannot write absent/bundle: No such file' holdall pack jq -o absent/bundle
}

@test "a full disk leaves the earlier bundle and nothing else" {
	needs_namespaces
	mkdir disk
	run -1 unshare -Urm sh -c 'mount -t tmpfs -o size=1m x disk; echo earlier >disk/bundle
		"$0" pack jq -o disk/bundle; status=$?; ls -A disk; cat disk/bundle; exit $status' "$HOLDALL"
	expect "${lines[*]:1}" "bundle earlier"
	expect_in "${lines[0]}" 'cannot write disk/bundle: No space left on device; free some space'
}

@test "a file size limit, and a packer that is killed, leave nothing" {
	mkdir out
	refuses 1 'File too large' bash -c 'ulimit -f 500; exec "$0" pack jq -o out/bundle' "$HOLDALL"
	needs_ptrace
	run -137 strace -f -o /dev/null -e inject=pwrite64:signal=KILL:when=2 "$HOLDALL" pack jq -o out/bundle
	expect_silent ls -A out
}

@test "options with wrong values" {
	refuses 2 'choose fast, default or small' holdall pack jq --level max
	refuses 2 'expected KEY=VALUE' holdall pack jq --env KEY
	refuses 2 'expected SRC=DEST' holdall pack jq --map a=b
	refuses 2 'is reserved' holdall pack jq --map .=/run
	refuses 2 'must be followed by a name' holdall pack jq --arg '${ROOT'
	refuses 2 'not a path' holdall pack jq --host-lib /lib/libz.so
	refuses 2 '-o requires a value' holdall pack jq -o
	refuses 2 'unknown option -x' holdall pack --json -xo bundle jq
	refuses 2 "unexpected argument 'extra'" holdall pack jq extra
	refuses 2 'whole number of days' holdall cache gc --older-than soon
	refuses_to_pack '-L absent: No such file' jq -L absent
	refuses_to_pack '--add ./absent: No such file' jq --add ./absent
	refuses_to_pack 'libabsent.so.1: not found in' jq --add libabsent.so.1
	refuses_to_pack '--map absent=/x: absent: No such file' jq --map absent=/x
}

@test "a file that is no bundle" {
	: >empty
	for verb in inspect verify; do
		refuses 1 '/usr/bin/jq: not a bundle' holdall $verb /usr/bin/jq
		refuses 1 'empty: not a bundle' holdall $verb empty
		refuses 1 'absent: cannot read it' holdall $verb absent
		refuses 1 'not a regular file' holdall $verb .
	done
}
