# Choosing a sandbox's back end. landlock-4 is Landlock as Linux 6.7 to 6.9 have it, and
# namespaces-0 is a kernel without Landlock.

landlock_abi() {
	# landlock_create_ruleset(NULL, 0, LANDLOCK_CREATE_RULESET_VERSION)
	/usr/bin/python3 -c 'import ctypes; print(max(0, ctypes.CDLL(None).syscall(444, 0, 0, 1)))'
}

has_back_end() {
	if [[ $1 == namespaces* ]]; then
		as_user unshare -Urpfm --mount-proc true 2>/dev/null
	else
		[ "$(landlock_abi)" -ge 1 ]
	fi
}

# needs_back_end NAME: chooses it, or skips the test where this machine lacks it.
needs_back_end() {
	has_back_end "$1" || skip "this machine cannot make a sandbox with $1"
	export HOLDALL_SANDBOX=$1
}

needs_any_back_end() {
	has_back_end namespaces || has_back_end landlock || skip "this machine cannot make a sandbox"
}

# each_back_end COMMAND...: runs it with each that this machine has. It is for a test whose set-up
# is too slow to repeat; otherwise each back end gets a test of its own. BACK_ENDS names others.
each_back_end() {
	needs_any_back_end
	for back_end in ${BACK_ENDS:-namespaces landlock landlock-4}; do
		if has_back_end "$back_end"; then
			echo "with $back_end:"
			HOLDALL_SANDBOX=$back_end "$@"
		fi
	done
}

# each_old_and_new COMMAND...: the same, also with the oldest form of each.
each_old_and_new() {
	BACK_ENDS='namespaces namespaces-0 landlock landlock-4 landlock-1' each_back_end "$@"
}

pack_shell() {
	holdall pack dash --entry sleep=sleep --entry setsid=setsid --entry chmod=chmod --sandbox -o shell "$@"
}

# pack_attempt [OPTION...]: packs tests/fixtures/attempt.c as ./bundle.
pack_attempt() {
	compile attempt attempt.c -D_FILE_OFFSET_BITS=64
	holdall pack ./attempt -o bundle "$@"
}

# is_stopped COMMAND...: the attempt fixture runs, and is refused with an errno that a sandbox gives.
is_stopped() {
	run -1 --separate-stderr "$@"
	case $output in
	'Permission denied' | 'Operation not permitted' | 'No such file or directory') ;;
	'Read-only file system' | 'Invalid cross-device link' | 'Connection refused') ;;
	'No such process' | 'Bad file descriptor' | 'Invalid argument' | 'Text file busy' | 'Broken pipe') ;;
	*) expect "$output" "the description of an errno" ;;
	esac
}
