# Ordinary programs find the same files with each back end: their own, and nothing else.

load support/common
load support/sandbox

pack_tools() {
	local tool entries=()
	for tool in cat cp ln ls mkdir mv rm; do
		entries+=(--entry "$tool=$tool")
	done
	pack_shell --level fast "${entries[@]}"
}

check_fixed_folders() {
	local name=holdall-test-$$
	run -0 --separate-stderr ./shell -c "set -e
		mkdir -p /tmp/$name/inner /dev/shm/$name
		cd /tmp/$name
		echo kept >inner/file
		ln inner/file hard
		mv inner/file /tmp/$name/moved
		ln -s /tmp/$name/moved \$HOME/link
		chmod 600 \$HOME/link
		cp -p \$HOME/link /dev/shm/$name/copy
		cp /proc/\$\$/exe /tmp/$name/program
		/tmp/$name/program -c 'cat /dev/shm/$name/copy \$TMPDIR/$name/hard'
		ls /tmp/$name/
		rm -r /tmp/$name /dev/shm/$name"
	expect "${lines[*]} $stderr" 'kept kept hard inner moved program '
	[ ! -e "/tmp/$name" ] && [ ! -e "/dev/shm/$name" ]
}

@test "/tmp and /dev/shm are the program's own" {
	pack_tools
	each_old_and_new check_fixed_folders
}

@test "a socket can have a fixed path in /tmp" {
	pack_attempt --level fast --sandbox
	each_old_and_new ./bundle own-socket /tmp/socket
}

check_grant_in_tmp() {
	rm -rf folder/new
	./shell --holdall-allow write=folder -c "mkdir -p $PWD/folder/new/inner; echo x >/tmp/own; mv /tmp/own $PWD/folder/new"
	expect "$(ls folder/new)" $'inner\nown'
}

@test "a granted folder stays the host's, also under /tmp" {
	pack_tools
	mkdir folder
	each_old_and_new check_grant_in_tmp
}

check_way() {
	expect "$(./shell --holdall-allow read=way/first --holdall-allow read=way/inner/second -c 'ls way way/inner; exec 5<way; cat way/f*' | xargs)" \
		'way: first inner way/inner: second content'
}

@test "a folder above granted files can be opened, and lists only those" {
	pack_tools
	mkdir -p way/inner
	echo content >way/first
	touch way/inner/second way/forbidden
	each_back_end check_way
}

check_absent() {
	for action in see read write chmod connect; do
		run -1 --separate-stderr ./bundle $action /etc/passwd
		expect "$action: $output" "$action: No such file or directory"
	done
	run -1 --separate-stderr ./bundle --holdall-allow read=folder read folder/leads-out
	expect "$output" 'No such file or directory'
	./bundle write /tmp/file
}

@test "what is not granted is absent, also for a static and a 32-bit program" {
	mkdir folder
	ln -s /etc/passwd folder/leads-out
	for flags in -static -m32; do
		CC="cc $flags" pack_attempt --level fast --sandbox 2>/dev/null
		each_back_end check_absent
	done
}

@test "the file that argv[0] names is there" {
	pack_shell --level fast --argv0 caller
	each_back_end "$PWD/shell" -c "test \$0 = $PWD/shell && test -r \$0"
}

check_python() {
	run -0 --separate-stderr ./bundle -c '
import multiprocessing, os, socket
from multiprocessing.shared_memory import SharedMemory
SharedMemory(create=True, size=1).unlink()
with multiprocessing.Manager() as manager, multiprocessing.Pool(2) as pool:
    print(manager.list([sum(pool.map(abs, [-40, -2]))]), socket.if_nameindex()[0][1])'
	expect "$output $stderr" '[42] lo '
}

@test "Python's multiprocessing works with no grant" {
	holdall pack /usr/bin/python3 --level fast --sandbox -o bundle
	each_back_end check_python
}

check_segments() {
	run -0 --separate-stderr ./bundle -c "
import ctypes
c = ctypes.CDLL(None)
c.shmat.restype = ctypes.c_void_p
print(c.shmget($KEY, 1, 0), made := c.shmget($KEY, 77777, 0o3600) == c.shmget($KEY, 1, 0))
ctypes.memmove(c.shmat(c.shmget($KEY, 1, 0), None, 0), b'shared', 6)
print(ctypes.string_at(c.shmat(c.shmget($KEY, 1, 0), None, 0)).decode())"
	expect "${lines[*]}" '-1 True shared'
	expect "$(ipcs -m | grep -cw 77777)" 0
}

@test "System V shared memory has keys of its own, and goes at the end" {
	holdall pack /usr/bin/python3 --level fast --sandbox -o bundle
	segment=$(ipcmk -M 1 | grep -o '[0-9]*$')
	KEY=$(awk -v id="$segment" '$2 == id { print $1 }' /proc/sysvipc/shm)
	each_back_end check_segments
	ipcrm -m "$segment"
}

check_debugger() {
	run -0 --separate-stderr ./bundle -qe trace=write -o /dev/stdout dash -c 'echo traced >/dev/null'
	expect_in "$output" 'write(1, "traced\n", 7)'
}

@test "a tracer works inside" {
	needs_ptrace
	holdall pack strace --entry dash=dash --level fast --sandbox -o bundle
	each_back_end check_debugger
}

pack_static_with_data() {
	needs_back_end namespaces
	mkdir -p opt/data
	echo packed >opt/data/file
	compile probe probe.c -static 2>/dev/null
	holdall pack ./probe --add opt/data --level fast -o bundle "$@"
	echo "the host's" >opt/data/file
}

@test "namespaces: --paths mount is served, also over a granted folder, and Landlock refuses it" {
	pack_static_with_data --paths mount
	expect "$(holdall run --sandbox bundle cat "$PWD/opt/data/file")" packed
	expect "$(holdall run --sandbox --allow read=. bundle cat opt/data/file)" packed
	refuses 125 "cannot mount the bundle's" holdall run --sandbox --allow write=opt/data/file bundle exit 0
	rm -r opt/data
	refuses 125 "cannot mount the bundle's" holdall run --sandbox --allow write=opt bundle exit 0
	expect_silent ls opt
	HOLDALL_SANDBOX=landlock refuses 125 Landlock holdall run --sandbox bundle exit 0
}

@test "namespaces: a static program finds the bundle's paths without --paths mount too" {
	needs_back_end namespaces
	mkdir data
	echo packed >data/file
	compile probe probe.c -static 2>/dev/null
	pack_shell --level fast --entry probe=./probe --entry cat=cat --add data --paths library
	rm -r data
	expect "$(./shell -c "probe cat $PWD/data/file")" packed
	expect "$(./shell -c 'cat /proc/self/mounts' | grep " $PWD/data " | cut -d ' ' -f 4 | cut -c 1-3)" ro,
}
