# The sandbox says what it denied, what it discarded, and what it did not grant.

load support/common
load support/sandbox

# explains GRANT ACTION OBJECT: the attempt fails, --explain names that grant last, and it helps.
explains() {
	run -1 --separate-stderr holdall run --sandbox --explain bundle "${@:2}"
	expect "${stderr_lines[-1]##*: }" "--allow $1"
	holdall run --sandbox --allow "$1" bundle "${@:2}"
}

check_denials() {
	explains "read=$PWD/folder/file" read "$PWD/folder/file"
	explains "read=$PWD/folder/file" read folder/file
	explains "write=$PWD/folder/file" write "$PWD/folder/file"
	explains "write=$PWD/folder/file" chmod "$PWD/folder/file"
	explains "write=$PWD/folder" write "$PWD/folder/new"
	rm folder/new
	explains "write=$PWD/folder/stream" connect "$PWD/folder/stream"
	explains net tcp "$TCP"
	explains net read /etc/hosts
	explains terminal read /dev/ptmx

	run -1 --separate-stderr holdall run --sandbox --explain bundle read "$PWD/absent"
	expect_in "${stderr_lines[-1]}" 'denied nothing'
	run -1 --separate-stderr holdall run --sandbox --explain bundle read "$PWD/it's a name"
	expect "${stderr_lines[-1]##*: }" "--allow 'read=$PWD/it'\\''s a name'"
}

@test "--explain names the grant that makes each attempt work" {
	pack_attempt --level fast
	mkdir folder
	touch folder/file "it's a name"
	/usr/bin/python3 "$FIXTURES/servers.py" >ports 3>&- &
	wait_for test -s ports
	read -r _ TCP _ <ports
	BACK_ENDS='namespaces namespaces-0 landlock landlock-4' each_back_end check_denials
}

check_hint() {
	run -3 --separate-stderr ./shell -c 'exit 3'
	expect "$stderr" 'holdall: dash failed in the sandbox; --holdall-explain lists what it was denied'
	run -134 --separate-stderr holdall run --sandbox shell -c 'kill -ABRT $$'
	expect_in "$stderr" '; --explain lists'
	expect_silent ./shell -c true
	run -143 --separate-stderr ./shell -c 'kill $$'
	expect "$stderr" ''
	run -2 --separate-stderr ./shell --holdall-explain -c ": <$PWD/shell"
	expect "${stderr_lines[-1]}" "holdall:   reading $PWD/shell: --holdall-allow read=$PWD/shell"
}

@test "a program that fails gets a hint, in the words of the way it was started" {
	pack_shell --level fast
	each_back_end check_hint
	holdall pack dash --level fast -o plain
	refuses 125 'nothing to explain' ./plain --holdall-explain
}

# discards NAME GRANT COMMAND
discards() {
	run -0 --separate-stderr holdall run --sandbox shell -c "$3"
	expect "$stderr" "holdall: warning: the sandbox discarded $1; to keep such files, pass --allow $2"
}

check_discarded() {
	discards x.png write=. 'echo x >x.png'
	discards 'a, b, inner/c and more' write=. 'mkdir inner; for name in a b inner/c inner/d; do : >$name; done'
	discards /tmp/x.png write=/tmp 'echo x >/tmp/x.png'
	discards /dev/shm/x.png write=/dev/shm 'echo x >/dev/shm/x.png'
	# shellcheck disable=SC2088
	discards '~/.settings' home 'echo x >~/.settings'
	expect_silent holdall run --sandbox shell -c 'mkdir .cache; echo x >.cache/file; echo x >gone; rm gone'
	# Beside a granted file, the write fails or is named.
	run --separate-stderr holdall run --sandbox --allow read=shell shell -c 'echo x >x.png'
	expect_in "$stderr" x.png
	[ ! -e x.png ]
}

@test "files that go with the sandbox are named" {
	pack_shell --level fast --entry mkdir=mkdir --entry rm=rm
	each_back_end check_discarded
}

@test "run --sandbox says what the bundle asks for and was not given" {
	needs_any_back_end
	mkdir -p data/inner
	pack_shell --level fast --allow net --allow "read=$PWD/data/inner" --allow "write=$PWD/data" --allow read=/absent
	run -0 --separate-stderr holdall run --sandbox --allow read=data shell -c true
	expect_in "$stderr" "dash asks for net, write=$PWD/data, which was not granted"
	expect_silent holdall run --sandbox --allow net --allow write=. shell -c true
	expect_silent ./shell -c true
}

@test "a lost file in /tmp brings no advice to grant the root, and an empty TMPDIR is none" {
	pack_shell
	check() {
		run -0 env -C / "$PWD/shell" --holdall-allow read=/usr/share/misc -c 'echo lost >"$TMPDIR/file"'
		expect_not_in "x$output" 'write=.'
		expect_not_in "$(TMPDIR='' ./shell -c 'echo "$HOME"')" "$PWD"
	}
	each_back_end check
}
