# Choosing a sandbox's back end.

# needs_back_end NAME: chooses it, or skips the test where this machine lacks it.
needs_back_end() {
	needs_real_stub
	export HOLDALL_SANDBOX=$1
	if [ "$1" = namespaces ]; then
		as_user unshare -Urpfm --mount-proc true 2>/dev/null || skip "this machine forbids user namespaces"
	else
		/usr/bin/python3 -c 'import ctypes; exit(ctypes.CDLL(None).syscall(444, 0, 0, 1) < 4)' ||
			skip "this kernel has no Landlock of ABI 4 or later"
	fi
}

# each_back_end FUNCTION
each_back_end() {
	for back_end in namespaces landlock landlock-4; do
		needs_back_end $back_end
		echo "with $back_end:"
		"$@"
	done
}
