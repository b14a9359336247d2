# pack --from debian:RELEASE: which release and which packages are taken.

load support/common
load support/mirror

with_version() {
	echo "$1 { global: greet; };" >versions
	echo -Wl,--version-script=versions
}

@test "auto takes the newest release that has the soname and its symbol version, with no root rights" {
	offer_greet trixie libgreet2 libgreet.so.2
	offer_greet bookworm libgreet1 libgreet.so.1 "$(with_version NEW)"
	VERSION=2:1.0+b1 offer_greet bullseye odd-name libgreet.so.1 "$(with_version OLD)"
	offer_greet buster libgreet1 libgreet.so.1 "$(with_version OLD)"
	for suite in trixie bookworm bullseye buster; do publish $suite; done
	vendor_tool libgreet.so.1 "$(with_version OLD)"
	mkdir -m 777 out
	cp "$HOLDALL" "$BATS_FILE_TMPDIR/keys.gpg" .
	run -0 as_user env "HOLDALL_CACHE=$PWD/out/cache" ./holdall pack ./tool --from debian:auto \
		--mirror "file://$PWD/mirror" --keyring keys.gpg -o out/bundle
	expect_in "$output" 'Debian 13 (trixie) does not have libgreet.so.1'
	expect_in "$output" 'Debian 12 (bookworm) does not have libgreet.so.1 with OLD'
	expect "$(out/bundle)" bullseye
	expect_in "$(holdall inspect out/bundle --sbom)" '/odd-name@2:1.0%2Bb1?arch=amd64'
	expect_in "$(files_of out/bundle)" /.holdall/licenses/odd-name/copyright
}

@test "a library that no release has is named, and so are releases that each lack another" {
	offer_greet bookworm libgreet2 libgreet.so.2
	offer_greet bullseye libgreet1 libgreet.so.1
	publish bookworm
	publish bullseye
	vendor_tool libvendor.so.7
	fails_to_fetch 'no release of Debian for amd64 has libvendor.so.7 (tried: Debian 12 (bookworm), Debian 11' ./tool --from debian:auto
	fails_to_fetch 'Debian 12 (bookworm) does not have libvendor.so.7' ./tool --from debian:12
	vendor_tool libgreet.so.1
	fails_to_fetch '(bookworm) does not have libgreet.so.1; Debian 11 (bullseye) does not have libgreet.so.2' ./tool --add libgreet.so.2 --from debian:auto
}

@test "a vendor's own libraries are not sought, but what they and its plug-ins need is" {
	offer_greet bookworm libgreet1 libgreet.so.1
	library "files$LIBRARIES/libextra.so.3" extra extra
	cp "files$LIBRARIES/libextra.so.3" .
	offer bookworm libextra3 1
	publish bookworm
	library libgreet.so.1 greet host
	library libabsent.so.1 absent absent
	library vendor/lib/libown.so own vendor -DNEXT=greet libgreet.so.1
	library vendor/lib/plugins/one.so one one libextra.so.3
	library vendor/lib/plugins/other.so other other libabsent.so.1
	caller vendor/bin/tool own vendor/lib/libown.so '-Wl,-rpath,$ORIGIN/../lib'
	for program in ./vendor/bin/tool "$PWD/vendor/bin/tool" ./vendor; do
		run -0 fetching pack "$program" --from debian:auto -o bundle
		expect_in "$output" 'other.so will not load'
		expect "$(./bundle)" "vendor bookworm"
		expect_in "$(files_of bundle)" libextra.so.3
	done
}

@test "without a Contents index, or with one that is out of step, names and files decide" {
	offer_greet bookworm libgreet1-wrong libother.so.1
	offer_greet bookworm libgreet1debian libgreet.so.1
	library "files$LIBRARIES/libhidden.so.4" hidden hidden
	offer bookworm nothing-alike 1
	library "files$LIBRARIES/libouter.so.1" outer outer
	offer bookworm libouter1 1 'Depends: nothing-alike'
	vendor_tool libgreet.so.1
	for damage in missing changed; do
		rm -rf cache mirror/dists
		if [ $damage = missing ]; then
			CONTENTS='' publish bookworm
		else
			publish bookworm
			echo 'usr/lib/libgreet.so.1 libs/libgreet1-wrong' | gzip >mirror/dists/bookworm/main/Contents-amd64.gz
		fi
		run -0 fetching pack ./tool --add libouter.so.1 --add libhidden.so.4 --from debian:auto -o bundle
		expect_in "$output" 'libraries are looked up by package name'
		expect "$(./bundle)" bookworm
		expect_not_in "$(holdall inspect bundle)" libgreet1-wrong
	done
}

