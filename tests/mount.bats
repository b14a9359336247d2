# --paths mount. A static program stands for all code that the redirect library cannot serve.

load support/common

# Packs ./bundle with ./opt/data, and takes the original away.
pack_static() {
	needs_namespaces
	mkdir -p opt/data
	echo packed >opt/data/file
	compile probe probe.c -static
	holdall pack ./probe --add opt/data --paths mount -o bundle "$@"
	rm -r opt
}

# shell COMMAND: the host's shell, in the bundle's namespace.
shell() {
	./bundle exec /bin/sh -c "$1"
}

@test "a packed path appears for root, for a user and in an empty root, and the host stays as it is" {
	pack_static
	expect "$(./bundle cat "$PWD/opt/data/file")" packed
	mkdir -m 777 shared
	expect "$(HOLDALL_CACHE=$PWD/shared/cache as_user ./bundle cat "$PWD/opt/data/file")" packed
	expect "$(in_empty_root --as-nobody bundle cat "$PWD/opt/data/file")" packed
	[ ! -e opt ]
}

@test "it is the same process, with the caller's folder, umask and descriptors" {
	pack_static
	./bundle pid >printed &
	wait $!
	expect "$(cat printed)" $!
	report() {
		"$1" state | grep '^folder\|^Umask\|^descriptor\|^Sig[B]\|^has children'
	}
	expect "$(report ./bundle)" "$(report ./probe)"
}

@test "the packed folder covers the host's, and cannot be written" {
	pack_static
	mkdir -p opt/data
	echo host | tee opt/data/file >opt/data/other
	expect "$(shell "cd $PWD/opt/data && ls && cat file")" $'file\npacked'
	run ! shell "echo new >$PWD/opt/data/file"
	expect_in "$output" 'Read-only file system'
	expect "$(cat opt/data/file)" host
}

@test "beside a new mount point the host's files are there, and a write lasts or fails" {
	pack_static
	mkdir folder
	echo old >file
	ln -s file link
	shell "echo new >>$PWD/link && echo made >relative && cd $PWD/folder && echo inner >a && mv a $PWD/folder/b"
	expect "$(cat file relative folder/b | xargs)" 'old new made inner'
	run ! shell "echo lost >$PWD/beside"
	expect_in "$output" 'Read-only file system'
}

@test "paths appear in the root folder and among the system's many files" {
	mkdir top many
	echo top >top/file
	echo many >many/file
	pack_static --add top --map top=/holdall-test/top --add many --map many=/usr/bin/holdall-test
	mkdir -m 777 shared
	export HOLDALL_CACHE=$PWD/shared/cache
	expect "$(as_user ./bundle exec /bin/sh -c 'cat /holdall-test/top/file /usr/bin/holdall-test/file; pwd -P' | xargs)" "top many $PWD"
	[ ! -e /holdall-test ]
}

@test "a link on the host is replaced, and what it leads to is not" {
	echo packed >tool
	pack_static --add tool
	echo host >multi-call
	ln -sf multi-call tool
	expect "$(shell "cat $PWD/tool $PWD/multi-call" | xargs)" 'packed host'
}

@test "a link that leaves a packed folder still leads to its packed file" {
	mkdir view
	ln -s ../probe view/link
	pack_static --add view
	rm -r view probe
	expect "$(./bundle exec "$PWD/view/link")" probe
}

@test "a static program's --writable path lasts" {
	export XDG_DATA_HOME=$PWD/data
	pack_static --writable opt/data
	shell "echo saved >>$PWD/opt/data/file"
	expect "$(./bundle cat "$PWD/opt/data/file" | xargs)" 'packed saved'
}

@test "the host's libraries are still found under a new root" {
	needs_namespaces
	library host/libsite.so.1 greet site
	mkdir top
	pack_probe --host-lib libsite.so.1 --add top --map top=/holdall-test --paths mount
	expect "$(in_empty_root --ro-bind host /usr/lib64 -- bundle dlopen libsite.so.1 greet)" site
}

@test "where namespaces are forbidden, it says so" {
	pack_static
	refuses 125 '--paths mount, which this host forbids' \
		in_empty_root --as-nobody --unshare-user --disable-userns -- bundle
	refuses 1 '--paths mount' holdall pack ./probe --paths mount --sandbox
}

@test "a cache inside a packed folder is refused" {
	pack_static
	mkdir -p opt/data
	HOLDALL_CACHE=$PWD/opt/data/cache refuses 125 'set HOLDALL_CACHE' ./bundle
}

@test "pack names the option for a static program with added data, unless that is settled" {
	compile probe probe.c -static
	mkdir data
	run -0 holdall pack ./probe --add data
	expect_in "$output" "probe is a static program, and will not find the packed $PWD/data"
	expect_in "$output" '--paths mount'
	for settled in --paths=library '--arg=${ROOT}/data'; do
		expect_silent holdall pack ./probe --add data "$settled"
	done
	expect_silent holdall pack ./probe
}

@test "pack names it for a plug-in that holds a packed path and is bound deeply" {
	mkdir data
	library libplugin.so look "$PWD/data/file"
	for level in -O0 -O2; do
		compile deep deep_opener.c $level '-DFLAGS=RTLD_NOW|RTLD_DEEPBIND'
		expect_in "$(holdall pack ./deep --add data --add ./libplugin.so 2>&1)" \
			'libplugin.so may be loaded with RTLD_DEEPBIND'
	done
	compile usual deep_opener.c -DFLAGS=RTLD_NOW
	expect_silent holdall pack ./usual --add data --add ./libplugin.so
	library libplugin.so look nothing
	expect_silent holdall pack ./deep --add data --add ./libplugin.so
}
