# The cache: where it lies, who may trust it, and what happens to it under stress.

load support/common
load support/cache

start_64() {
	local pids=()
	for i in {1..64}; do
		HOLDALL_DEBUG=1 "$@" ./bundle exit 7 2>"log.$i" &
		pids+=($!)
	done
	expect_one_tree_from "${pids[@]}"
}

# injecting SYSCALL:WHAT COMMAND...
injecting() {
	strace -f -o /dev/null -e "trace=${1%%:*}" -e "inject=$1" "${@:2}"
}

@test "64 first starts at once all succeed, and one unpacks" {
	seq 5000000 >data
	pack_probe --add data
	start_64 env
	expect "$(cat log.* | grep -c 'unpacking into')" 1
}

@test "64 first starts succeed where locks do not work" {
	needs_ptrace
	pack_probe
	start_64 injecting flock:error=ENOLCK
}

@test "starts that are killed halfway leave nothing trusted, and the next one tidies up" {
	needs_ptrace
	seq 3000000 >data
	pack_probe --add data
	for point in mkdirat:when={1,3} pwrite64:when={1,2,3} symlinkat:when={1,2} fchmod:when={1,3} rename:when=1; do
		run -137 injecting "${point%%:*}:signal=KILL:${point#*:}" ./bundle
		expect_silent ls cache/v2/trees
	done
	expect "$(find cache/v2/work -mindepth 1 -maxdepth 1 -type d | wc -l)" 1
	expect "$(./bundle)" probe
	cmp data "$(tree_of ./bundle)$PWD/data"
	expect_silent ls cache/v2/work
}

@test "a repeat start reads neither payload nor manifest, and writes nothing" {
	needs_ptrace
	seq 3000000 >data
	pack_probe --add data
	./bundle
	strace -y -o trace ./bundle
	[ "$(awk '/^p?read.*\/bundle>/ { total += $NF } END { print total }' trace)" -lt 2048 ]
	expect "$(grep -cE 'O_WRONLY|O_RDWR|^(mkdir|rename|symlink|utime)' trace)" 0
}

@test "the places in their order: HOLDALL_CACHE, XDG_CACHE_HOME, HOME, TMPDIR" {
	pack_probe
	mkdir home tmp
	export HOME=$PWD/home TMPDIR=$PWD/tmp
	expect_in "$(XDG_CACHE_HOME=$PWD/xdg HOLDALL_CACHE=relative ./bundle exe)" "$PWD/relative/v2/"
	unset HOLDALL_CACHE
	expect_in "$(XDG_CACHE_HOME=$PWD/xdg ./bundle exe)" "$PWD/xdg/holdall/v2/"
	expect_in "$(XDG_CACHE_HOME=relative ./bundle exe)" "$PWD/home/.cache/holdall/v2/"
	expect_in "$(env -u HOME ./bundle exe)" "$PWD/tmp/holdall-$(id -u)/v2/"
	expect_in "$(HOME=$PWD/missing ./bundle exe)" "$PWD/tmp/"
	[ ! -e missing ]
	mkdir 'my home'
	expect_in "$(HOME="$PWD/my home" ./bundle exe)" "$PWD/tmp/"
	expect_silent ls -A 'my home'
	mode=700
	[ "$(id -u)" != 0 ] || mode=711
	expect "$(stat -c %a home/.cache/holdall tmp/holdall-* | xargs)" "$mode $mode"
}

@test "users with a read-only home or none share one TMPDIR and not a cache" {
	needs_root
	pack_probe
	mkdir -m 1777 tmp
	mkdir -m 555 home
	expect_in "$(as_user env -i "HOME=$PWD/home" "TMPDIR=$PWD/tmp" ./bundle exe)" "$PWD/tmp/holdall-65534/"
	expect_in "$(env -i "TMPDIR=$PWD/tmp" ./bundle exe)" "$PWD/tmp/holdall-0/"
}

@test "a planted link or another user's folder in a temporary folder is passed over" {
	needs_namespaces
	needs_root
	pack_probe
	mkdir -m 1777 tmp
	mkdir target
	ln -s /target tmp/holdall-0
	expect_in "$(in_empty_root --bind tmp /t --bind target /target --setenv TMPDIR /t -- bundle exe)" /tmp/holdall-0/
	rm tmp/holdall-0
	as_user mkdir tmp/holdall-0
	expect_in "$(in_empty_root --bind tmp /t --setenv TMPDIR /t -- bundle exe)" /tmp/holdall-0/
	expect_silent find target tmp/holdall-0 -mindepth 1
}

@test "root with another user's HOME leaves that home alone" {
	needs_root
	pack_probe
	mkdir home tmp
	chown 65534 home
	expect_in "$(env -i "HOME=$PWD/home" "TMPDIR=$PWD/tmp" ./bundle exe)" "$PWD/tmp/"
	expect_silent ls -A home
}

@test "a HOLDALL_CACHE that is unfit is refused, with the reason" {
	pack_probe
	for name in 'a b' a:b 'a;b' 'a$LIB' $'a\nb'; do
		refuses 125 'the loader would misread' env "HOLDALL_CACHE=$PWD/$name" ./bundle
	done
	refuses 125 'not a directory' env HOLDALL_CACHE=probe ./bundle
	mkdir -m 777 open
	refuses 125 'it is writable by every user' env HOLDALL_CACHE=open ./bundle
	refuses 125 'belongs to another user' as_user env HOLDALL_CACHE=/usr ./bundle
}

