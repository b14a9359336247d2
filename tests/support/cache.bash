# Changing a cached tree from outside, and caches on other file systems.

needs_shared_locks() {
	[ "${SETTING:-}" != nfs-local-locks ] || skip "with local locks, clear keeps what was used today"
}

# data_of BUNDLE: where its tree has ./data.
data_of() {
	echo "$(tree_of "./$1")$PWD/data"
}

# lose PATH: as a cleaner would, whatever the folder's mode.
lose() {
	chmod u+w "${1%/*}"
	[ ! -d "$1" ] || chmod -R u+w "$1"
	rm -rf "$1"
	chmod u-w "${1%/*}"
}

# expect_one_tree_from PID...: each of these first starts exits with 7, and together they leave one
# tree and no unfinished one. Their output is in ./log.*.
expect_one_tree_from() {
	local pid
	for pid; do
		expect_exit 7 "$pid" || { cat log.* && false; }
	done
	expect "$(find cache/v2/trees cache/v2/work -mindepth 1 -maxdepth 1 -type d | wc -l)" 1
}

# Makes the next start do the daily check.
next_day() {
	touch -m -d '25 hours ago' "$(tree_of "$1")/.holdall/state"
}

# in_new_boot COMMAND...: as if the machine had booted again.
in_new_boot() {
	cat /proc/sys/kernel/random/uuid >boot
	bwrap --dev-bind / / --ro-bind boot /proc/sys/kernel/random/boot_id "$@"
}

# with_mounts FUNCTION: runs it where it may mount, as root of a user namespace.
with_mounts() {
	needs_namespaces
	local helpers=(expect expect_in expect_silent holdall tree_of wait_for lose in_new_boot mount_overlay)
	HOLDALL=$HOLDALL unshare -Urm bash -ec "$(declare -f "${helpers[@]}" "$1"); $1"
}

# mount_overlay NAME: shows disk/lower at ./merged, under a new upper layer. ./disk is a tmpfs.
mount_overlay() {
	mkdir -p disk/lower merged "disk/upper-$1" "disk/work-$1"
	mount -t overlay overlay -o "lowerdir=disk/lower,upperdir=disk/upper-$1,workdir=disk/work-$1,userxattr" merged
}
