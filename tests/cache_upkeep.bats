# A tree in use stays, and the cache keeps working: on overlays, full disks and beside old stubs.

load support/common
load support/cache

@test "a repair leaves a running program its working folder and its own path" {
	mkdir data
	echo kept | tee data/kept >data/spare
	holdall pack dash --add data -o bundle
	./bundle -c true
	folder=$(tree_of ./bundle)$PWD/data
	mkfifo go
	./bundle -c 'cd "$1"; read -r _ <"$0/go"; cat kept spare; test -x "$(readlink /proc/$$/exe)"' "$PWD" "$folder" >seen 3>&- &
	exec 5>go
	lose "$folder/spare"
	next_day ./bundle
	./bundle -c true
	echo >&5
	exec 5>&-
	expect_exit 0 $!
	expect "$(xargs <seen)" 'kept kept'
}

@test "a tree that lost its lock, state or hosts folder gets them back" {
	pack_probe
	./bundle
	tree=$(tree_of ./bundle)
	for part in .holdall/{lock,state,hosts} "../../hosts/${tree##*/}" .holdall; do
		next_day ./bundle
		lose "$tree/$part"
		chmod u+w cache/v2/hosts
		expect "$(./bundle)" probe
		[ -s "$tree/.holdall/lock" ]
		[ -s "$tree/.holdall/state" ]
		touch "$tree/.holdall/hosts/file"
	done
}

@test "on an overlay, a running program's tree survives a clear from another PID namespace" {
	steps() {
		mount -t tmpfs disk disk
		mount_overlay only
		export HOLDALL_CACHE=merged/cache
		./bundle wait ready 3>&- &
		trap 'kill $! 2>/dev/null || true' EXIT
		wait_for test -e ready
		expect_in "$(unshare -pf --mount-proc "$HOLDALL" cache clear)" 'in use: 1'
		kill $!
		wait
		rm ready
		expect_in "$(unshare -pf --mount-proc "$HOLDALL" cache clear)" 'unpacked bundles removed: 1 '
	}
	mkdir disk
	for compiler in cc "musl-gcc -static"; do
		CC=$compiler pack_probe
		with_mounts steps
	done
}

@test "a cache in an image's lower layer is not compared, and can be repaired and cleared" {
	steps() {
		mount -t tmpfs disk disk
		mkdir disk/lower
		export HOLDALL_CACHE=merged/cache
		mount --bind disk/lower merged
		./bundle exit 0
		mount_overlay one
		for _ in 1 2; do
			expect "$(in_new_boot env HOLDALL_DEBUG=1 ./bundle 2>&1 | cut -d' ' -f1-2 | xargs)" 'holdall: found holdall: starting probe'
		done
		lose "$(tree_of ./bundle)$PWD/probe"
		expect "$(./bundle)" probe
		mount_overlay two
		expect_in "$(holdall cache clear)" 'unpacked bundles removed: 1 '
		expect_silent find merged ! -type d
		expect "$(./bundle)" probe
	}
	mkdir disk merged
	pack_probe
	with_mounts steps
}

@test "a read-only cache is not checked at every start, whatever the boot and the files' times" {
	needs_namespaces
	pack_probe
	./bundle exit 0
	find cache -exec touch -h -d 2001-02-03 {} +
	run -0 in_new_boot --ro-bind "$PWD/cache" "$PWD/cache" env HOLDALL_DEBUG=1 ./bundle exit 0
	expect_in "$output" 'found the tree'
}

@test "clear names a read-only place, and still clears the others" {
	needs_namespaces
	pack_probe
	mkdir home tmp
	unset HOLDALL_CACHE
	env -i "HOME=$PWD/home" ./bundle exit 0
	env -i "TMPDIR=$PWD/tmp" ./bundle exit 0
	refuses 1 'Read-only file system' in_empty_root --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 \
		--ro-bind home /home --bind tmp /t --setenv HOME /home --setenv TMPDIR /t -- "$HOLDALL" cache clear
	expect_silent ls tmp/holdall-*/v2/trees
}