@test "a program by name: of its package, as an alternative, of another package, or its package's only one" {
	offer_greet bookworm libgreet1 libgreet.so.1
	vendor_tool libgreet.so.1
	install -D tool files/usr/bin/banner-plain
	install -Dm644 /dev/null files/usr/share/banner/font
	postinst <<-END
		#!/bin/sh
		touch $PWD/ran
		update-alternatives --install /usr/bin/banner banner /usr/bin/banner-plain 40
	END
	offer bookworm banner 1 'Depends: libgreet1' 'Recommends: banner-fonts, absent, huge'
	install -Dm644 /dev/null files/usr/share/banner/more
	offer bookworm banner-fonts 1
	offer bookworm huge 1 'Installed-Size: 500000'
	install -D tool files/usr/games/rg
	offer bookworm ripgrep 1 'Depends: libgreet1'
	publish bookworm
	for name in rg ripgrep /usr/games/rg banner; do
		run -0 fetching pack $name --from debian:bookworm -o bundle
		expect "$(./bundle)" bookworm
	done
	expect_in "$output" 'left out huge'
	expect "$(files_of bundle | grep share/banner | xargs)" '/usr/share/banner/font /usr/share/banner/more'
	[ ! -e ran ]
	fails_to_fetch 'does not have a package or program named jq' jq --from debian:bookworm
	fails_to_fetch 'does not have the package absent' banner --package absent --from debian:bookworm
	fails_to_fetch "'a,b' is not the name of a package" banner --package a,b --from debian:bookworm
	fails_to_fetch 'the package has no program' libgreet1 --from debian:bookworm
}

@test "a script gets its interpreter from the release" {
	vendor_tool libgreet.so.1
	offer_greet bookworm libgreet1 libgreet.so.1
	install -D tool files/usr/bin/lang
	offer bookworm lang-runtime 1 'Depends: libgreet1'
	publish bookworm
	install /dev/stdin script <<<'#!/usr/bin/env lang'
	fetching pack ./script --from debian:auto -o bundle
	expect "$(./bundle)" bookworm
}

@test "a jar gets Java from the release, whatever the case of its suffix" {
	offer_greet bookworm libgreet1 libgreet.so.1
	vendor_tool libgreet.so.1
	install -D tool files/usr/bin/java
	offer bookworm java 1 'Depends: libgreet1'
	publish bookworm
	echo 'Main-Class: Main' >manifest
	jar -cfm App.JAR manifest
	for program in ./App.JAR App.JAR; do
		fetching pack $program --from debian:bookworm -o bundle
		expect "$(./bundle)" bookworm
	done
}

# Only the sanitizers see a read past the name.
@test "a package's name may have two letters" {
	offer_greet bookworm libgreet1 libgreet.so.1
	offer bookworm bc 1
	CONTENTS='' publish bookworm
	vendor_tool libgreet.so.1
	fetching pack ./tool --from debian:bookworm -o bundle
	expect "$(./bundle)" bookworm
}

@test "a .deb follows its Depends to the newest release that satisfies them" {
	for suite in bookworm bullseye; do
		install -Dm644 /dev/null "files/usr/share/tool/$suite"
		offer $suite tool-data "$([ $suite = bookworm ] && echo 2 || echo 1)"
		offer_greet $suite libgreet1 libgreet.so.1
		publish $suite
	done
	vendor_tool libgreet.so.1
	install -D tool files/opt/tool/tool
	install -D tool files/opt/tool/helper
	mkdir -p files/usr/bin
	postinst <<<$'#!/bin/sh\nln -sf /opt/tool/tool /usr/bin/tool'
	deb=$(build_deb ./files tool 3 'Depends: libgreet1,' ' absent | tool-data (<< 2)')
	rm tool
	run -0 fetching pack "$deb"
	expect_in "$output" 'Debian 12 (bookworm) does not have absent or tool-data (< 2)'
	expect "$(./tool.holdall)" bullseye
	expect_in "$(files_of tool.holdall)" /usr/share/tool/bullseye
	expect_in "$(holdall inspect tool.holdall --sbom)" /tool@3
	run -1 fetching pack "$deb" -o "$deb"
	expect_in "$output" 'the output would overwrite the input'
	tar -cf not.deb mirror/dists
	refuses 1 'not.deb: an archive, but not a .deb' holdall pack not.deb
}

@test "a package that needs nothing is packed without a mirror" {
	CC=musl-gcc compile files/usr/bin/one probe.c -static
	cp files/usr/bin/{one,two}
	deb=$(build_deb ./files pair 1)
	MIRROR=/absent refuses 1 'the package has several programs: one, two' fetching pack "$deb"
	MIRROR=/absent fetching pack "$deb" --entry two=two -o bundle
	run -8 ./bundle --holdall-entry one exit 8
}

@test "Ubuntu: one Contents for all components, its updates, and only long-term releases unasked" {
	for suite in oracular focal; do offer_greet $suite odd-name libgreet.so.1; done
	VERSION=2 offer_greet focal-updates odd-name libgreet.so.1
	for suite in oracular focal focal-updates; do CONTENTS=Contents-amd64 publish $suite; done
	vendor_tool libgreet.so.1
	fetching pack ./tool --from ubuntu:auto -o bundle
	expect "$(./bundle)" focal-updates
	fetching pack ./tool --from Ubuntu:24.10/x86_64 -o bundle
	expect "$(./bundle)" oracular
}

