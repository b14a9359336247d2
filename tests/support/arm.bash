# AArch64 programs on this machine.

needs_arm() {
	needs_real_stub "the sanitized build has no AArch64 runtime"
	needs_namespaces
	unshare -Urm mount -t binfmt_misc none /proc/sys/fs/binfmt_misc 2>/dev/null ||
		skip "this kernel has no binfmt_misc for a user namespace"
}

# on_arm PAGE-SIZE COMMAND...: with a binfmt_misc of its own that hands AArch64 files to qemu.
on_arm() {
	QEMU_PAGESIZE=$1 unshare -Urm sh -ec 'cd /proc/sys/fs; mount -t binfmt_misc none binfmt_misc
		printf %s "$1" >binfmt_misc/register; cd "$OLDPWD"; shift; exec "$@"' - \
		":arm:M:18:\\xb7\\x00::$(command -v qemu-aarch64):P" "${@:2}"
}
