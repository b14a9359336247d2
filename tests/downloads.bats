# Fetching: signatures, hashes, the cache of downloads, and lock files.

load support/common
load support/mirror

# small_mirror SUITE [LINE...]
small_mirror() {
	offer_greet "$1" libgreet1 libgreet.so.1
	publish "$@"
	vendor_tool libgreet.so.1
}

@test "a signature by an unknown key, a changed Release file and an unsigned one are refused" {
	for suite in future stretch; do
		KEY=stranger small_mirror $suite
		fails_to_fetch "is refused" ./tool --from debian:$suite
		expect_in "$output" --keyring
		publish $suite
		sed -i 's/^Components: main/& contrib/' mirror/dists/$suite/InRelease
		fails_to_fetch "is refused" ./tool --from debian:$suite
		gnupg --decrypt <mirror/dists/$suite/InRelease >mirror/dists/$suite/Release || true
		rm mirror/dists/$suite/InRelease
		fails_to_fetch "is refused" ./tool --from debian:$suite
	done
	# auto does not go on to an older release.
	KEY=stranger publish bookworm
	publish stretch
	fails_to_fetch 'the signature of Debian 12 (bookworm)' ./tool --from debian:auto
}

@test "a bad signature is refused also when the cache has a good index" {
	small_mirror bookworm
	fetching pack ./tool --from debian:bookworm
	KEY=stranger publish bookworm
	fails_to_fetch 'is refused' ./tool --from debian:bookworm
}

@test "an index or a package with the wrong hash is refused" {
	small_mirror bookworm
	flip_bit mirror/dists/bookworm/main/binary-amd64/Packages.gz 4
	fails_to_fetch 'cannot fetch the index of Debian 12' ./tool --from debian:auto
	# apt 3 goes on to the uncompressed index, and names only the lack of that.
	[ -x /usr/bin/sqv ] || expect_in "$output" 'Hash Sum mismatch'
	publish bookworm
	flip_bit mirror/pool/bookworm/libgreet1_*.deb 30
	fails_to_fetch 'the wrong hash, so libgreet1 1 is refused' ./tool --from debian:auto
	flip_bit mirror/pool/bookworm/libgreet1_*.deb 30
	fetching pack ./tool --from debian:auto
	expect "$(./tool.holdall)" bookworm
}

@test "a retired release may have an expired key and an expired Release file, and a current one not" {
	expired='Valid-Until: Thu, 01 Jan 2015 00:00:00 UTC'
	echo 'Dir::Etc::parts "/dev/null";' >apt.conf
	export APT_CONFIG=$PWD/apt.conf
	KEY=expired small_mirror jessie "$expired"
	fetching pack ./tool --from debian:auto
	expect "$(./tool.holdall)" jessie
	sed -i 's/^Components: main/& contrib/' mirror/dists/jessie/InRelease
	fails_to_fetch 'is refused' ./tool --from debian:jessie

	KEY=expired small_mirror future
	# apt 3 asks sqv, which accepts a signature from the time when the key was valid.
	[ -x /usr/bin/sqv ] || fails_to_fetch 'is refused' ./tool --from debian:future
	publish future "$expired"
	fails_to_fetch 'is expired' ./tool --from debian:future
}

@test "an old release's layout: a detached signature with SHA-1, and a Contents file that it does not list" {
	CONTENTS='' small_mirror squeeze
	suite=mirror/dists/squeeze
	gnupg --decrypt <$suite/InRelease >$suite/Release
	gnupg --faked-system-time 20150601T000000 --local-user expired --digest-algo SHA1 --armor --detach-sign <$suite/Release >$suite/Release.gpg
	rm $suite/InRelease
	echo 'usr/lib/libgreet.so.1 libs/libc6' | gzip >$suite/Contents-amd64.gz
	fetching pack ./tool --from debian:auto
	expect "$(./tool.holdall)" squeeze
}

@test "the system's mirror, proxy and keys are used, and nothing else of its apt" {
	small_mirror bookworm
	serve_mirror
	mkdir trusted
	cp "$BATS_FILE_TMPDIR/keys.gpg" trusted
	printf 'deb %s %s main\n' "$MIRROR-of-others" bookworm "$MIRROR" bookworm-updates >sources.list
	cat >apt.conf <<-END
		Acquire::http::Proxy "${MIRROR%/*}";
		Dir::Etc::sourcelist "$PWD/sources.list";
		Dir::Etc::sourceparts "/dev/null";
		Dir::Etc::trustedparts "$PWD/trusted";
		APT::Update::Pre-Invoke { "touch $PWD/ran"; };
	END
	APT_CONFIG=$PWD/apt.conf holdall pack ./tool --from debian:bookworm
	expect "$(./tool.holdall)" bookworm
	[ ! -e ran ]
	grep -q "by proxy" requests
}

