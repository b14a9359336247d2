# --writable: the user's copy of a packed file or folder.

load support/common
load support/manual
load support/sandbox

# pack_game OPTION...: a shell at ./game/bin/sh, with ./game/saves.
pack_game() {
	export XDG_DATA_HOME=$PWD/data-home
	mkdir -p game/{bin,saves}
	cp /bin/dash game/bin/sh
	[ -e game/saves/best ] || echo 40 >game/saves/best
	holdall pack game/bin/sh --add game --add=/usr/bin/{cat,rm,mv,readlink} --level fast -o bundle "$@"
}

@test "the copy starts as the packed folder, and outlasts the cache" {
	pack_game --writable game/saves
	best=$PWD/game/saves/best
	expect "$(./bundle -c 'cat "$1" && echo 41 >"$1.new" && mv "$1.new" "$1"' - "$best")" 40
	holdall cache clear
	expect "$(./bundle -c 'cat "$1"' - "$best")" 41
	expect "$(cat "$best" "$XDG_DATA_HOME/holdall/sh/files$best")" $'40\n41'
	expect "$(XDG_DATA_HOME=$PWD/other ./bundle -c 'cat "$1"' - "$best")" 40
	expect "$(XDG_DATA_HOME='' HOME=$PWD/home ./bundle -c 'cat "$1"' - "$best")" 40
	[ -f "home/.local/share/holdall/sh/files$best" ]
	expect "$(holdall inspect bundle --json | jq -r '.writable[]')" "$PWD/game/saves"
	run -2 ./bundle -c 'echo >"$1"' - "$PWD/game/other"
}

@test "a program reaches it from its own location, by relative paths, and finds its way back" {
	pack_game --writable game/saves
	rm -r game
	own='self=$(readlink /proc/$$/exe); bin=${self%/*}'
	./bundle -c "$own"'; echo 41 >"$bin/../saves/best"'
	./bundle -c "$own"'; cd "$bin" && echo 42 >>../saves/best'
	./bundle -c "$own"'; cd -P "$bin/../saves" && echo 43 >>best && ../bin/sh -c "echo 44 >>best"'
	expect "$(./bundle -c 'cat "$1"' - "$PWD/game/saves/best" | paste -sd ' ')" '41 42 43 44'
}

@test "a later version keeps what was changed or deleted, and adds what is new" {
	mkdir -p game/saves
	touch game/saves/deleted
	pack_game --writable game/saves
	./bundle -c 'cd "$1" && echo 41 >best && rm deleted' - "$PWD/game/saves"
	echo 0 | tee game/saves/{best,new}
	pack_game --writable game/saves
	expect "$(./bundle -c 'cd "$1" && echo * && cat best' - "$PWD/game/saves")" $'best new\n41'
}

@test "in a writable folder, programs still run from the bundle, and links keep their meaning" {
	mkdir -p game/saves
	ln -s best game/saves/inner
	echo shared >outside
	ln -s ../../outside game/saves/outer
	pack_game --add outside --writable game
	./bundle -c 'echo 41 >"$1/saves/inner"' - "$PWD/game"
	export HOLDALL_CACHE=$PWD/second-cache
	chmod -R u+w cache && rm -r cache
	expect "$(./bundle -c '"$1/bin/sh" -c "cat $1/saves/best $1/saves/outer"' - "$PWD/game")" $'41\nshared'
}

@test "a single database can be changed, with its journal beside it" {
	export XDG_DATA_HOME=$PWD/data-home
	mkdir share
	sqlite3 share/words.db 'create table t(n); insert into t values (40)'
	holdall pack sqlite3 --add share --writable share/words.db --level fast -o bundle
	rm -r share
	./bundle "$PWD/share/words.db" 'insert into t values (2)'
	expect "$(./bundle "$PWD/share/words.db" 'select sum(n) from t')" 42
	[ ! -e share ]
}

@test "with no place for the copy, the program is warned about, reads the packed file and cannot save" {
	pack_game --writable game/saves
	touch blocked
	for place in "" "$PWD/blocked"; do
		run -2 env -u HOME "XDG_DATA_HOME=$place" ./bundle -c 'cat "$1"; echo 41 >"$1"' - "$PWD/game/saves/best"
		expect_in "${lines[0]}" 'cannot save'
		expect "${lines[1]}" 40
		expect_in "${lines[2]}" 'Read-only file system'
	done
}

@test "it names a packed path, by its place here or in the bundle, and is a key of recipes" {
	mkdir saves
	refuses 1 'pass it to --add' holdall pack sh --writable saves
	refuses 1 'pass it to --add' holdall pack sh --writable missing
	refuses 1 'the whole bundle cannot be writable' holdall pack sh --writable /
	refuses 1 'the whole bundle cannot be writable' holdall pack sh --writable //usr/..
	printf '[bundle]\nprogram = /bin/sh\nadd = saves\nwritable = saves\n' >recipe.ini
	holdall pack --recipe recipe.ini -o bundle
	expect "$(holdall inspect bundle --json | jq -r '.writable[]')" /app/saves
	holdall pack sh --add saves --map saves=/var/games --writable /var/games -o bundle
	expect_in "$(holdall inspect bundle)" /var/games
	compile static probe.c -static
	refuses 1 'static' holdall pack ./static --add saves --writable saves
}

check_confined_copy() {
	pack_game --writable game/saves --sandbox
	best=$PWD/game/saves/best
	./bundle -c 'echo 41 >"$1"' - "$best"
	expect "$(./bundle -c 'cat "$1"' - "$best")" 41
	expect "$(holdall run --sandbox bundle -c 'cat "$1" && echo 0 >"$1"' - "$best")" 40
	expect "$(cat "$XDG_DATA_HOME/holdall/sh/files$best")" 41
}

@test "namespaces: a bundle that confines itself keeps its copy, and a stranger's gets none of the user's" {
	needs_back_end namespaces
	check_confined_copy
}

@test "landlock: a bundle that confines itself keeps its copy, and a stranger's gets none of the user's" {
	needs_back_end landlock
	check_confined_copy
}

@test "landlock-4: a bundle that confines itself keeps its copy, and a stranger's gets none of the user's" {
	needs_back_end landlock-4
	check_confined_copy
}

@test "the manual's example" {
	XDG_DATA_HOME=$PWD/data-home follow docs/paths.md
	expect "$output" 42
}
