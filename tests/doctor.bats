# holdall doctor. legacy.bats has the three cases.

load support/common

@test "healthy programs, libraries, scripts and bundles are called intact" {
	holdall pack jq -o bundle
	compile static probe.c -static 2>/dev/null
	for file in jq ffmpeg /usr/bin/ldd /usr/lib/x86_64-linux-gnu/libz.so.1 bundle static; do
		expect "$(findings 0 "$file")" ""
		expect_in "$(holdall doctor "$file")" intact
	done
	expect_in "$(./bundle --holdall-doctor)" intact
}

@test "every finding has a code, a severity, a message and a cure" {
	compile app probe.c -Wl,--dynamic-linker=/lib/absent.so
	run -1 holdall doctor ./app --json
	expect "$(jq -c '[.findings[] | keys_unsorted] | unique' <<<"$output")" '[["code","severity","message","cure"]]'
	expect "$(findings 1 ./app)" "error missing-interpreter"
}

@test "a missing library, whose cure works as printed" {
	library "it's here/lib/libgreet.so.1" greet hello
	caller "it's here/bin/app" greet it*/lib/libgreet.so.1
	expect "$(findings 1 it*/bin/app)" "error missing-library"
	eval "$(holdall doctor it*/bin/app | grep -o 'holdall pack .*')"
	expect "$(./app.holdall)" hello
	expect "$(findings 0 it*/bin/app -L it*/lib)" ""
	rm -r it*/lib
	expect_in "$(holdall doctor it*/bin/app)" "/bin/app' --from debian:auto"
}

@test "a musl program is sent to a release for its loader, but not for a library" {
	CC=musl-gcc library gone/libgreet.so.1 greet hello
	CC=musl-gcc caller app greet gone/libgreet.so.1
	rm -r gone
	run -1 holdall doctor ./app
	expect_in "$output" 'holdall pack ./app -L DIR'
	expect_not_in "$output" debian:auto
	mkdir empty
	run -1 holdall doctor ./app --from empty
	expect_in "$output" debian:auto
}

@test "another architecture, of the file or of a library" {
	cp /usr/bin/jq arm
	printf '\xb7' | dd of=arm bs=1 seek=18 conv=notrunc status=none
	expect "$(findings 1 ./arm)" "error wrong-architecture"
	library libgreet.so greet x
	caller app greet libgreet.so '-Wl,-rpath,$ORIGIN'
	CC="cc -m32" library libgreet.so greet x
	expect "$(findings 1 ./app)" "error missing-library, error wrong-architecture"
}

@test "a missing symbol version or symbol, and the other build that has it" {
	echo 'V1 { global: *; };' >old
	echo 'V2 { global: *; };' >new
	library lib/libgreet.so greet new -Wl,--version-script=new
	library host/libgreet.so greet old -Wl,--version-script=old
	caller app greet lib/libgreet.so
	expect "$(findings 1 ./app -L host)" "error symbol-version, warning shadowed-library"
	library lib/libgreet.so greet new
	library host/libgreet.so other old
	caller app greet lib/libgreet.so
	expect "$(findings 1 ./app -L host)" "error undefined-symbol, warning shadowed-library"
	cp lib/libgreet.so host/
	expect "$(findings 0 ./app -L host)" ""
}

@test "a plug-in may leave symbols to its program" {
	library libplugin.so plugin x -DNEXT=from_the_program
	expect "$(findings 0 ./libplugin.so)" "warning undefined-symbol"
}

@test "truncated programs and libraries" {
	head -c 9000 /usr/bin/jq >short
	chmod +x short
	expect "$(findings 1 ./short)" "error truncated"
	mkdir lib
	head -c 9000 "/usr/lib/$HOSTTYPE-linux-gnu/libjq.so.1" >lib/libjq.so.1
	expect "$(findings 1 jq -L lib)" "error truncated"
}

@test "a damaged bundle" {
	holdall pack jq -o bundle
	flip_bit bundle $(($(stat -c %s bundle) - 100000))
	expect "$(findings 1 bundle)" "error damaged"
}

@test "a truncated bundle" {
	needs_real_stub "a bundle without its end is known by its static stub"
	holdall pack jq -o bundle
	head -c -5000 bundle >short
	chmod +x short
	expect "$(findings 1 ./short)" "error truncated"
}

@test "a bundle whose host library is missing" {
	library libsite.so.1 greet x
	caller app greet libsite.so.1
	holdall pack ./app --host-lib libsite.so.1 -o bundle
	expect "$(findings 1 bundle)" "error missing-library"
	run -125 ./bundle --holdall-doctor
	expect_in "$output" libsite.so.1
}

@test "bad #! lines, a file that is no program, and one that lost its mode" {
	for line in '#!/usr/bin/absent' $'#!/bin/sh\r' '#!/usr/bin/env absent' $'\xef\xbb\xbf#!/bin/sh' '#!sh'; do
		printf '%s\necho\n' "$line" >script
		chmod +x script
		expect "$(findings 1 ./script)" "error bad-shebang"
	done
	echo '<html>404</html>' >script
	expect "$(findings 1 ./script)" "error not-a-program"
	install -m 644 /usr/bin/jq plain
	expect "$(findings 0 plain)" "warning not-executable"
	refuses 1 'No such file' holdall doctor ./absent
}
