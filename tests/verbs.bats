# inspect, verify, extract, the help texts and a bundle's own options.

load support/common

@test "every verb has help with an example, and a wrong call exits 2" {
	verbs=$(holdall --help | sed -n 's/^  \([a-z]*\)   *[a-z].*/\1/p')
	expect_in "$(xargs <<<"$verbs")" "pack inspect verify extract"
	for verb in $verbs; do
		expect_in "$(holdall "$verb" --help)" $'Example:\n  holdall '"$verb"
		refuses 2 "holdall $verb --help" holdall "$verb"
		refuses 2 'unknown option --nonsense' holdall "$verb" --nonsense
	done
	refuses 2 'unknown subcommand' holdall nonsense
	run -2 holdall
}

@test "inspect draws the dependency tree with sizes" {
	holdall pack jq
	run -0 holdall inspect jq.holdall
	expect "$(grep -cE 'kB #+ +[|`]- /.*/libjq.so' <<<"$output")" 1
	expect "$(grep -cE 'kB #+ +[| ]  [|`]- /.*/libonig.so' <<<"$output")" 1
	expect_in "$output" '################'
}

@test "inspect --json describes every file" {
	holdall pack jq
	holdall inspect jq.holdall --json >json
	expect "$(jq -c '[.format, (.id | length), .arch, .host_libraries]' json)" '[2,64,"x86_64",[]]'
	expect "$(jq -r '.files[] | select(.path == "/usr/bin/jq") | "\(.size) \(.sha256)  \(.path) \(.reason)"' json)" \
		"$(stat -c %s /usr/bin/jq) $(sha256sum /usr/bin/jq) the program"
	expect_in "$(jq -r '.files[] | select(.path | test("libonig")) | .reason' json)" 'needed by /usr/lib/x86_64-linux-gnu/libjq'
}

@test "names with escapes or stray bytes are shown harmlessly" {
	mkdir tree
	touch tree/$'\e[31mred' tree/$'caf\xe9' tree/café
	holdall pack jq --add tree --map tree=/t -o bundle
	expect "$(files_of bundle | grep ^/t/ | xargs -d '\n')" '/t/\x1b[31mred /t/café /t/caf\xe9'
	expect_not_in "$(holdall inspect bundle)" $'\e'
}

@test "an extracted tree is writable, needs no cache, and survives moves" {
	pack_probe --arg exe
	holdall extract bundle one
	expect "$(one/run)" "$PWD/one$PWD/probe"
	expect_silent find one ! -type l ! -perm -200
	cp -a one copy
	mv one a-much-longer-name
	ln -s a-much-longer-name/run link
	expect "$(./link)" "$PWD/a-much-longer-name$PWD/probe"
	mv a-much-longer-name b
	expect "$(b/run)" "$PWD/b$PWD/probe"
	expect "$(copy/run)" "$PWD/copy$PWD/probe"
	[ ! -e cache ]
	mv b 'my apps: $5'
	expect "$('my apps: $5/run')" "$PWD/my apps: \$5$PWD/probe"
	cp copy/run stray
	refuses 125 'keep the launcher in the extracted directory' ./stray
}

@test "a launcher exits 127 if its program is gone, and 126 if it cannot be run" {
	pack_probe
	holdall extract bundle tree
	chmod a-x "tree$PWD/probe"
	refuses 126 'Permission denied' tree/run
	rm "tree$PWD/probe"
	run -127 tree/run
}

@test "extract takes an empty folder, refuses a full one, and leaves nothing of a damaged bundle" {
	pack_probe
	mkdir empty full
	touch full/mine
	holdall extract bundle empty
	expect "$(empty/run)" probe
	refuses 1 'not empty' holdall extract bundle full
	expect "$(ls -A full)" mine
	flip_bit bundle $(($(stat -c %s bundle) - 50000))
	refuses 1 damaged holdall extract bundle new
	[ ! -e new ]
}

@test "a bundle serves its own options, and only leading ones" {
	pack_probe
	expect_in "$(./bundle --holdall-help)" '--holdall-extract DIR'
	expect_in "$(./bundle --holdall-info)" 'not unpacked yet'
	expect_in "$(./bundle --holdall-verify)" intact
	expect_in "$(./bundle --holdall-notices)" 'Tim Kientzle'
	./bundle --holdall-extract out
	expect "$(out/run)" probe
	[ ! -e cache ]
	expect "$(./bundle --holdall-entry probe)" probe
	refuses 125 'choose from probe' ./bundle --holdall-entry other
	refuses 125 'unknown option --holdall-nonsense' ./bundle --holdall-nonsense
	refuses 125 'requires a value' ./bundle --holdall-extract
	expect "$(./bundle --help --holdall-help)" probe
	expect_in "$(HOLDALL_DEBUG=1 ./bundle 2>&1)" 'holdall: found the tree'
}

@test "long packs and first starts show progress on a terminal, and are silent elsewhere" {
	needs_ptrace
	seq 3000000 >data
	slowly=(strace -f -o /dev/null -e trace=pwrite64 -e inject=pwrite64:delay_enter=200000:when=1..4)
	run -0 script -qec "${slowly[*]} \"\$HOLDALL\" pack true --add data -o bundle" /dev/null
	expect_in "$output" 'holdall: packing [#'
	run -0 script -qec "${slowly[*]} ./bundle" /dev/null
	expect_in "$output" 'holdall: unpacking [#'
	holdall cache clear
	expect_silent "${slowly[@]}" "$HOLDALL" pack true --add data -o bundle
	expect_silent "${slowly[@]}" ./bundle
}

@test "--holdall-doctor examines the file that runs, also if that has lost its name" {
	pack_probe
	exec 5<bundle
	rm bundle
	run -0 /proc/self/fd/5 --holdall-doctor
	expect_in "$output" 'is intact'
}
