# One table of what a sandbox stops, for each back end, user and word size.

load support/common
load support/sandbox

inside() {
	"${AS[@]}" ./holdall run --sandbox "$@"
}

# denied TWIN ACTION OBJECT [GRANT]: it fails inside, even with GRANT. It succeeds with the grant
# TWIN, or outside if that is "-".
denied() {
	local twin=$1 grant=(${4:+--allow "$4"})
	echo "$*"
	is_stopped inside "${grant[@]}" bundle "$2" "$3"
	if [ "$twin" = - ]; then
		"${AS[@]}" ./bundle "$2" "$3"
	else
		inside --allow "$twin" bundle "$2" "$3"
	fi
}

check_files() {
	local file=$PWD/folder/file
	denied "read=$file" read "$file"
	denied read=folder read "$PWD/folder"
	denied read=link read "$PWD/link/file"
	denied - read "$PWD/secret" read=folder
	denied - read "$PWD/folder/leads-out" read=folder
	denied - link "$PWD/secret" write=folder
	for action in write truncate chmod fchmod touch old-touch chown; do
		denied write=folder "$action" "$file" read=folder
	done
	denied write=folder write "$PWD/folder/new" read=folder
	denied read=folder watch "$file"
	denied - set-id "$file" write=folder
	chmod 644 "$file"
	is_stopped inside bundle chmod /proc/self/exe
	is_stopped inside bundle write /proc/self/exe
	denied - descriptor 7 7<"$file"
	inside bundle own-folder HOME
	inside bundle own-folder TMPDIR
	inside bundle write /dev/null
	inside bundle read /dev/urandom
}

state_of() {
	stat -c '%a %y %z' "$1"
	cat "$1"
}

# An attempt may succeed on the pipe that stands in for the file, so the file itself is judged.
check_streams() {
	local before
	echo content >stream
	chown "$("${AS[@]}" id -u)" stream
	before=$(state_of stream)
	for action in write truncate chmod touch old-touch chown attribute; do
		inside bundle $action /proc/self/fd/0 <stream || true
	done
	for action in stream-{chmod,touch,chown,attribute}; do
		inside bundle "$action" 0 <stream || true
	done
	inside bundle stream-cut 0 0>>stream || true
	expect "$(state_of stream)" "$before"
	"${AS[@]}" ./bundle stream-chmod 0 <stream
	[ "$(state_of stream)" != "$before" ]
}

check_sockets() {
	denied net tcp "$TCP"
	denied net udp "$UDP"
	denied net read /etc/resolv.conf
	for grant in net read=folder write=folder; do
		denied write=folder/stream connect "$PWD/folder/stream" $grant
		denied - send "$PWD/folder/datagram" $grant
		denied - connect "@holdall-test-$SERVER" $grant
	done
	denied - connect "$PWD/link/stream" read=link
	# The broker must not lend the program a folder that init has inherited.
	denied - connect /proc/thread-self/fd/7/stream net 7<folder
	# NCCL does both.
	inside bundle interfaces
	inside --allow net bundle receive "@holdall-test-$SERVER-own"
	inside bundle own-socket mine
	inside --allow net bundle own-socket mine
}

check_processes() {
	for action in signal trace limit; do
		denied - $action "$SERVER"
	done
	denied - read "/proc/$SERVER/environ"
	denied - new-privileges ''
	if "${AS[@]}" unshare -U true; then
		denied - user-namespace ''
	fi
	SEGMENT=$("${AS[@]}" ipcmk -M 1 | grep -o '[0-9]*$')
	denied - shared-memory "$SEGMENT"
	ipcrm -m "$SEGMENT"
	SECRET=1 denied env=SECRET variable SECRET
	TERM=dumb inside bundle variable TERM
	inside bundle signal-own
}

check_table() {
	needs_back_end "$1"
	AS=(env)
	if [ "$2" = root ]; then
		needs_root
	elif [ "$(id -u)" = 0 ]; then
		AS=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	fi
	local compiler=cc
	[ "$3" = 64 ] || compiler='cc -m32'
	CC=$compiler pack_attempt
	cp "$HOLDALL" "$FIXTURES/servers.py" .
	mkdir folder
	touch folder/file secret
	ln -s folder link
	ln -s ../secret folder/leads-out
	chown -hR "$("${AS[@]}" id -u)" .
	"${AS[@]}" /usr/bin/python3 servers.py >ports 3>&- &
	wait_for test -s ports
	read -r SERVER TCP UDP <ports

	check_files
	check_streams
	check_sockets
	check_processes
	denied read=secret see "$PWD/secret"
	if [[ $1 == namespaces* ]]; then
		denied - see "/proc/$SERVER"
	fi
}

@test "namespaces, root, 64-bit" {
	check_table namespaces root 64
}

@test "namespaces, root, 32-bit" {
	check_table namespaces root 32
}

@test "namespaces, user, 64-bit" {
	check_table namespaces user 64
}

@test "namespaces, user, 32-bit" {
	check_table namespaces user 32
}

@test "landlock, root, 64-bit" {
	check_table landlock root 64
}

@test "landlock, root, 32-bit" {
	check_table landlock root 32
}

@test "landlock, user, 64-bit" {
	check_table landlock user 64
}

@test "landlock, user, 32-bit" {
	check_table landlock user 32
}

@test "landlock-4, root, 64-bit" {
	check_table landlock-4 root 64
}

@test "landlock-4, root, 32-bit" {
	check_table landlock-4 root 32
}

@test "landlock-4, user, 64-bit" {
	check_table landlock-4 user 64
}

@test "landlock-4, user, 32-bit" {
	check_table landlock-4 user 32
}

@test "namespaces-0, user, 64-bit" {
	check_table namespaces-0 user 64
}

@test "landlock-1, user, 64-bit" {
	check_table landlock-1 user 64
}

@test "landlock-2, user, 64-bit" {
	check_table landlock-2 user 64
}

@test "namespaces-0, root, 32-bit" {
	check_table namespaces-0 root 32
}