@test "after a reboot one of many starts compares the tree, and syncs no file but its own" {
	needs_namespaces
	needs_ptrace
	seq 3000000 >data
	pack_probe --add data
	./bundle exit 0
	in_new_boot strace -fy -o calls -e trace=sync,syncfs,fsync,fdatasync \
		bash -c 'for i in {1..16}; do HOLDALL_DEBUG=1 ./bundle >"out.$i" 2>"log.$i" & done; wait'
	expect "$(cat out.* | grep -cx probe) $(cat log.* | grep -c 'checking the content')" '16 1'
	grep -q 'fdatasync(.*/data>' calls
	expect "$(grep 'sync.*(' calls | grep -vc "fdatasync(.*<$(tree_of ./bundle)/")" 0
}

@test "a full disk evicts the least recently used trees that are idle, and none in vain" {
	steps() {
		mount -t tmpfs -o size=30m disk disk
		export HOLDALL_CACHE=disk/cache
		cached() { for name in busy old recent new huge; do tree_of "./$name" | grep -c ^/ || true; done | xargs; }
		./busy wait ready 3>&- &
		trap 'kill $!' EXIT
		wait_for test -e ready
		./old exit 0
		./recent exit 0
		touch -d '3 days ago' "$(tree_of ./busy)/.holdall/lock"
		touch -d '2 days ago' "$(tree_of ./old)/.holdall/lock"
		expect_in "$(./huge 2>&1)" 'not enough space'
		expect "$(cached)" '1 1 1 0 0'
		./new exit 0
		expect "$(cached)" '1 0 1 1 0'
	}
	mkdir disk
	for pair in busy:7 old:7 recent:7 new:7 huge:26; do
		head -c "${pair#*:}M" /dev/urandom >data
		pack_probe --add data --level fast
		mv bundle "${pair%:*}"
	done
	with_mounts steps
}

@test "a disk that is out of inodes evicts too, also an earlier stub's trees" {
	steps() {
		mount -t tmpfs -o nr_inodes=200 disk disk
		export HOLDALL_CACHE=disk/cache
		./old >/dev/null
		mkdir disk/cache/v1/trees/filler
		touch disk/cache/v1/trees/filler/{1..200} 2>/dev/null || true
		expect "$(./bundle)" probe
	}
	mkdir disk
	install "$REPOSITORY/tests/formats/1.holdall" old
	pack_probe
	with_mounts steps
}

@test "an earlier stub keeps its own layout, and holdall cache manages both" {
	needs_shared_locks
	install "$REPOSITORY/tests/formats/1.holdall" old
	pack_probe
	for _ in 1 2; do
		expected=$(./old)
		expect "$(./bundle)" probe
		expect "$(holdall run ./old)" "$expected"
	done
	expect "$(holdall cache list | grep -o '/v[12]/trees/' | sort | xargs)" '/v1/trees/ /v2/trees/ /v2/trees/'
	expect_in "$(holdall cache clear)" 'unpacked bundles removed: 3 '
	expect_silent find cache ! -type d
	./old
	touch -d '40 days ago' cache/v1/trees/*/.holdall/lock
	./bundle
	expect_silent ls cache/v1/trees
}

@test "systemd-tmpfiles takes nothing from a running program's tree, also on a strictatime mount" {
	steps() {
		mount -t tmpfs -o "$OPTIONS" disk tmp
		touch tmp/litter
		env -i "TMPDIR=$PWD/tmp" ./bundle wait ready 3>&- &
		trap 'kill $!' EXIT
		wait_for test -e ready
		expect "$(find /proc/$!/fd -lname "$PWD/tmp/*" | wc -l)" "$INHERITED"
		expect "$(env -i "TMPDIR=$PWD/tmp" ./bundle --holdall-info | grep -c 'inherits a file descriptor')" "$INHERITED"
		find tmp/holdall-0/v2/{trees,hosts} -mindepth 1 >before
		sleep 1.5
		systemd-tmpfiles --clean "$PWD/clean.conf"
		[ ! -e tmp/litter ]
		find tmp/holdall-0/v2/{trees,hosts} -mindepth 1 | diff before -
		rm ready
	}
	mkdir tmp data
	echo 42 >data/file
	ln -s file data/link
	echo "d $PWD/tmp 1777 - - 1s" >clean.conf
	pack_probe --add data
	OPTIONS=relatime INHERITED=0 with_mounts steps
	OPTIONS=strictatime INHERITED=1 with_mounts steps
}