@test "a noexec or full place is skipped, and if none is left each reason is given" {
	needs_namespaces
	pack_probe
	mkdir noexec tiny good
	with_bad_places() {
		unshare -Urm sh -ec 'mount -t tmpfs -o noexec,mode=711 x noexec; mount -t tmpfs -o size=1m,mode=711 x tiny; exec "$@"' - "$@"
	}
	expect_in "$(with_bad_places env -i "XDG_CACHE_HOME=$PWD/noexec" "HOME=$PWD/tiny" "TMPDIR=$PWD/good" ./bundle exe)" "$PWD/good/"
	refuses 125 'mounted noexec' with_bad_places env HOLDALL_CACHE=noexec ./bundle
	refuses 125 'not enough space' with_bad_places env HOLDALL_CACHE=tiny ./bundle
	refuses 125 'Read-only file system' with_bad_places env HOLDALL_CACHE=tiny \
		sh -ec 'mkdir -p tiny/v2/trees tiny/v2/work; mount -o remount,ro,bind tiny; exec ./bundle'
	refuses 125 '/tmp/holdall-' in_empty_root --remount-ro /tmp --remount-ro /dev -- bundle
	expect_in "$stderr" 'Read-only file system'
}

@test "a write that fails leaves nothing behind" {
	pack_probe
	refuses 125 'File too large' bash -c 'ulimit -f 1000; exec ./bundle'
	expect_silent find cache -type f
}

@test "a tree that lost or truncated a library is unpacked again" {
	holdall pack jq -o bundle
	./bundle -n 1
	lib=$(tree_of ./bundle)/usr/lib/x86_64-linux-gnu
	lose "$lib/libonig.so.5"
	expect "$(./bundle -n 6*7)" 42
	chmod u+w "$lib/libc.so.6"
	truncate -s 1000 "$lib/libc.so.6"
	expect "$(./bundle -n 6*7)" 42
}

@test "cached files and folders are read-only and fresh, under any umask" {
	pack_probe
	touch -d '1 minute ago' before
	(umask 777 && ./bundle)
	expect_silent find "$(tree_of ./bundle)" ! -type l ! -name lock ! -name state \( -perm /222 -o ! -newer before \)
}

@test "a moved or copied cache is not run from its old place" {
	pack_probe
	./bundle
	cp -a cache copy
	run -0 env HOLDALL_CACHE=copy ./bundle cat /proc/self/maps
	expect_in "$output" "$PWD/copy/"
	expect_not_in "$output" "$PWD/cache/"
	mv cache moved
	expect "$(HOLDALL_CACHE=moved ./bundle)" probe
}

@test "bundles share a large file, unless the shared copy has changed" {
	seq 2000000 >data
	pack_probe --add data
	holdall pack jq --add data -o second
	holdall pack sqlite3 --add data -o third
	./bundle
	./second -n 1
	[ "$(tree_of ./bundle)$PWD/data" -ef "$(tree_of ./second)$PWD/data" ]
	chmod u+w "$(tree_of ./bundle)$PWD/data"
	flip_bit "$(tree_of ./bundle)$PWD/data" 9000000
	./third -version
	cmp data "$(tree_of ./third)$PWD/data"
}

@test "gc removes old trees and leftovers; clear removes all" {
	needs_shared_locks
	pack_probe
	holdall pack jq -o old
	expect "$(holdall cache list)" "the cache is empty"
	./bundle
	./old -n 1
	touch -d '40 days ago' "$(tree_of ./old)/.holdall/lock"
	mkdir cache/v2/work/dead.otherhost.1 cache/v2/work/busy.otherhost.1
	touch -d '2 days ago' cache/v2/work/dead.*
	expect "$(holdall cache list | awk 'NR > 1 { print $1 }' | xargs)" "jq probe"
	expect_in "$(holdall cache gc)" 'unpacked bundles removed: 1 '
	expect "$(holdall cache list | awk 'NR > 1 { print $1 }')" probe
	expect "$(ls cache/v2/work)" busy.otherhost.1
	holdall cache clear
	expect_silent find cache ! -type d
}

@test "a start counts as a use" {
	pack_probe
	./bundle
	touch -d '40 days ago' "$(tree_of ./bundle)/.holdall/lock"
	./bundle
	expect_in "$(holdall cache gc)" 'unpacked bundles removed: 0 '
}

@test "a tree in use survives gc, clear and --holdall-clean, also a static program's" {
	for compiler in cc "musl-gcc -static"; do
		export CC=$compiler
		pack_probe
		./bundle wait ready &
		wait_for test -e ready
		tree=$(tree_of ./bundle)
		touch -d '40 days ago' "$tree/.holdall/lock"
		expect_in "$(holdall cache list)" 'in use'
		expect_in "$(holdall cache gc)" 'in use: 1'
		holdall cache clear
		refuses 125 'is in use' ./bundle --holdall-clean
		[ -x "$tree$PWD/probe" ]
		kill $!
		expect_exit 143 $!
		rm ready
		./bundle --holdall-clean
		[ ! -e "$tree" ]
	done
}

@test "a tree in use survives a gc that cannot see its processes" {
	needs_namespaces
	pack_probe
	./bundle wait ready &
	wait_for test -e ready
	expect_in "$(bwrap --dev-bind / / --unshare-pid --proc /proc "$HOLDALL" cache clear)" 'in use: 1'
}

@test "starts succeed while the cache is cleared again and again" {
	pack_probe
	while [ ! -e stop ]; do holdall cache clear >/dev/null || touch failed; done &
	for _ in {1..40}; do
		expect "$(./bundle)" probe
	done
	touch stop
	wait
	[ ! -e failed ]
}
