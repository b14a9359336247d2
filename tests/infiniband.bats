# NCCL and UCX against mocks of rdma-core, on hosts that hold nothing else.

load support/common
load support/gpu

# verbs FOLDER [VERSION]: a libibverbs whose `help` gives its folder.
verbs() {
	echo "${2:-V1} { help; };" >versions
	library "$1/libibverbs.so.1" help "$1" -Wl,--version-script=versions
}

# provider FOLDER: one that needs libibverbs, and a library of its own.
provider() {
	library "$1/libnl.so.3" netlink netlink
	library "$1/libibverbs/libmock-rdmav34.so" greet provider -DNEXT=netlink "$1"/lib{nl.so.3,ibverbs.so.1}
}

pack_nccl_user() {
	compile lib/libtorch.so opener.c -shared -fPIC -Wl,-soname,libtorch.so '-DOPENS="libibverbs.so.1"'
	compile app probe.c lib/libtorch.so
	holdall pack ./app -L lib -o bundle "$@"
}

# Its library links libibverbs, as libfabric does.
pack_verbs_user() {
	library lib/libtorch.so greet linked -DNEXT=help lib/libibverbs.so.1
	compile app probe.c lib/libtorch.so -Wl,-rpath-link,lib
	holdall pack ./app -L lib -o bundle "$@"
}

ask() {
	on_host "$@" -- bundle dlopen libtorch.so greet 2>&1
}

make_devices() {
	mkdir devices
	touch devices/uverbs0
	DEVICES=devices=/dev/infiniband
}

@test "a library that opens libibverbs gets the host's, with its providers and NCCL's plug-ins" {
	needs_namespaces
	verbs lib
	verbs host
	provider host
	library host/libfabric.so.1 fabric fabric
	library host/libnccl-net.so greet plug-in -DNEXT=fabric host/libfabric.so.1
	library host/libunrelated.so.1 greet unrelated
	pack_nccl_user
	expect_not_in "$(files_of bundle)" libibverbs
	expect_in "$(ask)" 'libibverbs.so.1: cannot open'
	expect "$(ask host=/usr/lib64)" host
	for name in {/usr/lib64/libibverbs/,}libmock-rdmav34.so; do
		expect "$(on_host host=/usr/lib64 -- bundle dlopen "$name" greet)" 'provider netlink'
	done
	expect "$(on_host host=/usr/lib64 -- bundle dlopen libnccl-net.so greet)" 'plug-in fabric'
	run -1 on_host host=/usr/lib64 -- bundle dlopen libunrelated.so.1 greet

	needs_ptrace
	pack_nccl_user --trace -- dlopen libtorch.so greet
	expect_not_in "$(files_of bundle)" libibverbs
}

@test "a linked libibverbs is packed for a host with none, and gives way to a host's that serves" {
	needs_namespaces
	make_devices
	verbs lib
	pack_verbs_user
	expect "$(ask)" 'linked lib'
	verbs host
	provider host
	expect "$(ask host=/usr/lib64 "$DEVICES")" 'linked host'

	verbs host V0
	provider host
	expect "$(ask host=/usr/lib64)" 'linked lib'
	run -0 ask host=/usr/lib64 "$DEVICES"
	expect_in "$output" 'an rdma-core that is incompatible with libtorch.so'
	expect_in "$output" 'linked lib'
}

@test "a libibverbs that is packed with its providers stays" {
	needs_namespaces
	make_devices
	verbs lib
	provider lib
	pack_verbs_user --add lib/libibverbs
	verbs host
	provider host
	expect "$(ask host=/usr/lib64 "$DEVICES")" 'linked lib'
	expect "$(ask "$DEVICES")" 'linked lib'
}

@test "a UCX module gets the host's libraries although the packer has none" {
	needs_namespaces
	verbs host
	library host/libmlx5.so.1 direct direct -DNEXT=help host/libibverbs.so.1
	library lib/ucx/libuct_ib.so.0 greet module -DNEXT=direct host/libmlx5.so.1
	library lib/libucs.so.0 core core
	compile app probe.c lib/libucs.so.0
	expect_silent holdall pack ./app -L lib --minimal -o bundle
	on_host -- bundle exit 0
	expect "$(on_host host=/usr/lib64 -- bundle dlopen libuct_ib.so.0 greet)" 'module direct host'
}

@test "each start and the doctor warn if the host has devices and lacks the libraries" {
	needs_namespaces
	make_devices
	pack_nccl_user
	expect_silent on_host -- bundle exit 0
	for _ in 1 2; do
		run -0 on_host "$DEVICES" -- bundle exit 0
		expect_in "$output" 'no libibverbs.so.1, so NCCL, UCX and MPI may fall back to TCP'
	done
	run -0 on_host "$DEVICES" -- bundle --holdall-doctor
	expect_in "$output" '[no-infiniband]'
	verbs host
	run -0 on_host host=/usr/lib64 "$DEVICES" -- bundle exit 0
	expect_in "$output" 'no providers'
	provider host
	expect_silent on_host host=/usr/lib64 "$DEVICES" -- bundle exit 0

	pack_nccl_user --sandbox --allow net
	run on_host host=/usr/lib64 "$DEVICES" -- bundle exit 0
	expect_in "$output" 'the sandbox hides all InfiniBand devices'
}
