# The commands that the manual shows. Pages that download are in tests/full/manual.bats.

load support/common
load support/gpu
load support/manual
load support/sandbox

@test "the README" {
	follow README.md
	expect "${lines[0]}" 42
}

@test "packing" {
	follow docs/packing.md
	expect_in "$output" 'ffprobe version'
}

@test "testing" {
	needs_ptrace
	follow docs/testing.md
	expect_in "$output" 'it is incomplete'
	expect_in "${lines[-1]}" 'describe.holdall passes'
}

@test "a GPU tool" {
	mock_driver driver
	cuda_program app
	LD_LIBRARY_PATH=$PWD/driver follow docs/gpu.md
	expect_in "$output" 'found no error'
}

@test "Python" {
	needs_ptrace
	PATH=/usr/bin:$PATH follow docs/python.md
	expect_in "${lines[0]}" "/trees/"
	expect "$(./slim -c 'print(6 * 7)')" 42
}

@test "the sandbox" {
	needs_back_end landlock
	unset HOLDALL_SANDBOX
	follow docs/sandbox.md
	expect "$output" $'42\n42'
}

@test "a desktop application" {
	mkdir home
	export HOME=$PWD/home SITE=http://127.0.0.1:$((20000 + RANDOM % 10000))
	unset XDG_DATA_HOME XDG_BIN_HOME
	cat >nginx.conf <<-END
		daemon off; master_process off; pid nginx.pid; events {}
		http { access_log off; server { listen ${SITE#http://}; root site; }
			$(printf '%s_temp_path .; ' client_body proxy fastcgi uwsgi scgi) }
	END
	/usr/sbin/nginx -p "$PWD" -c nginx.conf -e stderr 3>&- &
	wait_for test -s nginx.pid
	follow docs/desktop.md
	expect_in "$output" 'Good "holdall" signature for releases'
	expect_in "$output" "installed $HOME/.local/share/mime/packages/notes.xml"
	expect "$(grep -c 'intact, and signed by releases' <<<"$output")" 2
	cmp notes-2.holdall by-zsync.holdall
	cmp notes-2.holdall by-rsync.holdall
	expect_silent ls -A home
}

@test "every link in the manual leads to a file and a heading" {
	cd "$REPOSITORY"
	links=$(grep -oE '\]\([^)]+\)' README.md docs/*.md)
	while IFS=: read -r page link; do
		link=${link:2:-1}
		file=$(dirname "$page")/${link%#*}
		[[ $link != "#"* ]] || file=$page
		[ -e "$file" ] || { echo "$page: $link" && false; }
		[[ $link != *#* ]] || sed -n 's/^#* //p' "$file" | tr 'A-Z ' a-z- | tr -cd 'a-z0-9\n-' | grep -qx -- "${link#*#}" ||
			{ echo "$page: $link" && false; }
	done <<<"$links"
}

@test "every message on the troubleshooting page is one that holdall has" {
	sed -n 's/^| \(`[^|]*\) |.*/\1/p' "$REPOSITORY/docs/troubleshooting.md" | grep -o '`[^`]*`' | tr -d '`' >messages
	[ -s messages ]
	while read -r message; do
		grep -qF -- "$message" "$HOLDALL" || { echo "$message" && false; }
	done <messages
}
