# Compiled-in paths reach the bundle's copy; programs in a bundle start each other.

load support/common

pack_with_data() {
	mkdir -p data/sub
	echo packed >data/sub/file
	compile app path_user.c -pthread "${FLAGS[@]}"
	holdall pack ./app --add data -o bundle "$@"
	echo host >data/sub/file
	echo host >data/only-on-host
}

@test "file finds its magic in an empty root" {
	needs_namespaces
	holdall pack file --add /usr/share/misc --add /usr/lib/file -o bundle
	expect_in "$(in_empty_root bundle /bundle)" 'ELF 64-bit'
}

@test "a program that compares its own folder with its compiled-in one finds itself installed" {
	echo packed >data
	for compiler in cc "cc -no-pie -O2 -D_FORTIFY_SOURCE=2" "cc -m32" musl-gcc; do
		CC=$compiler compile bin/app installed_check.c "-DBINDIR=\"$PWD/bin\""
		holdall pack bin/app --add data -o bundle
		expect "$(./bundle "$PWD/bin")" "installed $PWD/bin"
	done
	compile bin/app installed_check.c '-DBINDIR="/usr/bin"'
	holdall pack bin/app --add data -o bundle
	expect "$(./bundle /usr/bin)" "portable /usr/bin"
}

@test "each way to read a path gives the bundle's copy, under each libc" {
	for compiler in cc "cc -m32" "cc -m32 -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64" "cc -O2 -D_FORTIFY_SOURCE=2 -w" musl-gcc; do
		rm -rf data
		CC=$compiler pack_with_data
		for how in fopen open realpath glob thread; do
			expect "$(./bundle $how "$PWD/data/sub/file")" packed
		done
		expect "$(./bundle fopen "$PWD//data/./sub/../sub/file")" packed
		expect "$(./bundle list "$PWD/data")" 1
		rm -r data
		./bundle stat "$PWD/data/sub/file"
	done
}

@test "a bundled folder never falls through, and its neighbours are the host's" {
	pack_with_data
	echo neighbour >data-2
	run -1 ./bundle fopen "$PWD/data/only-on-host"
	expect "$(./bundle fopen "$PWD/data-2")" neighbour
}

@test "a mapped path is served under its new name, with the folders above it" {
	needs_namespaces
	pack_with_data --map data=/usr/share/tool
	expect "$(in_empty_root bundle fopen /usr/share/tool/sub/file)" packed
	in_empty_root bundle stat /usr/share
	expect "$(./bundle fopen "$PWD/data/sub/file")" host
}

@test "a host program sees nothing of it" {
	pack_with_data
	expect "$(./bundle execlp cat "$PWD/data/sub/file")" host
	expect "$(env -i "HOLDALL_CACHE=$HOLDALL_CACHE" ./bundle execlp env)" "HOLDALL_CACHE=$HOLDALL_CACHE"
}

@test "dlopen takes an absolute path to the bundle, and still searches on its caller's behalf" {
	library plugins/libplugin.so plugin packed
	library deep/libown.so own own
	compile probe probe.c '-Wl,-rpath,$ORIGIN/late'
	holdall pack ./probe --add plugins -o bundle
	library plugins/libplugin.so plugin host
	expect "$(./bundle dlopen "$PWD/plugins/libplugin.so" plugin)" packed
	holdall extract bundle tree
	mv deep "tree$PWD/late"
	expect "$(tree/run dlopen libown.so own)" own
}

@test "system and popen work with no /bin/sh on the host, once a shell is packed" {
	needs_namespaces
	expected=$'hello\npopen 3\ngot text\nhello\nsystem 3'
	for shell in /bin/sh /bin/bash; do
		pack_with_data --add $shell
		expect "$(in_empty_root bundle shell 'echo hello; exit 3')" "$expected"
	done
	expect "$(./app shell 'echo hello; exit 3')" "$expected"
}

@test "entries are chosen by link or option, and start each other by path and by name" {
	needs_namespaces
	compile tools/probe probe.c
	printf '#!/bin/sh\nprobe exit 0 && %s && echo "$1"\n' "$PWD/tools/probe" >tools/script
	pack_with_data --entry probe=tools/probe --entry both=tools/script
	ln -s bundle probe
	expect "$(./probe)" probe
	expect "$(in_empty_root bundle --holdall-entry probe)" probe
	expect "$(in_empty_root --setenv PATH /nowhere -- bundle execlp probe)" probe
	expect "$(in_empty_root bundle execlp "$PWD/tools/probe")" probe
	expect "$(in_empty_root bundle --holdall-entry both first)" $'probe\nfirst'
	expect "$(in_empty_root bundle execlp both again)" $'probe\nagain'
	expect "$(holdall inspect bundle --json | jq -c '[.entries[].name]')" '["app","probe","both"]'
	refuses 1 'two programs are named x' holdall pack ./app --entry x=jq --entry x=cat
	refuses 2 'expected NAME=PROGRAM' holdall pack ./app --entry jq
}

