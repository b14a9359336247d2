# When a system call of the sandbox itself fails, it says so and ends. It never hangs, leaves the
# program running, or runs it twice.

load support/common
load support/sandbox

# fails_with TEXT STRACE-OPTION... COMMAND...: strace -f waits for every process, so one that is
# left behind runs into the time limit.
fails_with() {
	echo "$*"
	refuses 125 "$1" timeout -s KILL 30 strace -o /dev/null "${@:2}"
}

prepare() {
	needs_ptrace
	pack_shell
	pack_attempt --sandbox
	# Unpacking makes some of the same calls.
	./shell -c true
	./bundle see /dev/null
}

check_failures_before_start() {
	prepare
	local program=(./shell -c 'echo started')
	fails_with 'cannot receive signals' -f -e inject=signalfd4:error=EMFILE "${program[@]}"
	fails_with 'cannot create a socket pair' -f -e inject=socketpair:error=EMFILE "${program[@]}"
	fails_with 'cannot drop privileges' -f -e inject=capset:error=EPERM "${program[@]}"
	fails_with 'cannot create the sandbox' -f -e inject=prctl:error=EINVAL "${program[@]}"
	fails_with 'cannot create a process group' -f -e inject=setpgid:error=EPERM "${program[@]}"
	if [ "$HOLDALL_SANDBOX" = namespaces ]; then
		for call in mount pivot_root umount2 mount_setattr; do
			fails_with 'cannot create the sandbox' -f -e inject=$call:error=EPERM "${program[@]}"
		done
	else
		fails_with 'cannot give the sandbox access' -f -e inject=landlock_add_rule:error=ENOMEM "${program[@]}"
	fi
	if has_back_end landlock; then
		fails_with 'cannot start Landlock' -f -e inject=landlock_restrict_self:error=E2BIG "${program[@]}"
	fi
	fails_with 'cannot filter system calls' -f -e inject=seccomp:error=EINVAL "${program[@]}"
	fails_with 'init died' -f -e inject=sendmsg:error=ENOBUFS "${program[@]}"
	# init's second message lets the program start, and comes after the one to the supervisor.
	fails_with 'the sandbox failed: cannot send' -f -e inject=sendmsg:error=ENOBUFS:when=2 "${program[@]}"
}

@test "namespaces: a failure before the start is an error, and the program does not run" {
	needs_back_end namespaces
	check_failures_before_start
}

@test "landlock: a failure before the start is an error, and the program does not run" {
	needs_back_end landlock
	check_failures_before_start
}

@test "landlock-4: a failure before the start is an error, and the program does not run" {
	needs_back_end landlock-4
	check_failures_before_start
}

check_supervisor_failures() {
	prepare
	mkdir scratch
	export TMPDIR=$PWD/scratch
	local program=(./shell -c "sleep 600.$$")
	# Without -f only the supervisor's calls fail.
	fails_with 'cannot wait for events' -e inject=poll:error=ENOMEM "${program[@]}"
	fails_with 'cannot receive a message' -e inject=recvmsg:error=ENOMEM "${program[@]}"
	fails_with 'cannot receive a message' -e inject=recvmsg:error=ENOMEM:when=2+ ./shell -c true
	fails_with 'cannot forward signal 14' -e inject=poll:signal=ALRM:when=1 \
		-e inject=rt_sigqueueinfo:error=EPERM "${program[@]}"
	fails_with 'cannot read a signal' -P 'anon_inode:[signalfd]' -e inject=poll:signal=ALRM:when=1 \
		-e inject=read:error=EIO "${program[@]}"
	run -1 pgrep -f "sleep 600.$$"
	expect_silent ls scratch
}

@test "namespaces: a failure in the supervisor ends the program" {
	needs_back_end namespaces
	check_supervisor_failures
}

@test "landlock: a failure in the supervisor ends the program" {
	needs_back_end landlock
	check_supervisor_failures
}

@test "landlock-4: a failure in the supervisor ends the program" {
	needs_back_end landlock-4
	check_supervisor_failures
}

check_init_failures() {
	prepare
	local listener='anon_inode:seccomp notify' brokered=(./bundle --holdall-explain see /dev/null)
	# The supervisor polls only once here, and init again after a brokered call.
	fails_with 'cannot wait for events' -f -e inject=poll:error=ENOMEM:when=2 "${brokered[@]}"
	fails_with 'cannot read a signal' -f -P 'anon_inode:[signalfd]' -e inject=read:error=EIO ./bundle see /dev/null
	fails_with 'cannot wait for the program' -f -e inject=wait4:error=EINVAL ./bundle see /dev/null
	fails_with 'cannot receive a brokered call' -f -P "$listener" -e inject=ioctl:error=EINVAL "${brokered[@]}"
}

@test "namespaces: a failure in init ends the program" {
	needs_back_end namespaces
	check_init_failures
}

@test "landlock: a failure in init ends the program" {
	needs_back_end landlock
	check_init_failures
}

@test "landlock-4: a failure in init ends the program" {
	needs_back_end landlock-4
	check_init_failures
}

@test "landlock: a call that the broker cannot answer ends the program" {
	needs_back_end landlock
	prepare
	# init sets the listener's flags, receives a call and answers it.
	fails_with 'cannot answer a brokered call' -f -P 'anon_inode:seccomp notify' \
		-e inject=ioctl:error=EINVAL:when=3+ ./bundle own-folder HOME
}

@test "landlock: children that cannot be killed are reported, not waited for" {
	needs_back_end landlock
	prepare
	mkfifo input
	exec 5<>input
	strace -fo /dev/null -e inject=kill:error=EPERM \
		./shell -c 'exec 4<&0; read -r _ <&4 & exit' <>input 2>errors 3>&- &
	wait_for grep -q "cannot kill the program's children" errors
	echo >input
	expect_exit 125 $!
}

@test "a program that may have started is not tried again with the next back end" {
	needs_back_end namespaces
	needs_back_end landlock
	unset HOLDALL_SANDBOX
	prepare
	touch runs
	fails_with 'cannot receive a message' -e inject=recvmsg:error=ENOMEM:when=2 \
		./shell --holdall-allow write=runs -c 'echo ran >>runs'
	expect "$(cat runs)" ran
}
