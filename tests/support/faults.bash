# inject_faults STEP: see inject_faults.py.
inject_faults() {
	needs_real_stub "the faults would hit ASan's own system calls"
	needs_ptrace
	mkdir -p root/lib64
	cp -L /lib64/ld-linux-x86-64.so.2 /usr/lib/x86_64-linux-gnu/libc.so.6 root/lib64
	library libgreet.so greet right
	caller app greet libgreet.so
	cp root/lib64/libc.so.6 .
	/usr/bin/python3 "$REPOSITORY/tests/support/inject_faults.py" "$HOLDALL" "$1" >points || { cat points && false; }
	sed 's/^/# /' points >&3
}
