# Bundles as OCI images. Apptainer runs them in tests/full/release.bats.

load support/common
load support/gpu

# Unpacks ./image.tar into ./rootfs as an engine would, by way of skopeo.
unpack_image() {
	skopeo --insecure-policy copy --quiet oci-archive:image.tar dir:copy
	mkdir rootfs
	tar -xf "copy/$(jq -r '.layers[0].digest[7:]' copy/manifest.json)" -C rootfs
	skopeo inspect --config oci-archive:image.tar >image.json
}

@test "skopeo takes the image, and crun runs it read-only, with nothing to unpack" {
	needs_real_stub "an image holds no libraries for a dynamic stub"
	needs_namespaces
	needs_root
	holdall pack /usr/bin/python3 -o bundle
	holdall export bundle -o image.tar
	unpack_image
	crun spec
	jq --slurpfile image image.json '.process.terminal = false | del(.linux.resources) | .mounts |= map(select(.type != "cgroup")) |
		.process.args = $image[0].config.Entrypoint + ["-c", "import json, sys; print(json.__file__)"]' config.json >new
	mv new config.json
	run -0 unshare -m sh -c 'mount -t tmpfs none /sys/fs/cgroup && exec "$@"' - crun --root "$PWD/state" --cgroup-manager disabled run holdall-test
	expect_in "$output" /holdall/usr/lib/python3
}

@test "a GPU image finds the driver that an engine mounts" {
	needs_real_stub "an image holds no libraries for a dynamic stub"
	needs_namespaces
	mock_driver driver
	cuda_program app driver/libcuda.so.1
	holdall pack ./app -o bundle
	holdall export bundle -o image.tar
	unpack_image
	mkdir -p rootfs/usr/lib64
	expect "$(bwrap --ro-bind rootfs / --proc /proc --ro-bind driver /usr/lib64 --clearenv --setenv LD_LIBRARY_PATH \
		"$(jq -r '.config.Env[0][16:]' image.json)" /holdall/run dlopen libcuda.so.1 driver_text)" 'driver 13000, compiler of driver'
}

@test "an image asks for the driver's capabilities that the bundle uses" {
	capabilities() {
		holdall pack "$@" -o bundle
		holdall export bundle -o image.tar
		skopeo inspect --config oci-archive:image.tar | jq -r '.config.Env // [] | .[]' | sed -n 's/^NVIDIA_DRIVER_CAPABILITIES=//p'
	}
	compile probe probe.c
	expect "$(capabilities ./probe)" ''
	expect "$(capabilities ./probe --host-lib libcuda.so.1)" compute,utility
	expect "$(capabilities ./probe --add libvulkan.so.1)" utility,graphics,display
	compile encoder finder.c '-DHELD="libcuda.so.1","libnvidia-encode.so.1",'
	expect "$(capabilities ./encoder)" compute,utility,video
}

@test "one bundle always gives one image, and a failure leaves nothing" {
	pack_probe
	holdall export bundle -o one.tar
	(umask 077 && holdall export bundle -o two.tar)
	cmp one.tar two.tar
	refuses 2 'requires -o' holdall export bundle
	refuses 1 'the bundle itself' holdall export bundle -o ./bundle
	flip_bit bundle $(($(stat -c %s bundle) - 100000))
	refuses 1 damaged holdall export bundle -o three.tar
	[ ! -e three.tar ]
}
