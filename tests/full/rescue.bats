# Programs out of Debian 11's i386 packages, as a vendor would ship them, after one command.

load ../support/common

setup_file() {
	export HOLDALL_CACHE=$BATS_FILE_TMPDIR/cache OLD=$BATS_FILE_TMPDIR/root
	"$HOLDALL" make-root bullseye i386 "$OLD" socat yabasic gpicview lbreakout2 nedit libncurses5
	PATH=$REPOSITORY/scripts:$REPOSITORY/recipes/common:$PATH
}

# rescue PROGRAM: packs ./bundle. The downloads serve all the tests.
rescue() {
	needs_namespaces
	HOLDALL_CACHE=$BATS_FILE_TMPDIR/cache holdall pack "$1" --from debian:auto -o bundle
}

# shows TEXT FILE: the bundle shows that text when it is given the file.
shows() {
	STUB_MOUNTS="--ro-bind $2 /data/$2" shows-text "$1" bundle "/data/$2"
}

@test "socat, with OpenSSL 1.1" {
	cp "$OLD/usr/bin/socat" .
	rescue ./socat
	expect_in "$(files_of bundle)" libssl.so.1.1
	openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out key.pem 2>/dev/null
	port=$((20000 + RANDOM % 10000))
	in_empty_root --ro-bind key.pem /key.pem -- bundle OPENSSL-LISTEN:$port,bind=127.0.0.1,cert=/key.pem,verify=0 PIPE 3>&- &
	expect "$(in_empty_root bundle - OPENSSL:127.0.0.1:$port,verify=0,retry=20 <<<secret)" secret
}

@test "yabasic, with libffi 7" {
	cp "$OLD/usr/bin/yabasic" .
	rescue ./yabasic
	echo 'print foreign_function_call("libm.so.6", "double", "sqrt", "double", 1764)' >job
	expect "$(in_empty_root --ro-bind job /job -- bundle /job)" 42
}

@test "gpicview, with GTK 2, shows a PNG" {
	mkdir -p vendor/{bin,share}
	cp "$OLD/usr/bin/gpicview" vendor/bin
	cp -r "$OLD/usr/share/gpicview" vendor/share
	rescue vendor/bin/gpicview
	pbmtext -builtin bdf 'Hello there' | pamscale 3 2>/dev/null | pnmtopng >picture.png
	shows Hello picture.png
}

@test "lbreakout2, with SDL 1.2 and its data" {
	mkdir -p vendor/usr/{games,share/games}
	cp "$OLD/usr/games/lbreakout2" vendor/usr/games
	cp -r "$OLD/usr/share/games/lbreakout2" vendor/usr/share/games
	rescue vendor/usr/games/lbreakout2
	# The first letters of its title are often misread.
	shows-text reakout bundle
}

@test "nedit, with Motif" {
	cp "$OLD/usr/bin/nedit" .
	rescue ./nedit
	echo 'some legible words' >text
	shows words text
}

@test "a program for ncurses 5" {
	CC="cc -m32" compile tool curses_user.c "$OLD"/lib/i386-linux-gnu/lib{ncurses,tinfo}.so.5
	rescue ./tool
	expect_in "$(in_empty_root --setenv TERM xterm -- bundle)" $'\e[5;10Hdrawn'
}