@test "Debian's security updates are taken from the archive beside the mirror" {
	VERSION=2 offer_greet future-security libgreet1 libgreet.so.1
	publish future-security
	mv mirror mirror-security
	offer_greet future libgreet1 libgreet.so.1
	publish future
	serve_mirror
	vendor_tool libgreet.so.1
	fetching pack ./tool --from debian:future --lock lock -o bundle
	expect "$(./bundle)" future-security
	HOLDALL_CACHE=$PWD/other fetching pack ./tool --from debian:future --lock lock -o again
	cmp bundle again
}

@test "a wrong release, architecture or option is named, and a path that exists keeps its meaning" {
	publish bookworm
	compile tool probe.c
	fails_to_fetch 'there is no Debian bookwrom for amd64 at' ./tool --from debian:bookwrom
	fails_to_fetch 'the program is built for amd64' ./tool --from debian:bookworm/i386
	fails_to_fetch 'there is no Debian 12 (bookworm) for arm64' jq --from debian:bookworm/arm64
	fails_to_fetch 'expected debian:RELEASE' ./tool --from 'debian:a b'
	fails_to_fetch 'two releases' ./tool --from debian:12 --from ubuntu:auto
	fails_to_fetch 'apply only when packages are fetched' ./tool
	fails_to_fetch './absent: No such file' ./absent --from debian:auto
	MIRROR=absent fails_to_fetch '--mirror absent: No such file' ./tool --from debian:auto
	CC=musl-gcc compile debian:auto/usr/bin/app probe.c -static
	holdall pack app --from debian:auto
	run -8 ./app.holdall exit 8
}

@test "the command that doctor prints, once, cures the program" {
	offer_greet bookworm libgreet1 libgreet.so.1
	library "files$LIBRARIES/libextra.so.3" extra extra
	cp "files$LIBRARIES/libextra.so.3" .
	offer bookworm libextra3 1
	publish bookworm
	library libgreet.so.1 greet host
	caller 'my tools/tool' greet libgreet.so.1 libextra.so.3
	run -1 holdall doctor "$PWD/my tools/tool"
	expect "$(grep -c missing-library <<<"$output") $(grep -c debian:auto <<<"$output")" "2 1"
	command=$(grep -o 'holdall pack .*' <<<"$output")
	eval "fetching ${command#holdall}"
	expect "$(./tool.holdall)" bookworm
	run -0 fetching doctor "$PWD/my tools/tool" --from debian:auto
}

@test "test finds what a bundle lacks in the release that it was packed from" {
	needs_ptrace
	install -Dm644 /dev/stdin files/usr/share/far/away <<<far
	offer bookworm base 1 'Essential: yes'
	publish bookworm
	compile tool probe.c
	fetching pack ./tool --from debian:bookworm --arg cat --arg /usr/share/far/away -o bundle
	run -1 holdall test bundle
	expect_in "$output" '--add /usr/share/far'
}

@test "test packs again from the caller's downloads" {
	needs_ptrace
	install -Dm644 /dev/stdin files/usr/share/far/away <<<far
	offer bookworm base 1 'Essential: yes'
	publish bookworm
	compile tool probe.c
	serve_mirror
	fetching pack ./tool --from debian:bookworm --arg cat --arg /usr/share/far/away -o bundle
	: >requests
	run -1 holdall test bundle
	stop_mirror
	expect_in "$output" '--add /usr/share/far'
	expect "$(grep -E '\.deb |Packages' requests || true)" ""
}

@test "holdall-make-root makes a root with package data, and leaves nothing when it fails" {
	offer_greet bookworm libgreet1 libgreet.so.1
	publish bookworm
	mkdir out tools
	cp "$HOLDALL" "$REPOSITORY/scripts/holdall-make-root" tools
	make_root() {
		MIRROR=$PWD/mirror tools/holdall-make-root "$@" --keyring "$BATS_FILE_TMPDIR/keys.gpg"
	}
	make_root bookworm amd64 out/root libgreet1
	expect "$(dpkg-query --admindir out/root/var/lib/dpkg -S libgreet.so.1)" "libgreet1: $LIBRARIES/libgreet.so.1"
	vendor_tool libgreet.so.1
	holdall pack ./tool --from out/root -o bundle
	fetching pack ./tool --from debian:bookworm -o direct
	cmp bundle direct
	refuses 1 'already exists' make_root bookworm amd64 out/root libgreet1
	refuses 1 'does not have the package absent' make_root bookworm amd64 out/other absent
	refuses 2 'requires RELEASE ARCH DIR' make_root bookworm amd64 out/other
	expect "$(ls -A out)" root
}
