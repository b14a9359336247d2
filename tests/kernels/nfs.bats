# Two nodes that share a cache over NFS, with the server's locks or with local ones.

load ../support/common
load ../support/cache

# Runs a command where /shared is the second mount of the export.
on_other_node() {
	bwrap --dev-bind / / --bind /shared-elsewhere /shared --chdir "$PWD" --unshare-pid --proc /proc \
		--unshare-uts --hostname other "$@"
}

@test "the tests run on NFS, and a lock reaches the other node as the setting says" {
	expect "$(stat -f -c %T .)" nfs
	exec 5>lock
	flock 5
	if [ "${SETTING:?}" = nfs-local-locks ]; then
		on_other_node flock --nonblock lock true 5>&-
	else
		run -1 on_other_node flock --nonblock lock true 5>&-
	fi
	exec 5>&-
}

@test "first starts on two nodes at once all succeed, and leave one tree" {
	seq 2000000 >data
	pack_probe --add data --level fast
	local pids=()
	for i in {1..4}; do
		HOLDALL_DEBUG=1 ./bundle exit 7 2>"log.here$i" &
		pids+=($!)
		HOLDALL_DEBUG=1 on_other_node ./bundle exit 7 2>"log.there$i" &
		pids+=($!)
	done
	expect_one_tree_from "${pids[@]}"
	cmp data "$(tree_of ./bundle)$PWD/data"
	if [ "${SETTING:?}" = nfs ]; then
		expect "$(cat log.* | grep -c 'unpacking into')" 1
	fi
}

@test "a program that runs on one node keeps its files when the other clears the cache" {
	pack_probe
	./bundle wait ready &
	wait_for test -e ready
	run -0 on_other_node "$HOLDALL" cache clear
	expect_in "$output" 'in use: 1'
	[ "${SETTING:?}" = nfs ] || expect_in "$output" 'locks do not reach other hosts'
	refuses 125 'in use' on_other_node ./bundle --holdall-clean
	on_other_node cmp -n 4 probe "$(tree_of ./bundle)$PWD/probe"
}

@test "a bundle that one node removed from the cache still starts on the other" {
	pack_probe
	./bundle
	on_other_node ./bundle
	touch -d '2 days ago' "$(tree_of ./bundle)/.holdall/lock"
	expect_in "$(holdall cache clear)" 'removed: 1'
	expect "$(on_other_node ./bundle)" probe
	expect "$(./bundle)" probe
}

@test "pack, extract, patch and a --writable file work on NFS" {
	echo first >data
	pack_probe --add data --writable data
	cp bundle old
	echo second >data
	holdall pack ./probe --add data --writable data -o bundle
	holdall diff old bundle -o patch
	on_other_node ./old --holdall-patch patch new
	cmp new bundle
	holdall extract bundle tree
	expect "$(cat "tree$PWD/data")" second
	rm data
	expect "$(XDG_DATA_HOME=$PWD/share ./bundle cat "$PWD/data")" second
}
