# Promise 2: a bundle is closed, also on a host that is full of libraries.

load support/common

@test "the packed build wins over another at the same path, for each kind of path" {
	for compiler in cc "cc -m32" musl-gcc; do
		export CC=$compiler
		for tags in --disable-new-dtags --enable-new-dtags; do
			library lib/libinner.so inner packed
			library lib/libouter.so outer packed -DNEXT=inner lib/libinner.so "-Wl,$tags,-rpath,$PWD/lib:\$ORIGIN/x:lib"
			caller app outer lib/libouter.so "-Wl,$tags,-rpath,\$ORIGIN/y:$PWD/lib:\$ORIGIN/z"
			holdall pack ./app -o bundle
			library lib/libinner.so inner decoy
			library lib/libouter.so outer decoy
			expect "$(./app)" decoy
			expect "$(./bundle)" "packed packed"
			expect "$(LD_LIBRARY_PATH=$PWD/lib ./bundle)" "packed packed"
		done
	done
}

@test "a plug-in's own library wins over the caller's LD_LIBRARY_PATH" {
	library plugins/own/libinner.so inner packed
	library plugins/libplugin.so plugin plugin -DNEXT=inner plugins/own/libinner.so '-Wl,--enable-new-dtags,-rpath,$ORIGIN/own'
	library decoy/libinner.so inner decoy
	pack_probe --add plugins
	expect "$(LD_LIBRARY_PATH=$PWD/decoy ./bundle dlopen libplugin.so plugin)" "plugin packed"
}

@test "all that is mapped comes from the tree" {
	compile probe probe.c /usr/lib/x86_64-linux-gnu/libz.so.1 /usr/lib/x86_64-linux-gnu/libX11.so.6
	holdall pack ./probe -o bundle
	LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu ./bundle cat /proc/self/maps | grep -o ' /.*' | sort -u >mapped
	grep -q libX11 mapped
	run -1 grep -v "^ $HOLDALL_CACHE/" mapped
}

@test "dlopen does not reach the host's cache, default folders or the program's old RUNPATH" {
	for compiler in cc "cc -m32" musl-gcc; do
		export CC=$compiler
		library lib/libhost.so greet host
		compile probe probe.c "-Wl,--enable-new-dtags,-rpath,$PWD/lib"
		holdall pack ./probe -o bundle
		expect "$(./probe dlopen libhost.so greet)" host
		run -1 ./bundle dlopen libhost.so greet
		expect_in "$output" 'No such file'
	done
	for compiler in cc "cc -m32"; do
		export CC=$compiler
		pack_probe
		expect_in "$(./probe dlopen libresolv.so.2 absent)" 'undefined symbol'
		expect_in "$(./bundle dlopen libresolv.so.2 absent)" 'No such file'
	done
}

@test "musl's loader reads neither the host's path file nor its default folders" {
	needs_namespaces
	CC=musl-gcc library lib/libhost.so greet host
	CC=musl-gcc pack_probe
	echo /host >path
	run -1 in_empty_root --ro-bind lib /lib --ro-bind lib /host --ro-bind path /etc/ld-musl-x86_64.path -- bundle dlopen libhost.so greet
	expect_in "$output" 'No such file'
	run -1 in_empty_root --ro-bind lib /usr/lib -- bundle dlopen libhost.so greet
	expect_in "$output" 'No such file'
}

@test "the host's ld.so.preload and its other libc are ignored" {
	needs_namespaces
	pack_probe
	compile libnoisy.so constructor.c -shared -fPIC
	echo /libnoisy.so >preload
	expect "$(in_empty_root --setenv A 1 --ro-bind libnoisy.so /libnoisy.so --ro-bind preload /etc/ld.so.preload \
		--ro-bind /lib/ld-musl-x86_64.so.1 /lib64/ld-linux-x86-64.so.2 \
		--ro-bind /lib/ld-musl-x86_64.so.1 /lib/x86_64-linux-gnu/libc.so.6 -- bundle)" probe
}

@test "the caller's LD_PRELOAD and LD_LIBRARY_PATH still work, as profilers need" {
	library lib/libgreet.so greet packed
	caller app greet lib/libgreet.so
	holdall pack ./app -L lib -o bundle
	library tools/libhelper.so helper helper
	library tools/libinject.so greet injected -DNEXT=helper tools/libhelper.so -lpthread -l:libdl.so.2
	expect "$(LD_LIBRARY_PATH=$PWD/tools LD_PRELOAD=libinject.so ./bundle)" "injected helper"
}

@test "a preload that needs an unknown symbol version fails as it does natively" {
	needs_real_stub "the preload would be loaded into the dynamic stub too"
	echo 'V9 { global: *; };' >new
	echo 'V1 { global: *; };' >old
	library libgreet.so greet new -Wl,--version-script=new
	library libinject.so inject inject -DNEXT=greet libgreet.so
	library libgreet.so greet old -Wl,--version-script=old
	caller app greet libgreet.so '-Wl,-rpath,$ORIGIN'
	holdall pack ./app -o bundle
	run -1 env "LD_PRELOAD=$PWD/libinject.so" ./bundle
	expect_in "$output" "version \`V9' not found"
}

@test "--host-lib takes one library and its needs from the host, and nothing beside it" {
	compile probe probe.c /usr/lib/x86_64-linux-gnu/libX11.so.6
	holdall pack ./probe -o bundle --host-lib libX11.so.6
	expect "$(holdall inspect bundle --json | jq -c .host_libraries)" '["libX11.so.6"]'
	expect_not_in "$(files_of bundle)" libX
	run -0 ./bundle exec /proc/self/exe cat /proc/self/maps
	expect_in "$output" ' /usr/lib/x86_64-linux-gnu/libX11.so.6'
	expect_in "$output" ' /usr/lib/x86_64-linux-gnu/libxcb.so.1'
	expect_not_in "$output" ' /usr/lib/x86_64-linux-gnu/libc.so.6'
	run -1 ./bundle dlopen libz.so.1 zlibVersion
	expect_in "$output" 'No such file'
}

@test "--host-lib follows the host: absent when packing, in LD_LIBRARY_PATH, moved, gone" {
	library one/libsite.so.1 greet one
	library two/libsite.so.1 greet two
	caller app greet one/libsite.so.1
	holdall pack ./app -o bundle --host-lib libsite.so.1
	refuses 125 'libsite.so.1 must come from this host' ./bundle
	expect "$(LD_LIBRARY_PATH=$PWD/one ./bundle)" one
	needs_namespaces
	on_host=(--bind "$PWD/cache" /cache --setenv HOLDALL_CACHE /cache)
	expect "$(in_empty_root "${on_host[@]}" --ro-bind one /usr/lib64 -- bundle)" one
	expect "$(in_empty_root "${on_host[@]}" --ro-bind two /usr/local/lib -- bundle)" two
	refuses 125 libsite.so.1 in_empty_root "${on_host[@]}" -- bundle
}

@test "--host-lib refuses a part of glibc, and --exclude a library that is needed" {
	refuses 2 'work only together' holdall pack jq --host-lib libm.so.6
	refuses 1 "is left out by --exclude 'libonig*'" holdall pack jq --exclude 'libonig*'
}
