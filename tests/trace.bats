# pack --trace and holdall test.

load support/common

@test "a trace adds what threads and children read, load and run, for i386 too" {
	needs_ptrace
	needs_namespaces
	for compiler in cc "cc -m32"; do
		export CC=$compiler
		compile tool/bin/reader path_user.c -pthread
		compile tool/bin/probe probe.c
		library tool/lib/libinner.so inner inner
		library tool/lib/libplugin.so plugin plugin -DNEXT=inner tool/lib/libinner.so '-Wl,-rpath,$ORIGIN'
		echo data >tool/data
		echo unused >tool/unused
		printf '#!/bin/sh\ncd "${0%%/*}/.."\nbin/reader thread data\nbin/probe dlopen %s plugin\n' "$PWD/tool/lib/libplugin.so" >tool/bin/main
		chmod +x tool/bin/main
		run -0 --separate-stderr holdall pack tool/bin/main --trace -o bundle
		expect_in "$stderr" "$PWD/tool/data"
		expect_not_in "$(files_of bundle)" unused
		expect "$(in_empty_root bundle)" $'data\nplugin inner'
	done
}

@test "a trace leaves out the user's files, secrets, devices, settings and output, and says so" {
	needs_ptrace
	mkdir -p tool home/.ssh
	echo x | tee tool/data tool/input tool/token home/notes home/.ssh/id >/dev/null
	chmod 600 tool/token
	echo '-----BEGIN PRIVATE KEY-----' >tool/server.pem
	printf '#!/bin/sh\ncd tool; echo x >log\ncat data "$1" token server.pem log ~/notes ~/.ssh/id /etc/passwd /dev/null /proc/version >/dev/null\n' >tool/main
	chmod 755 tool/main
	HOME=$PWD/home run -0 holdall pack tool/main --trace -o bundle -- "$PWD/tool/input"
	expect "$(files_of bundle | grep -E "^($PWD|/etc|/dev|/proc)" | xargs)" "$PWD/tool/data $PWD/tool/main"
	section() {
		sed -n "/trace: $1/,/trace: /p" <<<"$output"
	}
	expect_in "$(section added)" "$PWD/tool/data"
	for secret in token server.pem .ssh/id; do
		expect_in "$(section 'left out secrets')" "$secret"
	done
	expect_in "$(section 'left out your own')" "$PWD/home/notes"
	expect_in "$(section 'left out your own')" "$PWD/tool/input"
	expect_in "$(section 'left out the host')" /etc/passwd
	expect_in "$(section 'left out devices')" /dev/null
	expect_in "$(section 'left out files that the run wrote')" tool/log
}

@test "a vendor's folder with a wrapper works in an empty root, with the vendor's own library" {
	needs_ptrace
	needs_namespaces
	for folder in '$(dirname "$0")' "$PWD/vendor"; do
		library vendor/lib/libz.so.1 greet vendor
		caller vendor/x86_64/real greet vendor/lib/libz.so.1
		printf '#!/bin/sh\nhere=%s\nexport LD_LIBRARY_PATH="$here/lib"\nexec "$here/$(uname -m)/real" "$@"\n' "$folder" >vendor/start
		chmod +x vendor/start
		holdall pack vendor/start --add vendor --trace -o bundle
		expect "$(in_empty_root --as-nobody bundle)" vendor
	done
}

@test "a traced run that fails is a warning, and arguments without --trace are a wrong call" {
	needs_ptrace
	run -0 holdall pack false --trace -o bundle
	expect_in "$output" 'the traced run exited with 1'
	refuses 2 'are for --trace' holdall pack jq -- -n
}

@test "a child that lives on does not hold up the trace" {
	needs_ptrace
	printf '#!/bin/sh\nsleep 60 >/dev/null 2>&1 3>&- &\necho $! >pid\n' >main
	chmod +x main
	timeout 30 "$HOLDALL" pack ./main --trace -o bundle
	grep -q 'State:.*S' "/proc/$(cat pid)/status"
	kill "$(cat pid)"
}

@test "test names each host file and program with its option, and passes once they are added" {
	needs_ptrace
	printf '#!/bin/sh\nfile -b "$1"\n' >main
	echo mine >input
	holdall pack ./main -o bundle
	run -1 holdall test bundle -- input
	expect_in "$output" 'leans on /usr/bin/file; add it with --add /usr/bin/file'
	expect_not_in "$output" libmagic
	holdall pack ./main -o bundle --add /usr/bin/file
	run -1 holdall test bundle -- input
	expect_in "$output" '--add /usr/share/misc/magic.mgc'
	expect_not_in "$output" input
	holdall pack ./main -o bundle --add /usr/bin/file --add /usr/share/misc/magic.mgc
	run -0 holdall test bundle -- input
	expect_in "$output" 'ASCII text'
}

@test "test fails when the program does, and names a library that it looked for" {
	needs_ptrace
	pack_probe
	run -1 holdall test bundle -- dlopen libz.so.1 zlibVersion
	expect_in "$output" '--add libz.so.1'
	expect_in "$output" 'the program exited with 1'
}
