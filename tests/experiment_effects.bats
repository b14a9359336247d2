# holdall test runs a program several times. Its input is the same each time, and nothing is lost.
# shellcheck disable=SC2016

load support/common
load support/experiment

# Prints all that the folder `work` holds, with modes, times and the number of names.
state() {
	find work -mindepth 1 -type d -printf '%p %m\n' -o -printf '%p %y %m %n %T@ %l\n' | sort
	find work -type f -exec cksum {} + | sort
}

@test "after a pass, the files are as one run leaves them" {
	pack_shell --add /usr/bin/mv --add /usr/bin/rm
	echo first >log
	echo old | tee unnamed input doomed >/dev/null
	run -0 holdall test bundle -- -ec '[ -e /etc/passwd ] || :; echo more >>"$0"; echo new >unnamed
		echo line >>unnamed-log; mv "$1" "$1.done"; rm "$2"' log input doomed
	expect_in "$output" '(2 runs)'
	expect "$(cat log unnamed unnamed-log input.done | xargs)" 'first more new line old'
	expect "$(shopt -s dotglob && echo *)" 'bundle cache input.done log unnamed unnamed-log'
}

@test "after a failure, the files are as they were" {
	pack_shell --add /usr/bin/mv --add /usr/bin/rm --add /usr/bin/chmod --add /usr/bin/mkdir --add /usr/bin/ln
	mkdir -p work/{folder,doomed/deep}
	echo text | tee work/{edited,replaced,moved,folder/file,doomed/deep/file} >/dev/null
	ln work/edited work/twin
	ln -s edited work/link
	mkfifo work/doomed/pipe
	chmod 640 work/replaced
	before=$(state)
	run -1 holdall test bundle -- -ec 'cd "$0"; echo damage >edited; echo x >new; mv new replaced
		mv moved folder; mv folder other; echo damage >other/file; rm -r doomed; ln -sf other link
		ln other/moved linked; echo damage >linked; chmod 600 twin; mkdir -p made/deep; echo x >made/deep/file; chmod 500 made/deep
		echo changed; read -r _ </etc/passwd' work
	expect "${lines[0]}" changed
	expect "$(state)" "$before"
}

@test "the hidden run neither reads nor overwrites a hidden file whose name it takes" {
	pack_shell --add /usr/bin/mkdir
	mkdir -p work/folder
	echo precious | tee work/file work/folder/file >/dev/null
	before=$(state)
	cd work
	run -0 holdall test ../bundle --once -- -ec 'mkdir folder; echo one >folder/file; : <>file
		read -r line <file || echo empty; echo two >file; read -r line <file; echo "$line"'
	expect "${lines[0]} ${lines[1]}" 'empty two'
	cd "$BATS_TEST_TMPDIR"
	expect "$(state)" "$before"
}

@test "a written file with the wrong content fails the test" {
	pack_shell
	echo real >data
	run -1 holdall test bundle -- -c 'word=none; [ ! -e data ] || read -r word <data; echo $word >"$0"' out
	expect_in "$output" "but $PWD/out is different"
	[ ! -e out ]
}

@test "each run gets the same input from a pipe, a file or a process, and no more is awaited" {
	pack_shell
	script='[ -e /etc/passwd ]; read -r line; echo "got $line"'
	echo text >input
	expect "$(echo text | holdall test bundle -- -c "$script")" 'got text'
	expect "$(holdall test bundle -- -c "$script" <input)" 'got text'
	expect "$(yes | holdall test bundle -- -c "$script")" 'got y'
	holdall test bundle -- -ec '[ -e /etc/passwd ] || :; read -r _ <"$0"' <(echo text)
	mkfifo open
	holdall test bundle -- -c '[ -e /etc/passwd ] || :' <>open
	refuses 1 'open is a pipe' holdall test bundle -- open
}

@test "--once runs the program once" {
	pack_shell
	holdall test bundle --once -- -c '[ -e /etc/passwd ]; echo ran >&5' 5>count
	expect "$(cat count)" ran
	run -1 holdall test bundle --once -- -c 'echo ran >&5; read -r _ </etc/passwd' 5>count
	expect "$(cat count)" ran
	expect_in "$output" /etc/passwd
}

@test "a signal ends the run and undoes its changes" {
	pack_shell
	echo precious >file
	"$HOLDALL" test bundle -- -c 'echo damage >"$0"; while :; do :; done' file 3>&- &
	wait_for grep -q damage file
	kill -TERM $!
	expect_exit 1 $!
	expect "$(cat file)" precious
}

@test "a daemon sees no more than its parent, and ends with the test" {
	pack_seeker
	echo real >data
	SEEK=daemon TARGET=data run -0 holdall test bundle --once
	expect "${lines[0]}" absent
	[[ ${lines[1]} =~ ^[0-9]+$ ]]
	run ! grep -q 'State:.*[RS]' "/proc/${lines[1]}/status"
}

@test "each run starts from the packed copy of a --writable path, and the user's copy stays" {
	echo 0 >score
	pack_shell --add score --writable score
	export XDG_DATA_HOME=$PWD/data
	count="[ -e /etc/passwd ]; read -r n <$PWD/score; echo \$((n + 1)) >$PWD/score; echo \$n"
	./bundle -c "$count"
	expect "$(holdall test bundle -- -c "$count")" 0
	expect "$(./bundle -c "$count")" 1
}

@test "a program may write to ~/.cache when the bundle's own cache lies there" {
	pack_shell --add /usr/bin/mkdir
	mkdir -p home work
	cd work
	unset HOLDALL_CACHE
	# shellcheck disable=SC2016
	HOME=$PWD/../home run -0 holdall test ../bundle --once -- -c '/usr/bin/mkdir -p ~/.cache/app && echo saved >~/.cache/app/state'
}
