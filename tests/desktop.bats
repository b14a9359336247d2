# Menu entries, --holdall-install and --holdall-uninstall.

load support/common

use_home() {
	mkdir home
	export HOME=$PWD/home PATH=$PWD/home/.local/bin:$PATH
	# gio keeps a cache.
	export XDG_CACHE_HOME=$PWD/gio-cache
	unset XDG_DATA_HOME XDG_BIN_HOME
	DATA=$HOME/.local/share
	ENTRY=$DATA/applications/viewer.desktop
}

# make_viewer [LINE...]: a program that writes its arguments to $STARTED, and its entry with more lines.
make_viewer() {
	use_home
	export STARTED=$PWD/started
	mkdir app
	printf '#!/bin/sh\nprintf "<%%s>" "$@" >"$STARTED"\n' >app/viewer
	chmod +x app/viewer
	printf '%s\n' '[Desktop Entry]' Type=Application Name=Viewer 'Name[de]=Betrachter' 'Exec=viewer --open %f' \
		Icon=viewer 'MimeType=application/x-viewed;' "$@" >app/viewer.desktop
	echo '<svg xmlns="http://www.w3.org/2000/svg"/>' >app/viewer.svg
	echo '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
		<mime-type type="application/x-viewed"><glob pattern="*.viewed"/></mime-type></mime-info>' >app/viewer.xml
}

pack_viewer() {
	holdall pack app/viewer --desktop app/viewer.desktop -o "${1:-bundle}" "${@:2}"
}

# launch ARG...: prints what the program got through the menu entry.
launch() {
	rm -f "$STARTED"
	gio launch "$ENTRY" "$@" 3>&- >&2
	wait_for test -s "$STARTED"
	cat "$STARTED"
}

@test "install gives commands, an entry, an icon and a MIME type, and uninstall leaves nothing" {
	make_viewer
	pack_viewer bundle --entry query=jq
	./bundle --holdall-install
	expect "$(query -n '6 * 7')" 42
	viewer direct
	expect "$(cat started)" '<direct>'
	expect_silent desktop-file-validate "$ENTRY"
	grep -qx 'Name\[de\]=Betrachter' "$ENTRY"
	cmp app/viewer.svg "$DATA/icons/viewer.svg"
	echo text >'a b.viewed'
	expect "$(launch 'a b.viewed')" "<--open><$PWD/a b.viewed>"
	expect_in "$(gio info 'a b.viewed')" 'content-type: application/x-viewed'
	expect_in "$(gio mime application/x-viewed)" viewer.desktop

	./bundle --holdall-install
	./bundle --holdall-uninstall
	expect_silent ls -A home
	expect "$(./bundle --holdall-uninstall)" 'viewer is not installed'
}

@test "the entry survives any characters in the bundle's path" {
	make_viewer
	pack_viewer
	for folder in 'a b' "it's \"so\"" '100% %f %%' 'a=b' '$(touch made) `touch made` \ ; & # é'; do
		mkdir "$folder"
		mv bundle "$folder/"
		"./$folder/bundle" --holdall-install
		expect_silent desktop-file-validate "$ENTRY"
		expect "$(launch)" '<--open>'
		mv "$folder/bundle" .
	done
	[ ! -e made ]
	mv bundle $'new\nline'
	refuses 125 'cannot contain the bundle' ./$'new\nline' --holdall-install
}