@test "downloads are shared by releases and by packs at once, and work offline" {
	offer_greet bullseye libgreet1 libgreet.so.1
	publish bullseye
	publish bookworm
	vendor_tool libgreet.so.1
	serve_mirror
	for number in 1 2 3; do
		fetching pack ./tool --from debian:auto -o "bundle$number" 3>&- &
		packers+=($!)
	done
	for packer in "${packers[@]}"; do expect_exit 0 "$packer"; done
	fetching pack ./tool --host-lib libgreet.so.1 --from debian:bookworm
	expect "$(grep -c '\.deb' requests)" 2
	stop_mirror
	echo 'Acquire::Retries "0";' >apt.conf
	export APT_CONFIG=$PWD/apt.conf
	run -0 fetching pack ./tool --from debian:auto -o offline
	expect_in "$output" 'its cached index is used'
	cmp bundle1 offline
	HOLDALL_CACHE=$PWD/empty fails_to_fetch 'cannot fetch the index' ./tool --from debian:bullseye
}

@test "an interrupted download goes on where it ended, and a damaged one is fetched again" {
	small_mirror bookworm
	serve_mirror
	touch stall
	setsid "$HOLDALL" pack ./tool --from debian:bookworm --mirror "$MIRROR" --keyring "$BATS_FILE_TMPDIR/keys.gpg" 3>&- &
	packer=$!
	has_part() {
		[ -n "$(find cache -name '*.partial' -size +100k)" ]
	}
	wait_for has_part
	kill -KILL -- -$packer
	rm stall
	fetching pack ./tool --from debian:bookworm -o bundle
	grep 'libc6.* from [1-9]' requests

	for file in cache/downloads/packages/*; do flip_bit "$file" 200; done
	fetching pack ./tool --from debian:bookworm -o again
	cmp bundle again
}

@test "holdall cache lists, ages and clears the downloads" {
	small_mirror bookworm
	fetching pack ./tool --from debian:bookworm
	expect_in "$(holdall cache list)" 'downloads: '
	touch -d '40 days ago' "$(find cache/downloads/packages -type f -size +100k)"
	expect_in "$(holdall cache gc)" 'downloads removed: '
	expect "$(find cache/downloads/packages -type f | wc -l)" 1
	holdall cache clear
	expect "$(holdall cache list)" 'the cache is empty'
}

make_demo() {
	small_mirror bookworm
	serve_mirror
	mkdir one
	mv tool one/
	printf '[bundle]\nprogram = ./tool\nfrom = debian:auto\nlock = inputs.lock\n' >one/recipe.ini
	fetching pack --recipe one/recipe.ini -o first
	cp -r one two
	export HOLDALL_CACHE=$PWD/another-cache
}

@test "with a lock, an empty cache fetches exactly the locked packages, whatever is newer" {
	make_demo
	deb=mirror/pool/bookworm/libgreet1_1_amd64.deb
	expect_in "$(<one/inputs.lock)" "libgreet1 1 amd64 $(stat -c %s $deb) $(sha256sum <$deb | cut -c-64)"
	VERSION=2 offer_greet bookworm libgreet1 libgreet.so.1
	offer_greet trixie libgreet1 libgreet.so.1
	publish bookworm
	publish trixie
	sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' two/inputs.lock two/recipe.ini
	: >requests
	(umask 077 && fetching pack --recipe two/recipe.ini -o second)
	cmp first second
	expect "$(grep -ac deb requests) $(grep -ac dists requests)" "2 0"
	stop_mirror
	fetching pack --recipe two/recipe.ini -o offline
	cmp first offline
}

@test "a locked package that has left the mirror, or has changed there, is named" {
	make_demo
	deb=pool/bookworm/libgreet1_1_amd64.deb
	install -D mirror/$deb snapshot/$deb
	flip_bit mirror/$deb 30
	fails_to_fetch 'the wrong hash, so libgreet1 1 is refused' --recipe two/recipe.ini
	rm mirror/$deb
	fails_to_fetch 'no longer has libgreet1 1; Debian keeps every past package at snapshot' --recipe two/recipe.ini
	fetching pack --recipe two/recipe.ini --mirror snapshot -o second
	cmp first second
}

@test "a recipe that asks for more than its lock has, and a damaged lock, get the cause" {
	make_demo
	fails_to_fetch 'those in ./two/inputs.lock, remove that file' --recipe two/recipe.ini --package other
	sed -i s/auto/bullseye/ two/recipe.ini
	fails_to_fetch 'locked to debian:bookworm/amd64' --recipe two/recipe.ini
	sed -i 's| pool/| ../|' one/inputs.lock
	fails_to_fetch 'inputs.lock:3: this line about a package is damaged' --recipe one/recipe.ini
}
