# holdall test: what is hidden, the verdict, and the corrected command.
# shellcheck disable=SC2016

load support/common
load support/experiment
load support/gpu

@test "the corrected command works in an empty root, though the first miss hides a second" {
	needs_ptrace
	needs_namespaces
	printf '#!/bin/sh\nfile -b "$1"\n' >main
	echo mine >input
	holdall pack ./main --minimal -o bundle
	run -1 holdall test bundle -- input
	expect_in "$output" 'missing: /usr/bin/file (package file)'
	expect_in "$output" '(package libmagic-mgc)'
	expect_not_in "$output" input
	follow_advice
	run -0 holdall test bundle -- input
	expect_in "$output" 'ASCII text'
	expect "$(in_empty_root --ro-bind input /tmp/input -- bundle input)" 'ASCII text'
}

@test "a library that is opened by name is found missing" {
	needs_ptrace
	pack_probe --minimal
	run -1 holdall test bundle -- dlopen libz.so.1 zlibVersion
	expect_in "$output" 'libz.so.1 (package zlib1g)'
	follow_advice
	holdall test bundle -- dlopen libz.so.1 zlibVersion
}

@test "a wrong result with status 0 fails: in threads, for i386, without root or namespaces" {
	needs_namespaces
	cp "$HOLDALL" holdall
	mkdir -m 777 home
	mkdir data
	echo real >data/file
	for compiler in "${COMPILERS[@]}"; do
		CC=$compiler pack_seeker
		for way in read thread undumpable; do
			SEEK=$way TARGET=$PWD/data/file HOLDALL_CACHE=$PWD/home/cache run -1 as_user \
				bwrap --dev-bind / / --unshare-user --disable-userns ./holdall test bundle
			expect "${lines[0]}" absent
			expect_in "$output" 'exited with 0, but standard output is different'
			expect_in "$output" "--add $PWD/data"
		done
	done
}

@test "a file that is looked for or read to no effect does not fail the run" {
	pack_shell
	echo setting >config
	run -0 holdall test bundle -- -c '[ -e /etc/passwd ]; [ -r config ] && read -r _ <config; echo done'
	expect "$output" $'done\nholdall: bundle passes: its result does not depend on this host (2 runs)'
}

@test "of many files that were read, only the one that matters is added" {
	pack_shell
	mkdir notes
	for name in a b c d e; do
		echo "$name" >"notes/$name"
	done
	echo private >notes/unused
	run -1 holdall test bundle -- -c 'for f in a b c d e; do read -r "$f" <notes/$f; done 2>&-; echo "$d"'
	expect_in "$output" "missing: $PWD/notes/d (your own"
	expect "${lines[-1]}" "  holdall pack sh --minimal --level fast -o bundle --add $PWD/notes/d"
}

@test "a secret is named and not added, and --visible lets the run have it" {
	pack_shell
	(umask 077 && echo key >token)
	run -1 holdall test bundle -- -c 'read -r _ <token'
	expect_in "$output" "$PWD/token (it looks like a secret"
	expect_not_in "$output" --add
	holdall test bundle --visible token -- -c 'read -r _ <token'
	refuses 2 '--visible absent' holdall test bundle --visible absent
}

@test "an argument names a file in several ways, but a slash does not name the root" {
	pack_seeker
	echo real >input
	export SEEK=read TARGET=$PWD/input
	for argument in input "--file=$PWD/input" -finput @input png:input "file://$PWD/input" .; do
		run -0 holdall test bundle -- "$argument"
		expect "${lines[0]}" real
	done
	run -1 holdall test bundle -- / -d/ 'cat input'
}

@test "an empty root has no shell for a script, no users and no /sys" {
	pack_shell
	printf '#!/bin/bash\necho ran\n' >script
	chmod +x script
	run -1 holdall test bundle -- -c '"$0"' ./script
	expect_in "$output" '--add /bin/bash'
	run -1 holdall test bundle -- -c 'read -r _ </etc/passwd'
	expect_in "$output" '--add /etc/passwd'
	run -1 holdall test bundle -- -c 'cd /sys/kernel'
	expect_in "$output" 'if it needs /sys/kernel'
	holdall test bundle --visible /sys -- -c 'cd /sys/kernel'
}

@test "a listing shows only what is visible, also of a large folder and for i386" {
	mkdir many
	touch many/file{1..3000}
	for compiler in "${COMPILERS[@]}"; do
		CC="$compiler -D_FILE_OFFSET_BITS=64" pack_seeker
		SEEK=list TARGET=many run -0 holdall test bundle -- many/file1 many/file2999
		expect "${lines[0]}" 2
		expect_in "$output" 'saw it as empty'
	done
}

@test "a socket that no argument names is hidden, also for i386" {
	python3 -c 'import socket, time; s = socket.socket(socket.AF_UNIX); s.bind("server"); s.listen(99); time.sleep(200)' 3>&- &
	wait_for test -S server
	export SEEK=connect TARGET=server
	for compiler in "${COMPILERS[@]}"; do
		CC=$compiler pack_seeker
		run -1 holdall test bundle
		expect_in "$output" "$PWD/server (a bundle cannot contain it)"
		holdall test bundle -- server
	done
}

