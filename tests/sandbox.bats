# The two ways into the sandbox, and how its back end is chosen. sandbox_table.bats has what it
# stops, sandbox_programs.bats what must work in it, and sandbox_failures.bats its own failures.

load support/common
load support/gpu
load support/sandbox

@test "wrong grants and back ends are refused with the cure" {
	refuses 2 'choose read=PATH' holdall pack jq --sandbox --allow everything
	refuses 2 'add --sandbox' holdall pack jq --allow net
	pack_probe
	refuses 125 'nothing to allow' ./bundle --holdall-allow net
	refuses 125 'create it first' holdall run --sandbox --allow write=absent bundle
	refuses 125 'is not a sandbox back end' env HOLDALL_SANDBOX=none "$HOLDALL" run --sandbox bundle
	refuses 125 'is a directory' holdall run --sandbox bundle <.
	run -127 holdall run absent
	run -42 holdall run bundle exit 42
}

@test "a stranger's stub is never run, and its hashes are checked" {
	needs_any_back_end
	pack_probe
	flip_bit bundle 5000
	refuses 125 'stub does not match' holdall run --sandbox bundle exit 0
	flip_bit bundle 5000
	chmod -x bundle
	run -3 holdall run --sandbox bundle exit 3
	expect_silent find cache -path '*/v2/files/*' -o -type f -links +1

	# Another bundle that claims this one's id gets neither its tree nor a say in it.
	holdall pack jq -o other
	/usr/bin/python3 "$FIXTURES/forge.py" other claim-id bundle
	refuses 125 'does not match the id' holdall run --sandbox other
}

@test "where namespaces are forbidden it takes Landlock, and with neither it refuses" {
	needs_back_end landlock
	needs_ptrace
	unset HOLDALL_SANDBOX
	pack_probe --sandbox
	./bundle exit 0
	takes_landlock() {
		run -0 env HOLDALL_DEBUG=1 strace -o /dev/null "$@" ./bundle exit 0
		expect_in "$output" 'confined without namespaces'
	}
	# Only the supervisor is traced: under glibc, init's first fork is a clone too.
	takes_landlock -e inject=clone:error=EPERM:when=1
	takes_landlock -f -e inject=mount:error=EACCES
	refuses 125 'cannot create the sandbox' \
		strace -fo /dev/null -e inject=mount:error=EACCES -e inject=landlock_create_ruleset:error=ENOSYS ./bundle exit 0
}

@test "a bundle without a sandbox has no namespace, filter or no_new_privs" {
	pack_probe
	state() {
		"$1" cat /proc/self/uid_map
		"$1" cat /proc/self/status | grep -E '^(NoNewPrivs|Seccomp|CapEff)'
	}
	state ./probe >native
	state ./bundle >bundled
	diff native bundled
}

check_grants() {
	mkdir asked other
	touch asked/file other/file
	pack_attempt --sandbox --allow 'read=${PLACE}/asked' --allow NET
	expect_in "$(holdall inspect bundle)" 'runs in a sandbox'
	expect "$(holdall inspect bundle --json | jq '.sandbox.allow | length')" 2
	export PLACE=$PWD
	./bundle read asked/file
	is_stopped ./bundle read other/file
	./bundle --holdall-allow read=other read other/file
	is_stopped holdall run --sandbox bundle read "$PWD/asked/file"
}

@test "namespaces: a bundle confines itself, shows what it asks for, and can be granted more" {
	needs_back_end namespaces
	check_grants
}

@test "landlock: a bundle confines itself, shows what it asks for, and can be granted more" {
	needs_back_end landlock
	check_grants
}

@test "landlock-4: a bundle confines itself, shows what it asks for, and can be granted more" {
	needs_back_end landlock-4
	check_grants
}

check_extracted_tree() {
	pack_attempt --sandbox
	holdall extract bundle tree
	touch file
	is_stopped tree/run read "$PWD/file"
	tree/run --holdall-allow read=file read "$PWD/file"
}

@test "namespaces: an extracted tree confines itself too" {
	needs_back_end namespaces
	check_extracted_tree
}

@test "landlock: an extracted tree confines itself too" {
	needs_back_end landlock
	check_extracted_tree
}

@test "landlock-4: an extracted tree confines itself too" {
	needs_back_end landlock-4
	check_extracted_tree
}

check_host_library() {
	compile probe probe.c /usr/lib/x86_64-linux-gnu/libX11.so.6
	holdall pack ./probe --host-lib libX11.so.6 --sandbox -o bundle
	./bundle exit 0
	run -127 holdall run --sandbox bundle exit 0
	expect_in "$output" libX11.so.6
	holdall run --sandbox --allow read=/usr/lib --allow read=/lib bundle exit 0
}