@test "scripts bring their interpreter: with an option, through env, env -S, and env with a variable" {
	needs_namespaces
	for line in '/bin/bash -e' ' /usr/bin/env bash' '/usr/bin/env -S bash -e -u' '/usr/bin/env -S A=1 bash -e'; do
		printf '#!%s\necho "${0##*/} $- ${A:-} $*"\n' "$line" >script
		chmod +x script
		holdall pack ./script -o bundle
		expect "$(in_empty_root bundle 'a b' c)" "$(./script 'a b' c)"
	done
}

@test "a helper script gets the bundle's interpreter, and a host script the host's" {
	mkdir helpers
	printf '#!/usr/bin/env bash\nreadlink /proc/$$/exe; :\n' >helpers/by-env
	printf '#!/bin/bash\nreadlink /proc/$$/exe; :\n' >helpers/by-path
	chmod +x helpers/*
	cp -r helpers on-host
	pack_with_data --add helpers
	for script in by-env by-path; do
		expect_in "$(./bundle execlp "$PWD/helpers/$script")" "$HOLDALL_CACHE"
		expect "$(./bundle execlp "$PWD/on-host/$script")" "$(realpath /bin/bash)"
	done
}

@test "a script with a missing interpreter or a carriage return is an error, and as a helper a warning" {
	mkdir helpers
	printf '#!/usr/bin/absent\n' >helpers/missing
	printf '#!/bin/sh\r\necho\r\n' >dos
	chmod +x helpers/missing
	refuses 1 'its interpreter /usr/bin/absent is not installed' holdall pack helpers/missing
	refuses 1 'carriage return' holdall pack ./dos
	run -0 holdall pack jq --add helpers
	expect_in "$output" 'warning'
}

pack_shell_with() {
	holdall pack sh --level fast -o bundle "${@/#/--add=}"
}

@test "the folders above an added one exist, and the host gets them when a program makes a file there" {
	mkdir -p opt/tool/share
	echo packed >opt/tool/share/file
	pack_shell_with opt/tool/share /usr/bin/{readlink,cat,mkdir,ls}
	rm -r opt
	expect "$(./bundle -c 'cat "$(readlink -f "$1")"' - "$PWD/opt/tool/share/file")" packed
	[ ! -e opt ]
	./bundle -c 'echo saved >"$1"' - "$PWD/opt/tool/log"
	expect "$(cat opt/tool/log)" saved
	rm -r opt
	./bundle -c 'mkdir -p "$1"' - "$PWD/opt/tool/var/run"
	[ -d opt/tool/var/run ]
}

@test "a folder of which the bundle has a part lists both parts, also by a relative path" {
	mkdir -p modules/{both,packed}
	touch modules/both/packed modules/packed/file modules/single
	pack_shell_with modules/{both/packed,packed,single} /usr/bin/{find,cat}
	rm -r modules
	mkdir -p modules/both
	touch modules/both/host modules/host modules/single
	expected='both both/host both/packed host packed packed/file single'
	for folder in "$PWD/modules" modules; do
		found=$(./bundle -c 'find "$1" -mindepth 1 -printf "%P\n"' - "$folder")
		expect "$(sort <<<"$found" | paste -sd ' ')" "$expected"
	done
	expect "$(./bundle -c 'cd modules && echo */* && cat packed/file')" 'both/host both/packed packed/file'
}

@test "a copy of a packed template is writable" {
	mkdir -p template/sub
	echo old >template/sub/settings
	pack_shell_with template /usr/bin/cp
	rm -r template
	./bundle -c 'cp -r "$1" by-path && cp -p "$1/sub/settings" kept && cd "$1" && cp -a . "$OLDPWD/relative"' - "$PWD/template"
	expect "$(stat -c %a by-path by-path/sub{,/settings} kept relative relative/sub{,/settings} | paste -sd ' ')" \
		'755 755 644 644 755 755 644'
}

@test "a shipped database opens for writing, can be read, and refuses a change" {
	mkdir share
	sqlite3 share/words.db 'create table t(n); insert into t values (42)'
	holdall pack sqlite3 --add share/words.db --level fast -o bundle
	rm share/words.db
	expect "$(./bundle "$PWD/share/words.db" 'select n from t')" 42
	run ! ./bundle "$PWD/share/words.db" 'insert into t values (1)'
	expect_in "$output" 'readonly database'
	expect_silent ls -A share
}

@test "a packed program preloads and searches added libraries by their paths, and sees those paths" {
	library lib/libgreet.so greet plain
	library other/libgreet.so greet other
	library fix/libfix.so greet fixed
	caller bin/app greet lib/libgreet.so
	holdall pack sh -L lib --add bin/app --add other --add fix/libfix.so --add /usr/bin/printenv --level fast -o bundle
	rm -r bin lib other fix
	expect "$(./bundle -c "LD_PRELOAD=$PWD/fix/libfix.so $PWD/bin/app")" fixed
	expect "$(./bundle -c "LD_LIBRARY_PATH=/none:$PWD/other $PWD/bin/app")" other
	expect "$(./bundle -c "LD_LIBRARY_PATH=/none:$PWD/other printenv LD_LIBRARY_PATH")" "/none:$PWD/other"
}
