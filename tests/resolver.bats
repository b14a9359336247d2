# pack finds each library where the program's own loader finds it.

load support/common

# The bundle prints what the native program prints, with the originals out of reach.
agrees_with_loader() {
	expect "$(src/app)" "$1"
	holdall pack src/app -o bundle "${@:2}"
	mv src gone
	expect "$(env -u LD_LIBRARY_PATH ./bundle)" "$1"
}

# app needs libouter, which needs libinner; only app says where they are.
chain_with() {
	library src/lib/libinner.so inner inner
	library src/lib/libouter.so outer outer -DNEXT=inner src/lib/libinner.so
	caller src/app outer src/lib/libouter.so "-Wl,$1,-rpath,\$ORIGIN/lib"
}

# Two builds of libgreet.so, in src/a and src/b.
two_builds() {
	library src/a/libgreet.so greet a
	library src/b/libgreet.so greet b
	caller src/app greet src/a/libgreet.so "$@"
}

@test "an RPATH is inherited" {
	chain_with --disable-new-dtags
	agrees_with_loader "outer inner"
}

@test "a RUNPATH is not, and the error says who needs what and where it was sought" {
	chain_with --enable-new-dtags
	run -127 src/app
	refuses 1 "libinner.so (required by $PWD/src/lib/libouter.so): not found in /etc/ld.so.cache, /lib/" \
		holdall pack src/app -o bundle
	expect_in "$stderr" '-L'
	[ ! -e bundle ]
}

@test "musl inherits a RUNPATH" {
	CC=musl-gcc chain_with --enable-new-dtags
	agrees_with_loader "outer inner"
}

@test "a library's own RUNPATH turns off the RPATH that it would inherit" {
	library src/lib/libinner.so inner inherited
	library src/own/libinner.so inner own
	library src/lib/libouter.so outer outer -DNEXT=inner src/lib/libinner.so '-Wl,--enable-new-dtags,-rpath,$ORIGIN/../own'
	caller src/app outer src/lib/libouter.so '-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib'
	agrees_with_loader "outer own"
}

@test "an RPATH comes before LD_LIBRARY_PATH" {
	two_builds '-Wl,--disable-new-dtags,-rpath,${ORIGIN}/a'
	LD_LIBRARY_PATH=$PWD/src/b agrees_with_loader a
}

@test "LD_LIBRARY_PATH comes before a RUNPATH" {
	two_builds '-Wl,--enable-new-dtags,-rpath,$ORIGIN/a'
	LD_LIBRARY_PATH="/nowhere;src/b" agrees_with_loader b
}

@test "under musl LD_LIBRARY_PATH comes before an RPATH" {
	CC=musl-gcc two_builds '-Wl,--disable-new-dtags,-rpath,$ORIGIN/a'
	LD_LIBRARY_PATH=$PWD/src/b agrees_with_loader b
}

@test "-L comes before everything, also when the other build is packed too" {
	two_builds '-Wl,--disable-new-dtags,-rpath,$ORIGIN/a'
	holdall pack src/app -o bundle -L src/b
	expect "$(./bundle)" b
	holdall pack src/app -o bundle -L src/b --add src
	expect "$(./bundle)" b
}

@test "a library of the other class is passed over, and named if there is no other" {
	CC="cc -m32" two_builds '-Wl,-rpath,$ORIGIN/a:$ORIGIN/b'
	library src/a/libgreet.so greet 64-bit
	agrees_with_loader b
	rm gone/b/libgreet.so
	refuses 1 'gone/a/libgreet.so is for x86-64' holdall pack gone/app
}

@test "a candidate that is not ELF ends the search" {
	two_builds '-Wl,-rpath,$ORIGIN/a:$ORIGIN/b'
	seq 1000 >src/a/libgreet.so
	run -127 src/app
	refuses 1 'src/a/libgreet.so, but it is not an ELF file' holdall pack src/app
}

@test "chains of links, absolute ones too, and \$ORIGIN of a program that is reached by a link" {
	library src/real/libgreet.so greet linked
	caller src/deep/bin/app greet src/real/libgreet.so '-Wl,-rpath,$ORIGIN/../lib'
	mkdir src/folder
	ln -s "$PWD/src/folder" src/deep/lib
	ln -s "$PWD/src/step" src/folder/libgreet.so
	ln -s folder/../real/libgreet.so src/step
	ln -s deep/bin/app src/app
	agrees_with_loader linked
}

@test "DT_NEEDED with an absolute path and symbol versions, a relative path, and \$ORIGIN" {
	mkdir -p src/lib
	echo 'V1 { global: *; };' >versions
	compile src/lib/libinner.so library.c -shared -fPIC -DNAME=inner '-DTEXT="inner"' -Wl,--version-script=versions
	compile src/lib/libmiddle.so library.c -shared -fPIC -DNAME=middle '-DTEXT="middle"' -DNEXT=inner "$PWD/src/lib/libinner.so"
	library src/lib/libouter.so outer outer -DNEXT=middle src/lib/libmiddle.so '-Wl,-soname,$ORIGIN/lib/libouter.so'
	caller src/app outer src/lib/libouter.so
	agrees_with_loader "outer middle inner"
}

