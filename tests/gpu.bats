# CUDA programs against a mock driver. tests/gpu/run meets the real one.

load support/common
load support/gpu

ASK=(dlopen libcuda.so.1 driver_text)

@test "the driver and the link stubs are never packed: linked, added, in a folder or traced" {
	mock_driver toolkit/stubs -DINIT_RESULT=34
	library toolkit/stubs/libcublas.so.13 product stub
	library toolkit/libcublas.so.13 product real
	mock_driver driver
	compile app probe.c toolkit/stubs/lib{cuda.so.1,cublas.so.13} "-Wl,-rpath,$PWD/toolkit/stubs:$PWD/toolkit"
	holdall pack ./app --add ./toolkit --add ./driver -o bundle
	expect "$(files_of bundle | grep -E 'libcu|nvidia')" "$PWD/toolkit/libcublas.so.13"
	expect "$(holdall inspect bundle --json | jq -c '[.host_libraries, .cuda.required]')" '[["libcuda.so.1"],true]'
	expect "$(LD_LIBRARY_PATH=$PWD/toolkit/stubs:$PWD/driver ./bundle "${ASK[@]}")" 'driver 13000, compiler of driver'

	compile probe probe.c
	run -0 holdall pack ./probe --add ./driver/libcuda.so.1 -o bundle
	expect_in "$output" 'drivers come from the host'
	expect_not_in "$(files_of bundle)" libcuda

	needs_ptrace
	library extra/libhelper.so.1 help helper
	mock_driver driver extra/libhelper.so.1
	LD_LIBRARY_PATH=$PWD/driver:$PWD/extra holdall pack ./probe -o bundle --trace -- "${ASK[@]}"
	expect "$(files_of bundle | grep -cE 'libcuda|nvidia|libhelper')" 0
	expect "$(holdall inspect bundle --json | jq -c .drivers)" '["cuda"]'
}

@test "a trace leaves out what only a driver needs, whatever its name" {
	needs_ptrace
	library extra/libaa.so.1 inner inner
	library extra/libab.so.1 outer outer extra/libaa.so.1
	library extra/libzz.so.1 last last
	mock_driver driver extra/lib{ab,zz}.so.1
	compile probe probe.c
	export LD_LIBRARY_PATH=$PWD/driver:$PWD/extra
	holdall pack ./probe -o bundle --trace -- "${ASK[@]}"
	expect_not_in "$(files_of bundle)" /extra/
	holdall pack ./probe -o bundle --trace -- dlopen libab.so.1 outer
	expect_in "$(files_of bundle)" /extra/libaa.so.1
}

@test "the toolkit brings what it loads at run time" {
	for name in cublasLt.so.13 nvrtc.so.13 nvrtc-builtins.so.13.0 cufft.so.12 nvJitLink.so.13 cudnn.so.9 \
		cudnn_ops.so.9 cudnn_engines_precompiled.so.9 cupti.so.13 nvperf_host.so cusparse.so.12; do
		library "cuda/lib$name" greet "$name"
	done
	compile app probe.c cuda/lib{cudnn.so.9,cufft.so.12,cupti.so.13}
	holdall pack ./app -L cuda -o bundle
	mv cuda gone
	for name in cublasLt.so.13 nvrtc.so.13 nvrtc-builtins.so.13.0 nvJitLink.so.13 cudnn_ops.so.9 \
		cudnn_engines_precompiled.so.9 nvperf_host.so; do
		expect "$(./bundle dlopen "lib$name" greet)" "$name"
	done
	expect_not_in "$(files_of bundle)" cusparse
}

@test "the driver is found wherever hosts keep it, and its folder stays hidden" {
	needs_namespaces
	mock_driver driver
	library driver/libunrelated.so.1 greet unrelated
	cuda_program app
	holdall pack ./app -o bundle
	for place in /usr/lib/x86_64-linux-gnu{,/nvidia/current} /usr/lib64 /usr/lib /usr/lib/wsl/lib \
		/run/opengl-driver/lib /usr/local/nvidia/lib64; do
		expect "$(on_host "driver=$place" -- bundle "${ASK[@]}")" 'driver 13000, compiler of driver'
		run -1 on_host "driver=$place" -- bundle dlopen libunrelated.so.1 greet
	done
	mkdir -p other/{etc,opt}
	cp -a driver other/opt/
	unshare -r /sbin/ldconfig -r other /opt/driver
	expect "$(on_host other/etc=/etc other/opt=/opt -- bundle "${ASK[@]}")" 'driver 13000, compiler of driver'
}

