# make install and make dist, and what they put in place.

load support/common
load support/mirror

# The tool under test is built already, and goes into a copy of its build folder.
make_here() {
	[ -d build ] || { mkdir build && cp "$HOLDALL" "$REPOSITORY/scripts/holdall-make-root" build; }
	INSTALL_PACKAGES=no MAKEFLAGS='' make -s -C "$REPOSITORY" -o all MAKE='make -o all' "BUILD=$PWD/build" "$@"
}

packs_and_runs() {
	"$1" pack jq -o packed
	expect "$(./packed -n 6*7)" 42
}

@test "make install puts a working tool, manuals and completions under DESTDIR and PREFIX" {
	make_here install "DESTDIR=$PWD/a b" PREFIX=/opt/x
	cd 'a b/opt/x'
	packs_and_runs bin/holdall
	expect_in "$(man -M share/man holdall)" 'holdall pack'
	man -M share/man holdall-make-root >/dev/null
	expect "$(bash -c '. share/bash-completion/completions/holdall; COMP_WORDS=(holdall pack --req) COMP_CWORD=2
		_holdall holdall --req pack; echo "${COMPREPLY[@]}"')" --require-gpu
	expect_in "$(fish -c 'source share/fish/vendor_completions.d/holdall.fish; complete -C "holdall inspect --sb"')" --sbom
	zsh -n share/zsh/site-functions/_holdall
}

@test "the .deb and the single file each pack and run a program, the single file in a bare root" {
	needs_real_stub "compressing the sanitized tool at the smallest level takes over a minute"
	needs_namespaces
	make_here dist MACHINES='x86_64 i386'
	dpkg-deb -x build/dist/holdall_*.deb unpacked
	packs_and_runs unpacked/usr/bin/holdall
	expect_in "$(dpkg-deb -f build/dist/*.deb Depends)" libglib
	packs_and_runs build/dist/holdall
	CC=musl-gcc compile app probe.c -static
	in_empty_root --bind "$PWD" /work --chdir /work -- build/dist/holdall pack ./app -o bundle
	run -8 ./bundle exit 8

	# It carries apt, and all that apt needs to check a signature, even by an expired key.
	offer_greet jessie libgreet1 libgreet.so.1
	KEY=expired publish jessie
	vendor_tool libgreet.so.1
	cp "$BATS_FILE_TMPDIR/keys.gpg" .
	fetch_in_bare_root() {
		in_empty_root --bind "$PWD" /work --chdir /work -- build/dist/holdall pack ./tool --from debian:jessie --mirror mirror "$@"
	}
	run -1 fetch_in_bare_root
	expect_in "$output" 'is refused'
	fetch_in_bare_root --keyring keys.gpg
	expect "$(./tool.holdall)" jessie
}
