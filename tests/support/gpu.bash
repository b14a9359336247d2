# Mock drivers, and hosts that hold nothing else.

# mock_driver FOLDER [FLAG...]: see tests/fixtures/mock_cuda.c.
mock_driver() {
	compile "$1/libcuda.so.580.1" mock_cuda.c -shared -fPIC -Wl,-soname,libcuda.so.1 "${@:2}"
	ln -sf libcuda.so.580.1 "$1/libcuda.so.1"
	library "$1/libnvidia-ptxjitcompiler.so.1" greet "compiler of $1"
}

# cuda_program PATH [FLAG...]: the probe fixture with GPU code; see tests/fixtures/fatbin.c.
cuda_program() {
	compile "$1" probe.c "$FIXTURES/fatbin.c" "${@:2}"
}

# on_host FOLDER=PLACE... -- FILE [ARG...]: the host is the same from one call to the next.
on_host() {
	local mounts
	read -ra mounts <<<"$STUB_MOUNTS"
	while [ "$1" != -- ]; do
		mounts+=(--ro-bind "${1%%=*}" "${1#*=}")
		shift
	done
	mkdir -p host-root cache
	bwrap --bind host-root / --proc /proc --dev /dev --tmpfs /tmp --bind "$PWD" /work --chdir /work \
		--setenv HOLDALL_CACHE /work/cache "${mounts[@]}" "./$2" "${@:3}"
}

needs_no_driver() {
	! /sbin/ldconfig -p | grep -q 'libcuda\.so\.1' || skip "this machine has NVIDIA's driver"
}
