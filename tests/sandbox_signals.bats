# Signals, and calls that they interrupt, act in the sandbox as they do outside.

load support/common
load support/sandbox

pack_interrupted() {
	compile interrupted interrupted.c
	holdall pack ./interrupted --level fast --sandbox -o bundle "$@"
}

# prints TEXT ARG...
prints() {
	expect "$(./bundle "${@:2}")" "$1"
}

@test "connects succeed while signals arrive" {
	pack_interrupted --allow net
	BACK_ENDS='namespaces namespaces-0 landlock landlock-4' each_back_end prints '0 failed' connect
}

@test "a connect that waits ends by its time limit, a signal or room, and is not made later" {
	pack_interrupted --allow net
	run -0 ./interrupted queue
	expect "${lines[*]}" 'first: done time limit: Resource temporarily unavailable signal: Interrupted system call room: done 1 left'
	BACK_ENDS='namespaces namespaces-0 landlock landlock-4' each_back_end prints "$output" queue
}

check_paths() {
	prints "$1" paths name </dev/null
	prints "$1" paths /tmp/name </dev/null
}

@test "a signal interrupts no call on a path but the opening of a FIFO" {
	[ "$HOSTTYPE" != aarch64 ] || skip "AArch64's kernel decides on EINTR before it stops for the tracer"
	pack_interrupted
	run -0 ./interrupted paths name
	expect "${lines[*]}" '0 failed FIFO: Interrupted system call'
	BACK_ENDS='namespaces landlock' each_back_end check_paths "$output"
}

# terminate HOW ACTION: signals the bundle, which leads a process group, and prints what it counted.
terminate() {
	local pid
	rm -f counted
	setsid ./bundle "$2" >counted 3>&- &
	pid=$!
	wait_for test -s counted
	case $1 in
	process) kill $pid ;;
	group) kill -- -$pid ;;
	stopped-group)
		kill -STOP -- -$pid
		sleep 0.2
		kill -CONT -- -$pid
		kill -- -$pid
		;;
	esac
	wait $pid
	expect "$1 $2: $(tail -n 1 counted)" "$1 $2: 1"
}

check_counts() {
	terminate process count
	terminate group count
	terminate group count-alone
	terminate stopped-group count
}

@test "a signal to the process or to its group arrives once" {
	pack_interrupted
	BACK_ENDS='namespaces landlock' each_back_end check_counts
}

@test "a child that has ended is no such process" {
	pack_interrupted
	each_back_end prints 'No such process' ended
}

check_usage() {
	/usr/bin/time -o usage -f '%U %S %M' ./shell -c 'x=x; while [ ${#x} -lt 30000000 ]; do x=$x$x; done'
	awk '{ print; exit !($1 + $2 > 0 && $3 > 30000) }' usage
}

@test "the caller sees the processor time and the memory that the program used" {
	pack_shell
	BACK_ENDS='namespaces landlock' each_back_end check_usage
}
