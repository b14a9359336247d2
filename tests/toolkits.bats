# An environment's own CUDA beats the host's toolkit. All the libraries are mocks.

load support/common
load support/rules

WHEELS=env/lib/nvidia

# The host's toolkit has what the wheels have, and more.
make_toolkits() {
	local name
	for name in libcublasLt.so.13 libnvrtc.so.13; do
		library "$WHEELS/cu13/lib/$name" origin wheel
		library "toolkit/$name" origin host
	done
	for name in libcufft.so.12 libcudart.so.12 libamdhip64.so.6 libplain.so.1; do
		library "toolkit/$name" origin host
	done
	compile env/bin/app probe.c
	export LD_LIBRARY_PATH=$PWD/toolkit
}

# module NAME LIBRARY [FLAG...]: a plug-in that links it, and has no search path for the wheels.
module() {
	library "env/lib/extensions/$1.so" greet from -DNEXT=origin "toolkit/$2" "${@:3}"
}

ask_module() {
	LD_LIBRARY_PATH='' ./bundle dlopen "$PWD/env/lib/extensions/$1.so" greet
}

of_the_host() {
	files_of bundle | sed -n "s,^$PWD/toolkit/,,p" | xargs
}

@test "a module gets the wheel's library, although LD_LIBRARY_PATH or its RPATH has the host's" {
	make_toolkits
	module blas libcublasLt.so.13
	module compiler libnvrtc.so.13 "-Wl,--disable-new-dtags,-rpath,$PWD/toolkit"
	holdall pack env/bin/app -o bundle
	expect "$(of_the_host)" ''
	expect "$(ask_module blas), $(ask_module compiler)" 'from wheel, from wheel'
}

@test "so it is in a conda environment and in a virtual one" {
	make_toolkits
	module blas libcublasLt.so.13
	module fft libcufft.so.12
	mkdir env/conda-meta
	holdall pack env -o bundle
	expect "$(ask_module blas), $(of_the_host)" 'from wheel, '

	rmdir env/conda-meta
	/usr/bin/python3 -m venv --without-pip env
	holdall pack env/bin/python --level fast -o bundle
	expect_in "$(files_of bundle)" cu13/lib/libcublasLt.so.13
	expect "$(of_the_host)" ''
}

@test "the host's toolkit is not taken for its path in a program that has its own" {
	setup_root
	put /usr/local/cuda/nvvm/libdevice.bc
	HOLDS=/usr/local/cuda/nvvm put_program /opt/app/bin/app
	holdall pack --from root /opt/app/bin/app -o bundle
	expect_in "$(files_of bundle)" libdevice
	put_libraries /opt/app/lib/libcudart.so.13
	run -0 holdall pack --from root /opt/app/bin/app -o bundle
	expect_in "$output" /usr/local/cuda/nvvm
	expect_not_in "$(files_of bundle)" libdevice
}

@test "what the wheels lack stays out with a warning, unless an option or a trace asks for it" {
	make_toolkits
	module fft libcufft.so.12
	module older libcudart.so.12
	module amd libamdhip64.so.6
	module plain libplain.so.1
	run -0 holdall pack env/bin/app -o bundle
	expect_in "$output" "libcufft.so.12 (required by $PWD/env/lib/extensions/fft.so): only the host's"
	expect_in "$output" "--add $PWD/toolkit/libcufft.so.12"
	expect "$(of_the_host)" libplain.so.1

	holdall pack env/bin/app --add toolkit/libcufft.so.12 -o bundle
	expect "$(ask_module fft), $(of_the_host)" 'from host, libcufft.so.12 libplain.so.1'
	holdall pack env/bin/app -L toolkit -o bundle
	expect "$(ask_module fft)" 'from host'
	needs_ptrace
	holdall pack env/bin/app -o bundle --trace -- dlopen "$PWD/env/lib/extensions/fft.so" greet
	expect "$(ask_module fft)" 'from host'
	expect_not_in "$(of_the_host)" libcudart
}

@test "a name in a file or a rule brings nothing of the host's toolkit" {
	make_toolkits
	compile fft.o opener.c -c -fPIC -Dgreet=fft '-DOPENS="libcufft.so.12"'
	compile plain.o opener.c -c -fPIC -Dgreet=plain '-DOPENS="libplain.so.1"'
	compile env/bin/app probe.c fft.o plain.o
	printf '[mine]\nfile = /app$\nlibrary = %s libamdhip64.so.6\n' "$PWD/toolkit/libcudart.so.12" >mine.ini
	holdall pack env/bin/app --rules mine.ini -o bundle
	expect "$(of_the_host)" libplain.so.1
}

@test "a toolkit's library that the program opens and the bundle lacks is named" {
	compile compiler.o opener.c -c -fPIC -Dgreet=compiler '-DOPENS="libnvrtc.so.99"'
	compile plain.o opener.c -c -fPIC -Dgreet=plain '-DOPENS="libplain.so.1"'
	compile app probe.c compiler.o plain.o
	run -0 holdall pack ./app -o bundle
	expect "$(grep -o 'not in the bundle: [^;]*' <<<"$output")" 'not in the bundle: libnvrtc.so'
	expect_in "$(holdall inspect bundle)" 'a CUDA or ROCm library that it may load'

	library toolkit/libnvrtc.so.99 origin host
	expect "$(warning_codes ./app --add toolkit/libnvrtc.so.99)" ''
	expect "$(warning_codes ./app --host-lib libnvrtc.so.99)" ''
	expect "$(warning_codes ./app -L toolkit --exclude 'libnvrtc*')" ''
}

@test "the host's toolkit serves an environment with none, and a program that cannot start without it" {
	make_toolkits
	compile env/bin/app probe.c toolkit/libcufft.so.12 toolkit/libnvrtc.so.13
	holdall pack env/bin/app -o bundle
	expect "$(of_the_host)" libcufft.so.12

	rm -r "$WHEELS"
	library "$WHEELS/nccl/lib/libnccl.so.2" origin wheel
	compile env/bin/app probe.c
	module blas libcublasLt.so.13
	holdall pack env/bin/app -o bundle
	expect "$(ask_module blas)" 'from host'
}

@test "TensorRT's and NVSHMEM's parts are found by their bare names" {
	parts=(libnvinfer_builder_resource_sm90.so.10.15.1 nvshmem_transport_ibrc.so.7)
	for name in libnvinfer.so.10 libnvshmem_host.so.3 "${parts[@]}"; do
		library "toolkit/$name" greet "$name" -Wl,-soname,"${name/#libnvinfer_builder/do_not_link}"
	done
	compile app probe.c toolkit/lib{nvinfer.so.10,nvshmem_host.so.3}
	holdall pack ./app -L toolkit --minimal -o bundle
	rm -r toolkit
	for name in "${parts[@]}"; do
		expect "$(./bundle dlopen "$name" greet)" "$name"
	done
}
