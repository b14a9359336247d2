# pack --trace.

load support/common

@test "a trace adds what threads and children read, load and run, for i386 too" {
	needs_ptrace
	needs_namespaces
	for compiler in "${COMPILERS[@]}"; do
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
	LC_ALL=C HOME=$PWD/home run -0 holdall pack tool/main --trace -o bundle -- "$PWD/tool/input"
	expect "$(files_of bundle | grep -E "^($PWD|/etc|/dev|/proc)" | xargs)" "$PWD/tool/data $PWD/tool/main"
	expect_in "${lines[0]}" "warning: the traced run read your own files, which pack left out: $PWD/home/notes;"
	expect_in "${lines[1]}" 'warning: the traced run read secrets'
	for secret in token server.pem .ssh/id; do
		expect_in "${lines[1]}" "$secret"
	done
	expect_in "${lines[2]}" "left out the host's configuration: /etc/passwd"
	expect_in "${lines[3]}" "trace: added: $PWD/tool/data"
	expect "${#lines[@]}" 4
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

@test "a trace takes a folder of plug-ins whole, unless it holds anything else" {
	needs_ptrace
	compile tool/bin/seeker seeker.c -pthread
	library tool/plugins/png.so plugin png
	library tool/plugins/tiff.so plugin tiff
	export SEEK=plugin TARGET=png
	holdall pack tool/bin/seeker --minimal --trace -o bundle
	expect_in "$(files_of bundle)" tiff.so
	echo mine >tool/plugins/notes
	holdall pack tool/bin/seeker --minimal --trace -o careful
	expect_not_in "$(files_of careful)" notes
	mv tool away
	expect "$(TARGET=tiff ./bundle)" tiff
}

@test "a trace takes a package's folder whole, and its settings for a host that lacks them" {
	needs_ptrace
	needs_namespaces
	pack=(holdall pack sh --minimal --trace -o bundle -- -c)
	"${pack[@]}" 'read -r _ </usr/share/common-licenses/GPL-2; read -r _ </etc/debian_version'
	expect_in "$(files_of bundle)" /usr/share/common-licenses/Apache-2.0
	in_empty_root bundle -c 'read -r _ </etc/debian_version'
	echo other >version
	expect "$(in_empty_root --ro-bind version /etc/debian_version -- bundle -c 'read -r v </etc/debian_version; echo $v')" other
}
