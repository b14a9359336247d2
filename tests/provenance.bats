# Which package each file came from, the SBOM, and lock files.

load support/common

# owner BUNDLE PATTERN: of the first file whose path matches.
owner() {
	holdall inspect "$1" --json | jq -r --arg pattern "$2" 'first(.files[] | select(.path | test($pattern))).package | "\(.kind) \(.name) \(.version)"'
}

@test "dpkg's packages are recorded, with their licence texts" {
	holdall pack jq -o bundle
	expect "$(owner bundle /libc.so)" "deb libc6 $(dpkg-query -Wf '${Version}' libc6:amd64)"
	holdall extract bundle tree
	cmp tree/.holdall/licenses/jq/copyright /usr/share/doc/jq/copyright
	cmp tree/.holdall/licenses/common-licenses/LGPL-2.1 /usr/share/common-licenses/LGPL-2.1
	run -0 holdall inspect bundle --sbom
	expect "$(jq -r '.components[] | select(.name == "jq") | .components[-1] | "\(.hashes[0].content)  \(.name)"' <<<"$output")" "$(sha256sum /usr/bin/jq)"
	expect_in "$output" '"purl": "pkg:deb/'
}

@test "conda's packages are recorded, without the channel's address" {
	compile env/bin/app probe.c
	mkdir -p env/conda-meta cached/info/licenses
	echo terms >cached/info/licenses/LICENSE
	jq -n --arg cached "$PWD/cached" '{name: "app", version: "1.2", license: "MIT", subdir: "linux-64", files: ["bin/app"],
		channel: "https://user:secret@mirror.invalid/conda-forge/linux-64", extracted_package_dir: $cached}' >env/conda-meta/app.json
	echo broken >env/conda-meta/other.json
	holdall pack env/bin/app -o bundle
	expect "$(owner bundle bin/app)" 'conda app 1.2'
	expect_in "$(files_of bundle)" /.holdall/licenses/app/LICENSE
	expect_in "$(holdall inspect bundle --sbom)" '"pkg:conda/app@1.2?channel=conda-forge&subdir=linux-64"'
}

@test "rpm's packages are recorded" {
	CC=musl-gcc compile root/usr/bin/app probe.c -static
	install -D /dev/stdin root/usr/share/licenses/app/COPYING <<<terms
	printf '%s\n' 'Name: app' 'Version: 3' 'Release: 1' 'License: MIT' 'Summary: app' %description %install \
		"cp -r $PWD/root/usr %{buildroot}" %files /usr/bin/app '%license /usr/share/licenses/app/COPYING' >app.spec
	rpmbuild --quiet -bb --define "_topdir $PWD/top" --define '_build_id_links none' app.spec
	rpm --dbpath "$PWD/root/var/lib/rpm" --install --justdb --nodeps top/RPMS/*/*.rpm 2>/dev/null
	holdall pack app --from root -o bundle
	expect "$(owner bundle bin/app)" 'rpm app 3-1'
	expect_in "$(files_of bundle)" /.holdall/licenses/app/COPYING
}

@test "a lock file is written once, moves with the checkout, and names what changed" {
	compile one/app probe.c
	echo data >one/data
	printf '[bundle]\nprogram = ./app\nadd = .\n' >one/recipe.ini
	pack() {
		holdall pack --recipe "$1/recipe.ini" --lock "$1/inputs.lock" -o "$2"
	}
	pack one first
	expect_in "$(cat one/inputs.lock)" "$(sha256sum <one/data | cut -c-64)  /app/data"
	cp -r one two
	sed -i '1s/^/\xef\xbb\xbf\n/; s/$/\r/' two/inputs.lock
	pack two second
	cmp first second

	echo other >two/data
	refuses 1 '/app/data has changed' pack two third
	rm two/data
	refuses 1 '/app/data has left the bundle' pack two third
	touch one/extra
	refuses 1 '/app/extra is new' pack one third
	sed -i 's/$/ /' one/inputs.lock
	refuses 1 'ends in white space' pack one third
	echo nonsense >one/inputs.lock
	refuses 1 'inputs.lock:1: expected a SHA-256' pack one third
	[ ! -e third ]
}
