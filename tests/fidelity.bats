# Promise 1: a bundle is the program.

load support/common

# Runs ./probe, whichever that is now, in an unusual state.
report_state() (
	umask 027
	exec 7</dev/null 3>&- 4>&- 0<&-
	env -i --ignore-signal=USR1,PIPE --block-signal=TERM "HOLDALL_CACHE=$HOLDALL_CACHE" "$@" \
		./probe state '' 'a b' --help '*' --holdall-info
)

same_state_as_native() {
	compile probe probe.c "${LINK[@]}"
	report_state "$@" >native
	holdall pack ./probe -o bundle
	mv bundle probe
	report_state "$@" >first
	report_state "$@" >repeat
	# The sanitized stub's glibc takes a signal for its threads.
	diff ${SANITIZED:+-I SigIgn} native first
	diff native repeat
	grep -q 'entry point is right: 1' native
}

@test "arguments, variables, folder, descriptors, signals and umask are the caller's" {
	same_state_as_native A=1 'B=two words'
}

@test "the same for i386 and musl" {
	CC="cc -m32" same_state_as_native A=1
	CC=musl-gcc same_state_as_native A=1
}

@test "the caller's loader variables arrive unchanged and in their places" {
	library libextra.so extra extra
	same_state_as_native A=1 LD_LIBRARY_PATH=/one::/two "LD_PRELOAD=$PWD/libextra.so" Z=2
	same_state_as_native LD_LIBRARY_PATH= Z=2
}

@test "a constructor already sees the caller's environment, and may change it" {
	for compiler in cc "cc -m32" musl-gcc; do
		export CC=$compiler
		compile libconstructor.so constructor.c -shared -fPIC
		LINK=(-L. -lconstructor '-Wl,-rpath,$ORIGIN')
		same_state_as_native A=1
		grep -q 'constructor sees A=1' first
		same_state_as_native LD_LIBRARY_PATH=/mine
	done
}

@test "process id, exit status and fatal signals" {
	pack_probe
	./bundle pid >printed &
	wait $!
	expect "$(cat printed)" $!
	run -42 ./bundle exit 42
	run -139 bash -c 'ulimit -c 0; ./bundle crash'
	./bundle wait ready &
	wait_for test -e ready
	kill -HUP $!
	expect_exit 129 $!
}

@test "argv[0] and the process name follow the link that was called" {
	pack_probe
	ln -s bundle other-name
	run ./other-name state
	expect "${lines[0]}" 'argument [./other-name]'
	expect_in "$output" $'Name:\tother-name'
	mv bundle tool.holdall
	expect_in "$(./tool.holdall state)" $'Name:\ttool\n'
}