@test "a plug-in that is sought beside the program is missing, and its folder is added whole" {
	library tool/plugins/tiff.so plugin tiff
	library tool/plugins/png.so plugin png
	pack_seeker
	export SEEK=plugin
	TARGET=tiff run -1 holdall test bundle
	expect "${lines[0]}" 'built in'
	follow_advice
	mv tool away
	expect "$(TARGET=png ./bundle)" png
}

@test "times and random numbers are no difference, and do not hide one" {
	pack_shell
	echo real >data
	noise='read -r id </proc/sys/kernel/random/uuid; word=none; [ ! -e data ] || read -r word <data'
	holdall test bundle -- -c "$noise"'; echo "the process $$ has the id ${id%%-*}"'
	run -1 holdall test bundle -- -c "$noise"'; echo "the process $$ has read $word"'
	expect_in "$output" "--add $PWD/data"
}

@test "a result that cannot be compared fails if the run has used a part of the program" {
	needs_ptrace
	mkdir -p tool/{bin,share}
	echo icon >tool/share/icon
	printf '#!/bin/sh\n: <"$XAUTHORITY"; [ ! -e "$ICON" ] || read -r _ <"$ICON"\n' >tool/bin/window
	chmod +x tool/bin/window
	touch authority
	holdall pack tool/bin/window --minimal -o bundle
	export ICON=$PWD/tool/share/icon XAUTHORITY=$PWD/authority
	DISPLAY=:54321 run -1 holdall test bundle
	expect_in "$output" 'its output on the display cannot be compared'
	expect_in "$output" "--add $PWD/tool/share"
	unset DISPLAY
	XAUTHORITY=/dev/null holdall test bundle
}

@test "a program that fails with the host too gets no command" {
	pack_shell
	run -1 holdall test bundle -- -c '[ -e /etc/passwd ]; exit 3'
	expect_in "$output" 'the program exited with 3; with the host visible, with 3'
	expect_in "${lines[-1]}" 'pass arguments with which the program succeeds'
}

@test "the libraries of --host-lib are visible" {
	needs_ptrace
	library host/libgreet.so greet hello
	caller app greet host/libgreet.so
	holdall pack ./app --host-lib libgreet.so -o bundle
	LD_LIBRARY_PATH=$PWD/host run -0 holdall test bundle
	expect "${lines[0]}" hello
}

@test "the command keeps its options, its quoting and its folder, and the bundle's bytes hold none" {
	needs_ptrace
	mkdir "it's here" elsewhere
	cd "it's here"
	echo real >'my data'
	holdall pack sh --minimal --env 'GREETING=$a "b"' --exclude '*.bak' -o bundle
	python3 -c 'import os; os.getxattr("bundle", "user.holdall.pack")' || skip "this file system has no attributes"
	export DATA="$PWD/my data"
	cd ../elsewhere
	holdall pack /bin/sh --minimal --exclude '*.bak' --env 'GREETING=$a "b"' -o other
	holdall pack /bin/sh --env 'GREETING=$a "b"' --minimal -o again --exclude '*.bak'
	cmp other again
	run -1 holdall test "../it's here/bundle" -- -c 'read -r _ <"$DATA"'
	expect_in "$output" "--exclude '*.bak'"
	follow_advice
	rm "$DATA"
	expect "$("../it's here/bundle" -c 'read -r line <"$DATA"; echo "$line $GREETING"')" 'real $a "b"'
}

@test "a copy has no record of its command, which is rebuilt from the manifest" {
	mkdir kept
	echo one | tee kept/a kept/b data >/dev/null
	pack_shell --add kept --arg -e --env KEY=value --entry yes=true
	cat bundle >copy
	chmod +x copy
	run -1 holdall test copy -- -c 'read -r _ <data'
	expect_in "$output" 'no record of its pack command'
	expect_in "${lines[-1]}" "sh --arg -e --entry yes=/usr/bin/true --add $PWD/kept --env KEY=value --add $PWD/data -o copy"
	follow_advice
	holdall test copy -- -c 'read -r _ <data'
}

@test "a recipe's bundle is corrected with files from the recipe's folder" {
	needs_ptrace
	compile project/bin/seeker seeker.c -pthread
	library project/plugins/tiff.so plugin tiff
	printf '[bundle]\nprogram = bin/seeker\nminimal = yes\n' >project/recipe.ini
	holdall pack --recipe project/recipe.ini -o bundle
	python3 -c 'import os; os.getxattr("bundle", "user.holdall.pack")' || skip "this file system has no attributes"
	export SEEK=plugin TARGET=tiff
	run -1 holdall test bundle
	follow_advice
	expect_in "$(files_of bundle)" /app/plugins/tiff.so
}

