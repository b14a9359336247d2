# AArch64 bundles, packed here from the cross compiler's root and run under qemu-user.

load support/common
load support/arm
load support/gpu

export CC=aarch64-linux-gnu-gcc ROOT=/usr/aarch64-linux-gnu

@test "an AArch64 bundle unpacks, starts and starts itself again, with small and large pages" {
	needs_arm
	library libgreet.so greet right
	compile probe probe.c
	echo packed >data
	holdall pack ./probe --from $ROOT --add ./libgreet.so --add ./data --map data=/usr/share/data -o bundle
	expect "$(holdall inspect bundle --json | jq -r .arch)" aarch64
	rm probe libgreet.so
	for page in 4096 65536; do
		holdall cache clear
		expect "$(on_arm $page ./bundle dlopen libgreet.so greet)" right
		expect "$(on_arm $page ./bundle cat /usr/share/data)" packed
		run -9 on_arm $page ./bundle exec /proc/self/exe exit 9
		expect_not_in "$(on_arm $page ./bundle state)" LD_
		on_arm $page ./bundle --holdall-verify
	done
}

@test "its probe asks an AArch64 driver" {
	needs_arm
	mock_driver driver -DCAPABILITY=87
	cuda_program app -DARCH=87 driver/libcuda.so.1
	holdall pack ./app --from $ROOT -o bundle
	export LD_LIBRARY_PATH=$PWD/driver
	expect "$(on_arm 4096 ./bundle dlopen libcuda.so.1 driver_text)" 'driver 13000, compiler of driver'
	mock_driver driver -DCAPABILITY=72
	refuses 125 no-kernel-image on_arm 4096 ./bundle
}

@test "here it is diagnosed, and beside an x86-64 program it is only data" {
	needs_real_stub "the sanitized build has no AArch64 runtime"
	compile folder/arm probe.c
	holdall pack folder/arm --from $ROOT -o bundle
	expect "$(findings 1 bundle)" 'error wrong-architecture'
	refuses 125 'it is for aarch64' holdall run bundle
	refuses 1 'than the main program' holdall pack jq --entry arm=folder/arm
	run -0 holdall pack jq --add folder -o bundle
	expect "$output" ""
}