@test "a repeat start does not call cuInit, and notices an upgrade" {
	mock_driver driver
	cuda_program app driver/libcuda.so.1
	holdall pack ./app -o bundle
	export LD_LIBRARY_PATH=$PWD/driver MOCK_LOG=$PWD/log
	for _ in 1 2 3; do ./bundle "${ASK[@]}"; done
	expect "$(cat log)" cuInit
	mock_driver driver -DVERSION=11080
	refuses 125 driver-too-old ./bundle
	mock_driver driver -DVERSION=13010
	expect "$(./bundle "${ASK[@]}")" 'driver 13010, compiler of driver'
}

@test "inspect shows each file's CUDA version and targets" {
	compile link.o fatbin.c -c -DARCH=75 -DCODE='""'
	compile ptx.o fatbin.c -c -DARCH=80 -DKIND=1
	compile libkernels.so fatbin.c -shared -DARCH=100 -DFLAGS=0x200000
	cuda_program app -DFLAGS=0x100000 link.o ptx.o -L. -lkernels
	holdall pack ./app -L . --map .=/app -o bundle
	expect "$(holdall inspect bundle --json | jq -c '.cuda | [.version, .required, (.files[] | [.path, .sass, .ptx])]')" \
		'["12.4",false,["/app/app",["sm_90a"],["compute_80"]],["/app/libkernels.so",["sm_100f"],[]]]'
	expect_in "$(holdall inspect bundle)" '12.4 /app/app sm_90a compute_80'
	holdall pack jq -o plain
	expect "$(holdall inspect plain --json | jq -c '[.cuda, .drivers]')" '[null,[]]'
}

@test "without a driver, a bundle starts untouched unless it requires a GPU" {
	needs_no_driver
	cuda_program app
	holdall pack ./app -o bundle
	run -7 ./bundle exit 7
	expect "$output" ""
	expect "$(findings 0 bundle)" 'warning no-driver'
	run -0 ./bundle --holdall-doctor
	expect_in "$output" '[no-driver]'
	mock_driver driver -DINIT_RESULT=100
	expect "$(LD_LIBRARY_PATH=$PWD/driver findings 0 bundle)" 'warning no-device'
	mock_driver driver -DVERSION=11080
	expect "$(LD_LIBRARY_PATH=$PWD/driver findings 1 bundle)" 'error driver-too-old'
	expect "$(findings 1 ./app)" 'error no-driver'
	holdall pack ./app --require-gpu -o bundle
	expect "$(findings 1 bundle)" 'error no-driver'
	refuses 125 "[no-driver]; install NVIDIA's driver 525 or later" ./bundle exit 7
	compile static probe.c -static 2>/dev/null
	refuses 1 'static program' holdall pack ./static --require-gpu
}

# diagnosis PROGRAM-FLAGS DRIVER-FLAGS CODE [CURE]: a start and both doctors agree on it.
diagnosis() {
	# shellcheck disable=SC2086
	cuda_program app $1 && mock_driver driver $2
	holdall pack ./app --require-gpu -o bundle
	export LD_LIBRARY_PATH=$PWD/driver
	if [ -z "$3" ]; then
		./bundle exit 0
		expect "$(findings 0 bundle)" ""
		return
	fi
	refuses 125 "[$3]" ./bundle exit 0
	expect_in "$stderr" "$4"
	expect "$(findings 1 bundle)" "error $3"
	run -125 ./bundle --holdall-doctor
	expect_in "$output" "[$3]"
}

@test "a driver is too old by major version, and by minor only for PTX" {
	diagnosis -DKIND=2 -DVERSION=11080 driver-too-old 'driver 525 or later'
	diagnosis -DKIND=2 -DVERSION=12000 ''
	diagnosis -DKIND=1 -DVERSION=12020 driver-too-old 'driver 550 or later'
	diagnosis -DKIND=1 -DVERSION=12040 ''
}

@test "SASS serves its family upwards, PTX all later GPUs, and a suffix narrows both" {
	diagnosis -DARCH=75 -DCAPABILITY=90 no-kernel-image 'arch=compute_90,code=sm_90'
	diagnosis -DARCH=80 -DCAPABILITY=86 ''
	diagnosis -DARCH=86 -DCAPABILITY=80 no-kernel-image sm_80
	diagnosis '-DARCH=75 -DKIND=1' -DCAPABILITY=120 ''
	diagnosis '-DARCH=90 -DKIND=1 -DFLAGS=0x100000' -DCAPABILITY=100 no-kernel-image compute_90a
	diagnosis '-DARCH=100 -DFLAGS=0x200000' -DCAPABILITY=103 ''
	diagnosis '-DARCH=100 -DKIND=1 -DFLAGS=0x200000' -DCAPABILITY=120 no-kernel-image sm_120
}

