# Which package each file came from, the SBOM, and lock files.

load support/common
load support/packages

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

@test "a diverted file belongs to its own package, and its place to the one that diverted it" {
	make_root
	finder root/usr/bin/app
	finder root/usr/bin/app.real
	package original -- /usr/bin/app
	package wrapper -- /usr/bin/app
	printf '%s\n' /usr/bin/app /usr/bin/app.real wrapper >root/var/lib/dpkg/diversions
	holdall pack app --from root --add /usr/bin/app.real -o bundle
	expect "$(owner bundle 'bin/app$'), $(owner bundle app.real)" 'deb wrapper 1, deb original 1'
}

@test "apk's packages are recorded, and bring their data" {
	CC=musl-gcc compile root/usr/bin/app probe.c -static
	put /usr/share/app/table
	put /usr/share/other/table
	put /etc/os-release ID=alpine
	put /lib/apk/db/installed "$(printf '%s\n' P:app V:1.2-r0 A:x86_64 L:MIT 'D:tables>=1 !other' F:usr/bin R:app Z:Q1= '' \
		P:app-data V:1 p:tables=1 F:usr/share/app R:table '' P:other V:1 F:usr/share/other R:table)"
	holdall pack app --from root -o bundle
	expect "$(files_of bundle | grep table)" /usr/share/app/table
	expect_in "$(holdall inspect bundle --sbom)" '"pkg:apk/alpine/app@1.2-r0?arch=x86_64"'
}

@test "rpm's packages are recorded, and its database is only read" {
	CC=musl-gcc compile root/usr/bin/app probe.c -static
	install -D /dev/stdin root/usr/share/licenses/app/COPYING <<<terms
	printf '%s\n' 'Name: app' 'Epoch: 2' 'Version: 3' 'Release: 1' 'License: MIT' 'Summary: app' %description %install \
		"cp -r $PWD/root/usr %{buildroot}" %files /usr/bin/app '%license /usr/share/licenses/app/COPYING' >app.spec
	rpmbuild --quiet -bb --define "_topdir $PWD/top" --define '_build_id_links none' app.spec
	rpm --dbpath "$PWD/root/var/lib/rpm" --install --justdb --nodeps top/RPMS/*/*.rpm 2>/dev/null
	rm -f root/var/lib/rpm/{*-shm,*-wal,.rpm.lock}
	tar -cf before.tar root
	holdall pack app --from root -o bundle
	tar -cf - root | cmp - before.tar
	expect "$(owner bundle bin/app)" 'rpm app 2:3-1'
	expect_in "$(holdall inspect bundle --sbom)" '/app@3-1?arch=x86_64&epoch=2"'
	expect_in "$(files_of bundle)" /.holdall/licenses/app/COPYING
	holdall pack top/RPMS/*/*.rpm
	run -8 ./app.holdall exit 8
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
	refuses 1 '/app/data has been removed from the bundle' pack two third
	touch one/extra
	refuses 1 '/app/extra is new' pack one third
	sed -i 's/$/ /' one/inputs.lock
	refuses 1 'ends in white space' pack one third
	echo nonsense >one/inputs.lock
	refuses 1 'inputs.lock:1: expected a SHA-256' pack one third
	[ ! -e third ]
}

@test "a mismatch with the lock file lists every difference, by package" {
	make_root
	finder root/usr/bin/app
	for name in changed gone; do put /usr/share/app/$name; done
	put /usr/share/old/data
	put /usr/share/new/data
	package app 'Depends: old | new' -- /usr/bin/app /usr/share/app/{changed,gone}
	package old -- /usr/share/old/data
	echo one >own
	holdall pack app --from root --add own --lock lock -o bundle

	echo two | tee own >root/usr/share/app/changed
	rm root/usr/share/app/gone root/var/lib/dpkg/info/old.list
	package new -- /usr/share/new/data
	sed -i '/^Package: libc6/,/^$/s/^Version: 1/&.1/' root/var/lib/dpkg/status
	run -1 holdall pack app --from root --add own --lock lock -o bundle
	expect "${output//holdall: /}" "$(
		cat <<-END
			files that belong to no package:
			  $PWD/own has changed
			app:
			  /usr/share/app/changed has changed
			  /usr/share/app/gone has been removed from the bundle
			libc6 has changed from version 1 to 1.1:
			new 1 is new:
			  /usr/share/new/data is new
			old 1 has been removed from the bundle:
			  /usr/share/old/data has been removed from the bundle
			the inputs differ from lock in these 8 ways; restore the inputs, or remove lock to accept them
		END
	)"
}

@test "a package that was removed and not purged does not count as installed" {
	make_root
	finder root/usr/bin/app
	put /etc/old.conf
	put /usr/share/new-data/file
	package old-data 'Source: app' -- /etc/old.conf
	sed -i '/^Package: old-data/{n;s/.*/Status: deinstall ok config-files/}' root/var/lib/dpkg/status
	package new-data 'Source: app' -- /usr/share/new-data/file
	package app 'Depends: old-data | new-data' -- /usr/bin/app
	holdall pack app --from root -o bundle
	expect_in "$(files_of bundle)" /usr/share/new-data/file
	expect_not_in "$(files_of bundle)" /etc/old.conf
}
