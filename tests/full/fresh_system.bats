# The README's two commands on a minimal Debian 13 that has make and no package lists.

load ../support/common

@test "make installs nothing, and make demo and make test then set everything up" {
	needs_root
	needs_namespaces
	debootstrap --variant=minbase --include=make trixie root "$("$REPOSITORY/scripts/debian-mirror")" >log || { tail log && false; }
	rm -r root/var/lib/apt/lists/*
	cp /etc/hosts root/etc
	# As in a container image, no service starts when it is installed.
	printf '#!/bin/sh\nexit 101\n' >root/usr/sbin/policy-rc.d
	chmod +x root/usr/sbin/policy-rc.d
	git clone -q "file://$REPOSITORY" root/checkout
	there=("$REPOSITORY/tests/full/on-fresh-system" root)

	cp root/var/lib/dpkg/status before
	run -2 "${there[@]}" make
	expect_in "$output" "let 'make packages' do that"
	cmp before root/var/lib/dpkg/status

	run -0 "${there[@]}" make -j"$(nproc)" demo
	expect_in "${lines[0]}" 'apt-get will now install them'
	expect_in "$output" '{"answer":42}'
	expect_not_in "$output" 'notice:'

	"${there[@]}" make -j"$(nproc)" test >log 2>&1 || { sed -n '/^== failures/,$p' log | grep . || tail -n 40 log && false; }
	[[ $(tail -n 1 log) =~ ^[0-9]+\ passed,\ 0\ failed ]]
}