@test "code that is compressed with zstd needs a driver for CUDA 12.4, if it is the code for this GPU" {
	diagnosis -DFLAGS=0x8000 -DVERSION=12020 driver-too-old 'driver 550 or later'
	expect_in "$output" zstd
	diagnosis -DFLAGS=0x8000 -DVERSION=12040 ''
	compile later.o fatbin.c -c -DARCH=100 -DFLAGS=0x8000
	diagnosis "$PWD/later.o" -DVERSION=12020 ''
}

@test "a Jetson takes only its own SASS, and PTX" {
	diagnosis -DARCH=80 -DCAPABILITY=87 no-kernel-image sm_87
	diagnosis -DARCH=70 -DCAPABILITY=72 no-kernel-image sm_72
	diagnosis -DARCH=87 -DCAPABILITY=89 no-kernel-image sm_89
	diagnosis -DARCH=87 -DCAPABILITY=87 ''
	diagnosis '-DARCH=80 -DKIND=1' -DCAPABILITY=87 ''
}

@test "a Jetson's driver libraries are the host's, and its devices and JetPack are named" {
	needs_namespaces
	library driver/libnvscibuf.so.1 greet packer
	cuda_program app driver/libnvscibuf.so.1
	holdall pack ./app -L driver --require-gpu -o bundle
	expect_not_in "$(files_of bundle)" libnvsci
	library driver/libnvscibuf.so.1 greet jetson
	mock_driver driver
	tegra=/usr/lib/x86_64-linux-gnu/tegra
	expect "$(on_host driver=$tegra -- bundle dlopen libnvscibuf.so.1 greet)" jetson

	mock_driver driver -DINIT_RESULT=100
	install -m 0 /dev/null node
	refuses 125 'do not have permission to use /dev/nvmap' \
		in_empty_root --as-nobody --ro-bind driver $tegra --ro-bind node /dev/nvmap -- bundle
	mock_driver driver -DVERSION=11040
	refuses 125 'a JetPack with CUDA 12.0' on_host driver=$tegra node=/etc/nv_tegra_release -- bundle
}

@test "a library's targets do not hide the program's" {
	compile libblas.so fatbin.c -shared -DARCH=90
	diagnosis "-DARCH=75 $PWD/libblas.so" '' no-kernel-image 'app has GPU code for sm_75'
}

@test "no device, a hidden one, a stub and a mismatched module are told apart" {
	diagnosis '' -DINIT_RESULT=100 no-device nvidia-smi
	diagnosis '' -DINIT_RESULT=34 no-driver 'stub for linking'
	diagnosis '' -DINIT_RESULT=803 no-driver reboot
	diagnosis '' '' ''
	CUDA_VISIBLE_DEVICES='' diagnosis '' '' no-device CUDA_VISIBLE_DEVICES
}

@test "a device that the user may not open is named" {
	needs_namespaces
	mock_driver driver -DINIT_RESULT=100
	cuda_program app
	holdall pack ./app --require-gpu -o bundle
	install -m 0 /dev/null node
	refuses 125 'do not have permission to use /dev/nvidiactl' \
		in_empty_root --as-nobody --ro-bind driver /usr/lib64 --ro-bind node /dev/nvidiactl -- bundle
}

@test "the forward-compatibility package is used only if it is needed and works" {
	needs_namespaces
	cuda_program app
	holdall pack ./app -o bundle
	ask() {
		on_host driver=/usr/lib64 compat=/usr/local/cuda-12.4/compat -- bundle "${ASK[@]}"
	}
	mock_driver driver -DVERSION=11040
	mock_driver compat -DVERSION=12040
	expect "$(ask)" 'driver 12040, compiler of compat'
	expect "$(LD_LIBRARY_PATH=/usr/lib64 ask)" 'driver 12040, compiler of compat'
	run -0 on_host driver=/usr/lib64 compat=/usr/local/cuda-12.4/compat -- bundle --holdall-doctor
	expect_in "$output" forward-compatible
	mock_driver compat -DVERSION=12040 -DINIT_RESULT=804
	expect "$(ask)" 'driver 11040, compiler of driver'
	mock_driver compat -DVERSION=12040
	mock_driver driver -DVERSION=12020
	expect "$(ask)" 'driver 12020, compiler of driver'
	# One of an older release cannot help, so no driver is asked.
	holdall cache clear
	expect_in "$(HOLDALL_DEBUG=1 ask 2>&1)" 'holdall: queried '
	mv compat/libcuda.so.{580.1,575.9}
	ln -sf libcuda.so.575.9 compat/libcuda.so.1
	holdall cache clear
	HOLDALL_DEBUG=1 run -0 ask
	[[ $output != *'holdall: queried '* ]]
}
