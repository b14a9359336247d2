# The guest is what $SETTING says, so that no other test passes or is skipped for a wrong reason.

load ../support/common
load ../support/sandbox

@test "an ordinary user, with Yama at 1 and only a loopback" {
	[ "$(id -u)" != 0 ]
	expect_in "$(cat /proc/self/status)" $'CapEff:\t0000000000000000'
	expect "$(cat /proc/sys/kernel/yama/ptrace_scope)" 1
	expect "$(ls /sys/class/net)" lo
}

@test "user namespaces are as the setting says" {
	if [ "${SETTING:?}" = no-userns ]; then
		run -1 unshare -U true
	else
		unshare -Urpfm --mount-proc true
	fi
}

@test "Landlock is there if the kernel is new enough" {
	echo "# Linux $(uname -r), Landlock ABI $(landlock_abi)" >&3
	if dpkg --compare-versions "$(uname -r)" ge 5.13; then
		[ "$(landlock_abi)" -ge 1 ]
	else
		expect "$(landlock_abi)" 0
	fi
}

@test "holdall finds a back end by itself, or refuses where there is none" {
	pack_attempt --level fast
	touch granted secret
	local sandboxed=(holdall run --sandbox --allow read=granted bundle read)
	if [ "${SETTING:?}" = no-userns ] && [ "$(landlock_abi)" = 0 ]; then
		refuses 125 Landlock "${sandboxed[@]}" "$PWD/granted"
	else
		"${sandboxed[@]}" "$PWD/granted"
		is_stopped "${sandboxed[@]}" "$PWD/secret"
	fi
}
