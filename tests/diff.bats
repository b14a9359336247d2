# What `holdall diff` says of two bundles.

load support/common

# changes KEY FILTER: one line for each change of ./old to ./new.
changes() {
	holdall diff old new --json | jq -r ".$1[] | $2"
}

@test "files that came, went and changed are listed with their sizes" {
	compile probe probe.c
	mkdir data
	echo same | tee data/{same,gone,changed,mode} >/dev/null
	ln -s same data/link
	holdall pack ./probe --add data --map .=/app -o old
	rm data/gone
	echo 'came later' >data/came
	echo other text >data/changed
	chmod +x data/mode
	ln -sf came data/link
	holdall pack ./probe --add data --map .=/app -o new
	expect "$(changes files '"\(.change) \(.path) \(.old.size // .old.target) \(.new.size // .new.target)"' | grep /app/)" \
		"$(printf '%s\n' 'added /app/data/came null 11' 'changed /app/data/changed 5 11' 'removed /app/data/gone 5 null' \
			'changed /app/data/link same came' 'changed /app/data/mode 5 5')"
	run -0 holdall diff old new
	expect_in "$output" '+ /app/data/came  11 B'
	expect_in "$output" '- /app/data/gone  5 B'
	expect_in "$output" '~ /app/data/changed  5 B -> 11 B'
	expect_in "$output" '~ /app/data/link  symlink to same -> symlink to came'
	expect_not_in "$output" /app/data/same
}

@test "packages are listed with their versions" {
	holdall pack jq -o old
	holdall pack jq --entry sqlite3=sqlite3 -o new
	expect_in "$(changes packages '"\(.change) \(.name) \(.new.version)"')" "added sqlite3 $(dpkg-query -Wf '${Version}' sqlite3)"
	expect_not_in "$(changes packages .name)" libjq1
	expect_in "$(holdall diff new old)" '  - sqlite3  '
}

@test "arguments, variables and grants are listed" {
	holdall pack jq --arg -n --env KEPT=1 --env MODE=draft --env GONE=1 --sandbox --allow display -o old
	holdall pack jq --arg -n --arg 'a b' --env KEPT=1 --env MODE=final --sandbox --allow net -o new
	expect "$(holdall diff old new | sed '$d')" "$(printf '%s\n' settings '  - allow display' '  + allow net' \
		"  ~ arguments jq  -n -> -n 'a b'" '  - variable GONE  1' '  ~ variable MODE  draft -> final')"
	expect "$(changes settings 'select(.name == "MODE") | "\(.kind) \(.old) \(.new)"')" 'variable draft final'
}

@test "equal bundles have no differences, and another compression is no changed file" {
	holdall pack jq -o old
	expect "$(holdall diff old old)" 'no differences'
	holdall pack jq --level fast -o new
	expect_in "$(holdall diff old new)" 'no file or setting differs'
}

@test "it compares across formats" {
	cp "$REPOSITORY/tests/formats/1.holdall" old
	cp "$REPOSITORY/tests/formats/2.holdall" new
	expect "$(holdall diff old new --json | jq -c '[.old.format, .new.format]')" '[1,2]'
	expect_in "$(changes files .path)" /.holdall/0/shim
	expect_not_in "$(changes files .path)" /app/data/large
}

@test "a name cannot write to the terminal, and what is no bundle is refused" {
	pack_probe
	mkdir data
	touch data/$'\e[2Jname'
	holdall pack ./probe --add data --env $'A=\e[2J' -o new
	expect_not_in "$(holdall diff bundle new)" $'\e'
	refuses 1 'probe: ' holdall diff bundle probe
	refuses 2 'OLD and NEW' holdall diff bundle
}