@test "a bundle from another root is compared with that root" {
	needs_ptrace
	compile root/opt/tool/bin/seeker seeker.c -pthread
	library root/opt/tool/plugins/tiff.so plugin tiff
	install -D /lib64/ld-linux-x86-64.so.2 root/lib64/ld-linux-x86-64.so.2
	install -D /lib/x86_64-linux-gnu/libc.so.6 root/lib/x86_64-linux-gnu/libc.so.6
	install -Dm644 <(echo real) root/usr/share/tool/data
	holdall pack /opt/tool/bin/seeker --from root --minimal -o bundle
	python3 -c 'import os; os.getxattr("bundle", "user.holdall.pack")' || skip "this file system has no attributes"
	SEEK=plugin TARGET=tiff run -1 holdall test bundle
	expect_in "${lines[-1]}" '--from root --minimal -o bundle --add /opt/tool/plugins'
	SEEK=read TARGET=/usr/share/tool/data run -1 holdall test bundle
	expect_in "${lines[-2]}" 'gives a bundle that passes'
	expect_in "${lines[-1]}" '--add /usr/share/tool'
}

@test "a bundle that confines itself is tested in its sandbox" {
	needs_namespaces
	needs_real_stub
	mkdir tool
	echo real >tool/data
	printf '#!/bin/sh\nword=none; [ ! -e %s ] || read -r word <%s; echo $word\n' "$PWD/tool/data"{,} >tool/main
	chmod +x tool/main
	pack_shell --sandbox
	holdall test bundle -- -c 'echo fine >/tmp/x; read -r _ </tmp/x'
	holdall pack tool/main --minimal --sandbox -o bundle
	run -1 holdall test bundle
	follow_advice
	expect "$(./bundle)" real
}

@test "a setting that the host overrides does not fail a bundle that has its own" {
	needs_namespaces
	echo packed >packed
	echo changed >changed
	with_hostname() {
		bwrap --dev-bind / / --ro-bind "$1" /etc/hostname "$HOLDALL" "${@:2}"
	}
	[ -f /etc/hostname ] || skip "this machine has no /etc/hostname"
	with_hostname packed pack sh --minimal --add /etc/hostname -o bundle
	run -0 with_hostname changed test bundle -- -c 'read -r name </etc/hostname; echo "$name"'
	expect "${lines[0]}" packed
}

@test "the host's GPU driver is visible" {
	needs_ptrace
	mock_driver driver
	cuda_program app
	holdall pack ./app --minimal -o bundle
	LD_LIBRARY_PATH=$PWD/driver run -0 holdall test bundle -- dlopen libnvidia-ptxjitcompiler.so.1 greet
	expect "${lines[0]}" 'compiler of driver'
}

@test "a static program's bundle is corrected with --paths mount" {
	needs_namespaces
	needs_real_stub
	CC="cc -static" pack_seeker
	mkdir data
	echo real >data/file
	export SEEK=read TARGET=$PWD/data/file
	run -1 holdall test bundle
	expect_in "${lines[-1]}" "--add $PWD/data --paths mount"
	follow_advice
	holdall test bundle
	rm -r data
	expect "$(./bundle)" real
}

@test "a neighbour of a plug-in that cannot be packed does not spoil the command" {
	library tool/plugins/tiff.so plugin tiff
	library libgone.so gone gone
	library tool/plugins/broken.so plugin broken ./libgone.so
	rm libgone.so
	pack_seeker
	export SEEK=plugin TARGET=tiff
	run -1 holdall test bundle
	follow_advice
	expect "$(./bundle)" tiff
}

@test "a bundle of the first release passes, though its tree lies elsewhere" {
	needs_ptrace
	install "$REPOSITORY/tests/formats/1.holdall" bundle
	run -0 holdall test bundle
	expect_in "${lines[0]}" 'format fixture'
	expect_in "${lines[-1]}" 'it looked for no file of this host'
}

@test "--paths mount hides no less, and a plug-in beside the program is still found missing" {
	needs_namespaces
	needs_real_stub
	library tool/plugins/tiff.so plugin tiff
	mkdir -p shared/{packed,other}
	echo real | tee shared/{packed,other}/file >/dev/null
	pack_seeker --paths mount --add shared/packed
	rm -r shared/packed
	SEEK=read TARGET=$PWD/shared/packed/file holdall test bundle
	SEEK=read TARGET=$PWD/shared/other/file run -1 holdall test bundle
	expect "${lines[0]}" absent
	SEEK=plugin TARGET=tiff run -1 holdall test bundle
	expect_in "$output" "missing: $PWD/tool/plugins"
}

@test "a file counts as missing even if the host has a second one that would do" {
	pack_shell
	echo real | tee first second >/dev/null
	run -1 holdall test bundle -- -c 'w=none; for f in first second; do [ -e $f ] && read -r w <$f && break; done; echo $w'
	expect_in "${lines[-1]}" "--add $PWD/first"
}