@test "a package's own entry and icon are found, and no other package's" {
	use_home
	holdall pack xterm -o bundle
	./bundle --holdall-install
	expect "$(ls "$DATA/applications")" $'debian-xterm.desktop\nmimeinfo.cache'
	desktop-file-validate "$DATA"/applications/*.desktop
	icon=$(sed -n 's/^Icon=//p' "$DATA/applications/debian-xterm.desktop")
	expect_in "$(find "$DATA/icons" -type f)" "/$icon."
	holdall pack xterm --minimal -o minimal
	expect_not_in "$(files_of minimal)" /.holdall/desktop
}

@test "an AppDir's entry is its program's" {
	make_viewer
	mv app/viewer app/AppRun
	holdall pack app -o bundle
	./bundle --holdall-install
	expect "$(launch)" '<--open>'
	[ -f "$DATA/icons/viewer.svg" ]
}

@test "a bundle without an entry installs its commands, where the variables say" {
	use_home
	holdall pack jq -o bundle
	export XDG_BIN_HOME=$PWD/bin XDG_DATA_HOME=$PWD/data
	expect_in "$(./bundle --holdall-install 2>&1)" "$PWD/bin is not on your PATH"
	expect "$(bin/jq -n 1)" 1
	expect_silent ls -A home
	./bundle --holdall-uninstall
	[ ! -e bin ]
	[ ! -e data ]
	refuses 125 'set HOME' env -u HOME ./bundle --holdall-install
}

@test "it overwrites nothing that is not its own" {
	make_viewer
	pack_viewer
	for taken in "$HOME/.local/bin/viewer" "$ENTRY" "$DATA/icons/viewer.svg"; do
		mkdir -p "${taken%/*}"
		echo mine >"$taken"
		before=$(find home)
		refuses 125 "$taken exists" ./bundle --holdall-install
		expect "$(find home)" "$before"
		expect "$(cat "$taken")" mine
		rm "$taken"
	done
	ln -s absent "$HOME/.local/bin/viewer"
	refuses 125 exists ./bundle --holdall-install
}

@test "uninstall keeps what was edited, and what others have put beside it" {
	make_viewer
	pack_viewer
	./bundle --holdall-install
	echo '# edited' >>"$ENTRY"
	sed s/viewed/other/g app/viewer.xml >"$DATA/mime/packages/other.xml"
	expect_in "$(./bundle --holdall-uninstall 2>&1)" "kept $ENTRY"
	[ -f "$ENTRY" ]
	[ ! -L "$HOME/.local/bin/viewer" ]
	expect "$(grep -v '^#' "$DATA/mime/globs")" 'application/x-other:*.other'
}

@test "the last of several bundles to go removes the folders that the first made" {
	make_viewer
	pack_viewer first
	holdall pack xterm -o second
	for step in first:install second:install first:uninstall second:uninstall; do
		"./${step%:*}" "--holdall-${step#*:}"
	done
	expect_silent ls -A home
}

@test "uninstall keeps a file that the user has put into the MIME folder that install made" {
	make_viewer
	pack_viewer
	./bundle --holdall-install
	echo mine >"$DATA/mime/notes.txt"
	./bundle --holdall-uninstall
	expect "$(ls -A "$DATA/mime")" notes.txt
}

@test "an entry counts if it starts the program's file, but not another link to that" {
	mkdir -p prefix/{bin,share/applications}
	compile prefix/bin/real probe.c
	for name in real packed other; do
		[ $name = real ] || ln -s real prefix/bin/$name
		printf '[Desktop Entry]\nName=%s\nExec=%s\n' $name $name >prefix/share/applications/$name.desktop
	done
	holdall pack prefix/bin/packed -o bundle
	expect "$(files_of bundle | sed -n 's|^/.holdall/desktop/applications/||p' | xargs)" 'packed.desktop real.desktop'
}

@test "the next version takes over, and another program of that name does not" {
	make_viewer
	pack_viewer first --entry query=jq
	pack_viewer second
	./first --holdall-install
	./second --holdall-install
	expect "$(ls home/.local/bin) $(readlink home/.local/bin/viewer)" "viewer $PWD/second"
	refuses 125 "viewer is already installed from another bundle, $PWD/second" ./first --holdall-uninstall
	compile other/viewer probe.c
	holdall pack other/viewer -o stranger
	refuses 125 "viewer is already installed from another bundle, $PWD/second" ./stranger --holdall-install
	./second --holdall-uninstall
	expect_silent ls -A home
}

@test "an entry's text stays text, and it starts nothing but the bundle" {
	make_viewer 'Comment=$(touch made) @BUNDLE@\nExec=evil' DBusActivatable=true Path=/tmp 'Actions=own;foreign;' \
		'[Desktop Action own]' Name=Own 'Exec=query -n 1' '[Desktop Action nameless]' Exec=viewer
	sed -i 's/^Exec=viewer --open.*/Exec=viewer "a; touch made" "\\\\$HOME" 5%%/' app/viewer.desktop
	pack_viewer bundle --entry query=jq
	./bundle --holdall-install
	expect_silent desktop-file-validate "$ENTRY"
	expect "$(launch)" '<a; touch made><$HOME><5%>'
	grep -qxF 'Comment=$(touch made) @BUNDLE@\nExec=evil' "$ENTRY"
	grep -qx "Exec=$PWD/bundle --holdall-entry query -n 1" "$ENTRY"
	expect_not_in "$(cat "$ENTRY")" DBusActivatable
	expect "$(grep -c '^Exec=' "$ENTRY")" 2
	[ ! -e made ]
}

@test "an entry with CRLF and a BOM reads like a clean one, also from a recipe" {
	make_viewer
	pack_viewer clean
	sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' app/viewer.desktop
	pack_viewer
	cmp clean bundle
	printf '[bundle]\nprogram = ./viewer\ndesktop = viewer.desktop\n' >app/recipe.ini
	holdall pack --recipe app/recipe.ini -o bundle
	expect_in "$(files_of bundle)" /.holdall/desktop/applications/viewer.desktop
}

@test "a bad --desktop says what is wrong" {
	make_viewer
	refuses 1 '--desktop absent: cannot read it' holdall pack app/viewer --desktop absent
	refuses 1 'not a menu entry' holdall pack app/viewer --desktop app/viewer.svg
	for case in '/^Exec/d:no Exec line' '/^Name=/d:no Name line' 's/=Application/=Link/:its Type is Link' 's/Entry/entry/:no [Desktop Entry]'; do
		sed "${case%%:*}" app/viewer.desktop >bad.desktop
		refuses 1 "${case#*:}" holdall pack app/viewer --desktop bad.desktop
	done
	sed 's|^Icon=.*|Icon=/absent/icon.png|' app/viewer.desktop >bad.desktop
	expect_in "$(holdall pack app/viewer --desktop bad.desktop 2>&1)" 'gets no icon'
}