@test "namespaces: a host library comes along only for a bundle that is trusted" {
	needs_back_end namespaces
	check_host_library
}

@test "landlock: a host library comes along only for a bundle that is trusted" {
	needs_back_end landlock
	check_host_library
}

@test "landlock-4: a host library comes along only for a bundle that is trusted" {
	needs_back_end landlock-4
	check_host_library
}

check_gpu() {
	mock_driver driver
	cuda_program app
	holdall pack ./app -o bundle
	holdall pack ./app --require-gpu -o requiring
	export LD_LIBRARY_PATH=$PWD/driver
	run -1 holdall run --sandbox bundle dlopen libcuda.so.1 driver_text
	expect_in "$output" libcuda.so.1
	refuses 125 'pass --allow gpu' holdall run --sandbox requiring
	run -0 holdall run --sandbox --allow gpu requiring dlopen libcuda.so.1 driver_text
	expect "$output" 'driver 13000, compiler of driver'
	CUDA_VISIBLE_DEVICES='' refuses 125 no-device holdall run --sandbox --allow gpu requiring
}

@test "namespaces: the GPU's driver is there only if it is allowed" {
	needs_back_end namespaces
	check_gpu
}

@test "landlock: the GPU's driver is there only if it is allowed" {
	needs_back_end landlock
	check_gpu
}

@test "landlock-4: the GPU's driver is there only if it is allowed" {
	needs_back_end landlock-4
	check_gpu
}

check_capabilities() {
	pack_probe --sandbox
	expect "$(./bundle cat /proc/self/status | grep -cE '^Cap(Prm|Eff):.0{16}$')" 2
}

@test "namespaces: it holds no capability, also as root" {
	needs_back_end namespaces
	check_capabilities
}

@test "landlock: it holds no capability, also as root" {
	needs_back_end landlock
	check_capabilities
}

@test "landlock-4: it holds no capability, also as root" {
	needs_back_end landlock-4
	check_capabilities
}

check_group_signal() {
	pack_shell
	holdall pack dash -o unconfined
	signal_group() {
		setsid -w bash -c 'trap "echo reached" USR1; "$0" -c "echo sends; kill -USR1 0"; true' "$1" 2>/dev/null
	}
	expect "$(signal_group ./shell)" sends
	expect "$(signal_group ./unconfined)" $'sends\nreached'
}

@test "namespaces: a signal to its process group stays inside" {
	needs_back_end namespaces
	check_group_signal
}

@test "landlock: a signal to its process group stays inside" {
	needs_back_end landlock
	check_group_signal
}

@test "landlock-4: a signal to its process group stays inside" {
	needs_back_end landlock-4
	check_group_signal
}

check_without_pidfd_getfd() {
	needs_ptrace
	pack_attempt --sandbox
	mkdir folder
	/usr/bin/python3 "$FIXTURES/servers.py" >ports 3>&- &
	wait_for test -s ports
	read -r _ port _ <ports
	./attempt connect "$PWD/folder/stream"
	contained=(strace -fo /dev/null -e inject=pidfd_getfd:error=EPERM ./bundle --holdall-allow read=folder)
	is_stopped "${contained[@]}" connect "$PWD/folder/stream"
	is_stopped "${contained[@]}" --holdall-allow net connect "$PWD/folder/stream"
	"${contained[@]}" --holdall-allow net tcp "$port"
	export WAYLAND_DISPLAY=$PWD/folder/stream
	local display=(--holdall-allow display connect "$WAYLAND_DISPLAY")
	if [[ $HOLDALL_SANDBOX != *-4 ]] && [ "$(landlock_abi)" -ge 9 ]; then
		"${contained[@]}" --holdall-allow net "${display[@]}"
	else
		# The cure comes from the sandboxed process, by way of init.
		refuses 125 '; let the container use pidfd_getfd' "${contained[@]}" --holdall-allow net "${display[@]}"
	fi
	if [[ $HOLDALL_SANDBOX == landlock* ]]; then
		"${contained[@]}" "${display[@]}"
		"${contained[@]}" own-socket mine
	fi
}

@test "namespaces: without pidfd_getfd, a local socket is reached only where that can be checked" {
	needs_back_end namespaces
	check_without_pidfd_getfd
}

@test "namespaces-4: without pidfd_getfd, a local socket is reached only where that can be checked" {
	needs_back_end namespaces-4
	check_without_pidfd_getfd
}

@test "landlock: without pidfd_getfd, a local socket is reached only where that can be checked" {
	needs_back_end landlock
	check_without_pidfd_getfd
}

@test "landlock-4: without pidfd_getfd, a local socket is reached only where that can be checked" {
	needs_back_end landlock-4
	check_without_pidfd_getfd
}
