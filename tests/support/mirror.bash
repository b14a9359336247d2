# A signed archive of small packages in ./mirror, laid out as Debian's or Ubuntu's.

LIBRARIES=/usr/lib/x86_64-linux-gnu

# gpg's agent must not keep bats's own descriptor open.
gnupg() {
	gpg --homedir "$BATS_FILE_TMPDIR/gnupg" --batch --quiet --passphrase '' "$@" 3>&- 2>/dev/null
}

# The keys "current" and "stranger", and "expired", which was valid in 2015; and a package of libc.
setup_file() {
	mkdir -m 700 "$BATS_FILE_TMPDIR/gnupg"
	gnupg --quick-generate-key current ed25519 sign never
	gnupg --quick-generate-key stranger ed25519 sign never
	gnupg --faked-system-time 20150101T000000 --quick-generate-key expired rsa2048 sign 1y
	gnupg --export current expired >"$BATS_FILE_TMPDIR/keys.gpg"

	mkdir -p "$BATS_FILE_TMPDIR/libc6"/{"$LIBRARIES",lib64}
	cp -L $LIBRARIES/{libc.so.6,ld-linux-x86-64.so.2} "$BATS_FILE_TMPDIR/libc6$LIBRARIES"
	ln -s $LIBRARIES/ld-linux-x86-64.so.2 "$BATS_FILE_TMPDIR/libc6/lib64"
	build_deb "$BATS_FILE_TMPDIR/libc6" libc6 2.36 'Source: glibc' >/dev/null
}

teardown_file() {
	gpgconf --homedir "$BATS_FILE_TMPDIR/gnupg" --kill gpg-agent
}

# build_deb FOLDER NAME VERSION [FIELD...]: packs and removes FOLDER, and prints the file's path.
build_deb() {
	local file=${1%/*}/${2}_${3#*:}_amd64.deb
	mkdir -p "$1"/{DEBIAN,"usr/share/doc/$2"}
	chmod 755 "$1/DEBIAN"
	echo "The terms of $2" >"$1/usr/share/doc/$2/copyright"
	printf '%s\n' "Package: $2" "Version: $3" 'Architecture: amd64' 'Maintainer: none' 'Section: libs' "${@:4}" \
		'Description: for a test' >"$1/DEBIAN/control"
	dpkg-deb -Zgzip -z1 --root-owner-group --build "$1" "$file" >/dev/null
	rm -r "$1"
	echo "$file"
}

# offer SUITE NAME VERSION [FIELD...]: the folder ./files becomes a package of that suite.
offer() {
	mkdir -p "mirror/pool/$1" files
	mv "$(build_deb ./files "${@:2}")" "mirror/pool/$1/"
}

# offer_greet SUITE PACKAGE SONAME [FLAG...]: a package with a library whose greet returns SUITE.
offer_greet() {
	library "files$LIBRARIES/$3" greet "$1" "${@:4}"
	offer "$1" "$2" "${VERSION:-1}" 'Depends: libc6'
}

postinst() {
	install -Dm755 /dev/stdin files/DEBIAN/postinst
}

# publish SUITE [LINE...]: writes and signs its indexes, with these lines in its Release file.
# CONTENTS is where that index goes, and KEY signs.
publish() {
	local suite=$1 folder=dists/$1 contents=${CONTENTS-main/Contents-amd64} key=${KEY:-current} when=()
	mkdir -p "mirror/$folder/main/binary-amd64" "mirror/pool/$suite"
	[[ $suite == *-* ]] || cp "$BATS_FILE_TMPDIR"/libc6_*.deb "mirror/pool/$suite"
	[ "$key" != expired ] || when=(--faked-system-time 20150601T000000)
	(
		cd mirror || exit
		find "$folder" -type f -delete
		indexes=("$folder/main/binary-amd64/Packages" ${contents:+"$folder/$contents"})
		apt-ftparchive packages "pool/$suite" >"${indexes[0]}"
		[ -z "$contents" ] || apt-ftparchive contents "pool/$suite" >"${indexes[1]}"
		gzip --keep "${indexes[@]}"
		{
			printf '%s\n' "Codename: $suite" 'Components: main' 'Architectures: amd64' "${@:2}"
			apt-ftparchive release "$folder"
		} >Release
		gnupg "${when[@]}" --local-user "$key" --clearsign <Release >"$folder/InRelease"
		# An archive lists its plain indexes, and serves only the compressed ones.
		rm Release "${indexes[@]}"
	)
	# apt asks whether a file is newer than its own, to the second.
	PUBLISHED=$((${PUBLISHED:-0} + 1))
	find "mirror/$folder" -type f -exec touch -d "@$((1700000000 + PUBLISHED))" {} +
}

# Serves ./mirror by HTTP from now on, and notes each request in ./requests.
serve_mirror() {
	rm -f port
	python3 "$REPOSITORY/tests/support/serve_mirror.py" mirror port >>requests 3>&- &
	SERVER=$!
	wait_for test -s port
	MIRROR=http://127.0.0.1:$(<port)/debian
}

stop_mirror() {
	kill "$SERVER"
	wait "$SERVER" || true
}

# fetching VERB ARG...: holdall with this mirror and its keys.
fetching() {
	holdall "$@" --mirror "${MIRROR:-mirror}" --keyring "$BATS_FILE_TMPDIR/keys.gpg"
}

# A program at hand that needs the library of that soname.
vendor_tool() {
	library "built-for/$1" greet vendor "${@:2}"
	caller tool greet "built-for/$1"
	rm -r built-for
}

# fails_to_fetch TEXT ARG...: pack fails, says TEXT in its last line, and leaves no bundle.
fails_to_fetch() {
	run -1 fetching pack "${@:2}" -o unwanted
	expect_in "${lines[-1]}" "$1"
	[ ! -e unwanted ]
}
