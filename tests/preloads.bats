# What the caller preloads brings its own libraries, and opens nothing else of the host.

load support/common
load support/gpu

setup_host() {
	needs_namespaces
	needs_real_stub "the sanitized stub would load the preload too"
	library host/libdeep.so.1 deep deep
	library host/libhelper.so.1 help helper -DNEXT=deep host/libdeep.so.1
	library host/liboverlay.so greet overlay -DNEXT=help host/libhelper.so.1
	library host/libunrelated.so.1 greet unrelated
}

# preloading PRELOAD ARG...: runs ./bundle on a host whose libraries are those of ./host.
preloading() {
	STUB_MOUNTS="--setenv LD_PRELOAD $1" on_host host=/usr/lib64 -- bundle "${@:2}"
}

@test "a preload gets what it needs, by path, by name and with \$LIB" {
	setup_host
	pack_probe
	for preload in /usr/lib64/liboverlay.so liboverlay.so '/usr/$LIB/liboverlay.so' /work/host/liboverlay.so:libdeep.so.1; do
		expect "$(preloading "$preload" dlopen libhelper.so.1 help 2>/dev/null)" 'helper deep'
		run -1 preloading "$preload" dlopen libunrelated.so.1 greet
	done
}

@test "a start without the preload sees none of its libraries, and a child with it does" {
	setup_host
	pack_probe
	expect "$(preloading liboverlay.so spawn /proc/self/exe dlopen liboverlay.so greet)" 'overlay helper deep'
	run -1 on_host host=/usr/lib64 -- bundle dlopen libhelper.so.1 help
}

@test "a packed library wins over the host's, also one that is only a plug-in" {
	setup_host
	library plugins/libhelper.so.1 help packed
	pack_probe --add plugins
	expect "$(preloading liboverlay.so dlopen liboverlay.so greet)" 'overlay packed'
}

@test "the host's build of a packed library is taken if the preload needs it" {
	setup_host
	library lib/libhelper.so.1 old packed
	compile probe probe.c lib/libhelper.so.1
	holdall pack ./probe -L lib -o bundle
	expect "$(preloading liboverlay.so dlopen liboverlay.so greet)" 'overlay helper deep'
	expect "$(on_host host=/usr/lib64 -- bundle dlopen libhelper.so.1 old)" packed
}

@test "a preload that changes gets its new needs" {
	setup_host
	pack_probe
	preloading liboverlay.so exit 0
	library host/libnew.so.1 help new
	library host/liboverlay.so greet overlay -DNEXT=help host/libnew.so.1
	expect "$(preloading liboverlay.so dlopen liboverlay.so greet)" 'overlay new'
}
