# Signing, and what refuses a bundle that is not signed as it should be.

load support/common
load support/sandbox

# make_key NAME [OPTION...]: also writes the allowed-signers file NAME.signers.
make_key() {
	ssh-keygen -q -N '' -t ed25519 "${@:2}" -f "$1"
	echo "$1 $(cat "$1.pub")" >"$1.signers"
}

fingerprint_of() {
	ssh-keygen -lf "$1.pub" | cut -d' ' -f2
}

pack_signed() {
	pack_probe
	cp bundle unsigned
	make_key author
	holdall sign bundle --key author
}

# both_refuse BUNDLE TEXT [SIGNERS]: and nothing is unpacked.
both_refuse() {
	refuses 1 "$2" holdall verify "$1" --signers "${3:-author.signers}"
	refuses 125 "$2" holdall run --signers "${3:-author.signers}" "$1"
	[ ! -e cache ]
}

@test "a signed bundle verifies, runs, names its signer and keeps its id" {
	pack_signed
	expect "$(holdall verify bundle --signers author.signers)" 'bundle: intact, and signed by author'
	run -7 holdall run --signers author.signers bundle exit 7
	run -7 ./bundle exit 7
	./bundle --holdall-verify
	expect_in "$(holdall inspect bundle)" "$(fingerprint_of author)"
	expect "$(holdall inspect bundle --json | jq -r .signer.fingerprint)" "$(fingerprint_of author)"
	expect "$(holdall inspect unsigned --json | jq -c '[.id, .signer]')" "$(holdall inspect bundle --json | jq -c '[.id, null]')"
	cmp -n "$(stat -c %s unsigned)" unsigned bundle
	expect_in "$(holdall diff unsigned bundle)" "+ signer  $(fingerprint_of author)"
	tail -c +$(($(holdall inspect bundle --json | jq .payload.offset) + 1)) bundle | zstd -t
}

@test "it is checked before a sandbox too, and extracts and exports" {
	needs_back_end landlock
	pack_signed
	run -7 holdall run --sandbox --signers author.signers bundle exit 7
	refuses 125 'not signed' holdall run --sandbox --signers author.signers unsigned exit 7
	holdall extract bundle tree
	run -7 tree/run exit 7
	refuses 125 'not signed' holdall run --signers author.signers tree/run
	holdall export bundle -o signed.tar
	holdall export unsigned -o unsigned.tar
	cmp signed.tar unsigned.tar
}

@test "RSA and ECDSA keys sign, and signing again replaces the signature" {
	pack_signed
	size=$(stat -c %s bundle)
	for type in rsa ecdsa; do
		make_key $type -t $type
		holdall sign bundle --key $type
		holdall verify bundle --signers $type.signers
		expect "$(stat -c %s bundle)" "$size"
	done
	both_refuse bundle "signed by the key $(fingerprint_of ecdsa)"
}

@test "an agent signs with a key whose file has gone" {
	pack_probe
	make_key author
	# A socket's path must be short.
	export SSH_AUTH_SOCK=agent
	ssh-agent -D -a agent >/dev/null 3>&- &
	wait_for test -S agent
	ssh-add -q author
	rm author
	holdall sign bundle --key author.pub
	holdall verify bundle --signers author.signers
}

@test "a certificate counts through its authority" {
	pack_probe
	make_key authority
	make_key author
	ssh-keygen -q -s authority -I author -n author author.pub
	holdall sign bundle --key author-cert.pub
	echo "author cert-authority $(cat authority.pub)" >signers
	expect_in "$(holdall verify bundle --signers signers)" 'signed by author'
	expect_in "$(holdall inspect bundle)" certificate
}

@test "an unsigned bundle, another signer, another use and an expired key are refused" {
	pack_signed
	make_key other
	both_refuse unsigned 'it is not signed'
	both_refuse bundle 'other.signers does not allow' other.signers
	echo "author namespaces=\"git\" $(cat author.pub)" >for-git
	both_refuse bundle 'does not allow' for-git
	echo "author valid-before=\"20200101\" $(cat author.pub)" >expired
	both_refuse bundle 'does not allow' expired
	both_refuse bundle 'does not allow' /dev/null
	both_refuse bundle 'is a key, not an allowed-signers file' author.pub
	both_refuse bundle 'cannot read absent' absent
}

@test "a change to any part is refused, the stub and the signature block too" {
	pack_signed
	size=$(stat -c %s bundle)
	payload=$(holdall inspect bundle --json | jq .payload.offset)
	places=(0 5000 $((payload - 1)) $((payload + 100)))
	for from_end in 8592 8292 8252 8212 8193 8192 8186 8184 8100 4000 20 12 1; do
		places+=($((size - from_end)))
	done
	for at in "${places[@]}"; do
		cp bundle changed
		flip_bit changed "$at"
		both_refuse changed 'changed: '
	done
	{ cat bundle && echo; } >changed
	both_refuse changed 'changed: '
	holdall pack ./probe --env A=b -o changed
	tail -c 8192 bundle >>changed
	both_refuse changed 'it has changed since it was signed'
}

@test "an allowed-signers file may have CRLF, a BOM and comments, or be a pipe" {
	pack_signed
	printf '\xef\xbb\xbf# keys\r\n\r\n%s\r\n' "$(cut -d' ' -f1-3 author.signers)" >signers
	holdall verify bundle --signers signers
	holdall verify bundle --signers <(cat author.signers)
}

@test "a signed bundle takes a patch only to what the same key has signed" {
	pack_signed
	make_key other
	holdall pack ./probe --env VERSION=2 -o new
	cp bundle before
	for step in ':would be unsigned' "other:would be signed by the key $(fingerprint_of other)"; do
		[ -z "${step%%:*}" ] || holdall sign new --key "${step%%:*}"
		expect_in "$(holdall diff bundle new -o patch 2>&1)" 'it will refuse this patch'
		refuses 1 "${step#*:}" holdall patch bundle patch -o bundle
		refuses 125 "${step#*:}" ./bundle --holdall-patch patch bundle
	done

	holdall pack ./probe --env VERSION=3 -o forged
	tail -c 8192 bundle >>forged
	holdall diff bundle forged -o patch
	refuses 125 'it has changed since it was signed' ./bundle --holdall-patch patch bundle

	holdall sign new --key author
	holdall diff bundle new -o patch
	refuses 125 'require ssh-keygen' env PATH=/nowhere ./bundle --holdall-patch patch bundle
	cmp before bundle
	./bundle --holdall-patch patch bundle
	cmp new bundle
	holdall patch unsigned patch -o result
	cmp new result
}

@test "a bad key, a damaged bundle and format 1 are not signed, and stay as they were" {
	pack_probe
	make_key author
	cp bundle before
	refuses 1 'cannot sign with absent' holdall sign bundle --key absent
	refuses 1 'cannot sign with probe' holdall sign bundle --key probe
	refuses 2 '--key FILE' holdall sign bundle
	cmp before bundle
	flip_bit bundle 5000
	refuses 1 damaged holdall sign bundle --key author
	cp "$REPOSITORY/tests/formats/1.holdall" old
	refuses 1 'pack it again' holdall sign old --key author
	cmp "$REPOSITORY/tests/formats/1.holdall" old
}