@test "/proc/self/exe is the program, has its neighbours, and runs again" {
	echo beside >data
	pack_probe --add data
	rm probe data
	exe=$(./bundle exe)
	expect "$exe" "$(tree_of ./bundle)$PWD/probe"
	expect "$(./bundle cat "${exe%/*}/data")" beside
	expect "$(./bundle exec /proc/self/exe exe)" "$exe"
	expect "$(env -i "$exe")" probe
}

@test "a host program gets the caller's environment and the host's libraries" {
	pack_probe
	expect "$(env -i A=1 "HOLDALL_CACHE=$PWD/cache" ./bundle spawn /usr/bin/env)" $'A=1\n'"HOLDALL_CACHE=$PWD/cache"
	run -0 ./bundle exec /bin/cat /proc/self/maps
	expect_in "$output" /libc.so.6
	expect_not_in "$output" "$HOLDALL_CACHE"
}

@test "a second packed program starts by execve, posix_spawn and system" {
	CC="cc -m32" compile other/probe32 probe.c
	pack_probe --add other --arg exec --arg "\${ROOT}$PWD/other/probe32"
	rm -r other
	helper=$(./bundle exe)
	expect_in "$helper" "$HOLDALL_CACHE"
	expect "$("${helper%/other/*}/probe" spawn "$helper")" probe
	expect "$("${helper%/other/*}/probe" system "$helper")" probe
	needs_namespaces
	expect "$(in_empty_root bundle)" probe
}

@test "--arg and --env expand their keys, and children inherit the variables" {
	pack_probe --arg state --arg '${ROOT}/x' --arg '$${ROOT} $HOME' --arg '' \
		--env 'SELF=${BUNDLE}' --env 'A=new ${A}${UNSET}' --env 'B=${A}'
	run env A=old ./bundle last
	tree=$(tree_of ./bundle)
	expect "$(grep argument <<<"$output")" "$(printf 'argument [%s]\n' "$tree$PWD/probe" state "$tree/x" '${ROOT} $HOME' '' last)"
	expect_in "$output" "variable SELF=$PWD/bundle"
	expect_in "$output" $'variable A=new old\n'
	expect_in "$output" 'variable B=old'
	holdall pack ./probe -o bundle --env KEY=value
	expect "$(./bundle spawn /usr/bin/printenv KEY)" value
}

@test "a set-id program is packed with a warning and without the bit" {
	compile probe probe.c
	chmod 4755 probe
	run -0 holdall pack ./probe -o bundle
	expect_in "$output" 'will run without its setuid/setgid bit'
	expect "$(stat -c %a "$(./bundle exe)")" 555
}

@test "a set-id bundle refuses to start" {
	needs_root
	needs_real_stub "the loader of a dynamic set-id stub would act before the stub does"
	[[ $(findmnt -no OPTIONS -T .) != *nosuid* ]] || skip "this folder is mounted nosuid"
	pack_probe
	chmod 4755 bundle
	refuses 125 'cannot be setuid/setgid' as_user ./bundle
	[ ! -e cache ]
}

@test "gdb gives a full backtrace, through the bundle's own libc" {
	needs_ptrace
	pack_probe
	rm probe
	run gdb -q -batch -ex run -ex backtrace -ex 'info sharedlibrary' --args ./bundle crash
	expect_in "$output" ' in crash_here () at '
	expect_in "$output" ' in main (argc=2'
	expect_not_in "$output" '?? ()'
	expect "$(grep -c "$HOLDALL_CACHE/.*/\(libc.so.6\|ld-linux-x86-64.so.2\)$" <<<"$output")" 2
}

@test "gdb follows a crash into a plug-in after 'sharedlibrary'" {
	needs_ptrace
	library libplugin.so plugin text -g -DNEXT=abort -w -fno-builtin -include /dev/null
	pack_probe --add ./libplugin.so
	run gdb -q -batch -ex run -ex sharedlibrary -ex backtrace --args ./bundle dlopen libplugin.so plugin
	expect_in "$output" ' in plugin () at '
	expect_in "$output" ' in main (argc=4'
}

@test "a core file gives a full backtrace with the program that --holdall-info names" {
	[[ $(cat /proc/sys/kernel/core_pattern) == core* ]] || skip "core files go elsewhere on this machine"
	ulimit -c unlimited || skip "core files are forbidden"
	pack_probe
	rm probe
	run -139 ./bundle crash
	run gdb -q -batch -ex backtrace "$(./bundle --holdall-info | sed -n 's/^program *//p')" core*
	expect_in "$output" ' in crash_here () at '
	expect_in "$output" ' in main (argc=2'
	expect_not_in "$output" '?? ()'
}

@test "inspect lists each way in which the process differs, and none for a plain program" {
	exceptions() {
		holdall inspect bundle --json | jq -r '[.exceptions[] | "\(.kind):\(.subject)"] | join(" ")'
	}
	pack_probe
	expect "$(exceptions)" ''
	expect_not_in "$(holdall inspect bundle)" exception
	pack_probe --env KEY=value --argv0 program --paths mount --host-lib libcuda.so.1
	expect "$(exceptions)" 'variable:KEY argv0:probe mount: lock-limit:'
	run -0 holdall inspect bundle
	expect "$(grep -c '^exception' <<<"$output")" 4
	expect_in "$output" "argv[0] of probe is the program's path"
}