@test "\$LIB in a search path" {
	library src/lib/x86_64-linux-gnu/libgreet.so greet token
	caller src/app greet src/lib/*/libgreet.so '-Wl,-rpath,$ORIGIN/$LIB'
	agrees_with_loader token
}

@test "a filter's library is packed, and a missing auxiliary one is no error" {
	library src/libreal.so greet real
	library src/libfilter.so greet filter -Wl,--filter=libreal.so '-Wl,-rpath,$ORIGIN'
	library src/libspare.so spare spare -Wl,--auxiliary=libabsent.so
	caller src/app greet src/libfilter.so src/libspare.so '-Wl,-rpath,$ORIGIN'
	agrees_with_loader real
}

@test "the baseline build is packed, not the one for this processor" {
	library src/lib/libgreet.so greet baseline
	library src/lib/glibc-hwcaps/x86-64-v2/libgreet.so greet tuned
	caller src/app greet src/lib/libgreet.so '-Wl,-rpath,$ORIGIN/lib'
	expect "$(src/app)" tuned
	holdall pack src/app -o bundle
	expect "$(./bundle)" baseline
}

@test "ld.so.cache is read in each of its formats, and gives the baseline build" {
	needs_namespaces
	library lib/libgreet.so.1 greet baseline
	library lib/glibc-hwcaps/x86-64-v2/libgreet.so.1 greet tuned
	caller app greet lib/libgreet.so.1
	echo "$PWD/lib" >conf
	for format in new compat; do
		/sbin/ldconfig -X -c "$format" -f conf -C "$format.cache"
		with_cache=(bwrap --dev-bind / / --ro-bind "$format.cache" /etc/ld.so.cache)
		[ $format != new ] || expect "$("${with_cache[@]}" ./app)" tuned
		"${with_cache[@]}" "$HOLDALL" pack ./app -o bundle
		expect "$(./bundle)" baseline
	done
	rm -r lib/glibc-hwcaps
	/sbin/ldconfig -X -c old -f conf -C old.cache
	bwrap --dev-bind / / --ro-bind old.cache /etc/ld.so.cache "$HOLDALL" pack ./app -o bundle
	expect "$(./bundle)" baseline
}

@test "a missing symbol version fails the pack" {
	echo 'V1 { global: *; };' >old
	echo 'V2 { global: *; };' >new
	library lib/libgreet.so greet new -Wl,--version-script=new
	caller app greet lib/libgreet.so '-Wl,-rpath,$ORIGIN/lib'
	library lib/libgreet.so greet old -Wl,--version-script=old
	refuses 1 "libgreet.so (required by $PWD/app): $PWD/lib/libgreet.so lacks the symbol version V2" holdall pack ./app
}

@test "a missing loader fails the pack" {
	compile app probe.c -Wl,--dynamic-linker=/lib/absent.so
	refuses 1 "/lib/absent.so (required by $PWD/app): this loader is not installed" holdall pack ./app
}

@test "a library keeps its neighbours, for dladdr and \$ORIGIN" {
	compile src/lib/libneighbour.so neighbour.c -shared -fPIC
	echo beside >src/lib/data
	caller src/app neighbour -Lsrc/lib -lneighbour "-Wl,-rpath,$PWD/src/lib"
	agrees_with_loader beside --add src/lib/data
}

@test "a plug-in, added by soname or by path, brings what it needs" {
	library lib/libinner.so inner inner
	library lib/libplugin.so.1.2 plugin plugin -DNEXT=inner lib/libinner.so -Wl,-soname,libplugin.so.1
	ln -s libplugin.so.1.2 lib/libplugin.so.1
	pack_probe -L lib --add libplugin.so.1
	holdall pack ./probe -o by-path -L lib --add lib/libplugin.so.1.2
	holdall pack ./probe -o by-folder --add lib
	rm -r lib
	for bundle in bundle by-path by-folder; do
		expect "$(./$bundle dlopen libplugin.so.1 plugin)" "plugin inner"
	done
}

@test "two plug-ins each keep their own library of one name" {
	for side in a b; do
		library plugins/$side/own/libinner.so inner "inner-$side"
		library plugins/$side/libplugin.so plugin $side -DNEXT=inner plugins/$side/own/libinner.so '-Wl,--enable-new-dtags,-rpath,$ORIGIN/own'
	done
	pack_probe --add plugins
	./bundle
	for side in a b; do
		expect "$(./bundle dlopen "$(tree_of ./bundle)$PWD/plugins/$side/libplugin.so" plugin)" "$side inner-$side"
	done
}

@test "two programs each keep their own library of one name" {
	two_builds "-Wl,-rpath,$PWD/src/a"
	caller src/other greet src/b/libgreet.so "-Wl,-rpath,$PWD/src/b"
	agrees_with_loader a --add src
	expect "$("$(tree_of ./bundle)$PWD/src/other")" b
}

@test "a library folder whose name the loader would split" {
	library 'src/odd:$name/libgreet.so' greet odd
	caller src/app greet src/odd*/libgreet.so
	holdall pack src/app -L src/odd* -o bundle
	rm -r src
	expect "$(./bundle)" odd
}

@test "a library whose PT_INTERP holds no name is packed, and such a program is refused" {
	for name in '[] = ""' '[4] = ""' '[4] = "/abc"'; do
		echo "const char interpreter$name;" | sed 's/ =/ __attribute__((section(".interp"))) =/' >interpreter.c
		library src/libgreet.so greet hello interpreter.c
		readelf -lW src/libgreet.so | grep -q INTERP
		caller src/app greet src/libgreet.so '-Wl,-rpath,$ORIGIN'
		expect "$(findings 0 src/app)" ""
		agrees_with_loader hello
		rm -r gone
	done
	compile app probe.c -Wl,--dynamic-linker=
	refuses 1 "its interpreter's name is malformed" holdall pack ./app
}
