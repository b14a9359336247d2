# Graphics and compute drivers, as mocks. tests/full/graphics.bats has Mesa and PoCL.

load support/common
load support/gpu

# pack_user LOADER [FLAG...]: a bundle of the probe fixture that links a neutral loader.
pack_user() {
	library "lib/$1" neutral loader
	compile app probe.c "lib/$1" "${@:2}"
	LD_LIBRARY_PATH=${SEARCH-$PWD/lib} holdall pack ./app -o bundle
}

@test "each kind of manifest leads to its driver and to what that needs" {
	needs_namespaces
	library host/libllvm.so.1 compile ', compiled'
	library host/libunrelated.so.1 greet unrelated
	for name in libvulkan_mock.so libEGL_mock.so.0 libGLX_mock.so.0 libmockcl.so; do
		library "host/$name" greet "$name" -DNEXT=compile host/libllvm.so.1
	done
	mkdir -p share/{vulkan/icd.d,glvnd/egl_vendor.d} etc/OpenCL/vendors
	printf '{"ICD": {\n"library_path" : "libvulkan_mock.so"}}' >share/vulkan/icd.d/mock.json
	printf '{"ICD": {"library_path":"libEGL_mock.so.0"}}' >share/glvnd/egl_vendor.d/mock.json
	printf 'libmockcl.so\r\n' >etc/OpenCL/vendors/mock.icd
	host=(host=/usr/lib64 share=/usr/share etc=/etc)
	for pair in libvulkan.so.1:libvulkan_mock.so libEGL.so.1:libEGL_mock.so.0 libGLX.so.0:libGLX_mock.so.0 libOpenCL.so.1:libmockcl.so; do
		pack_user "${pair%:*}"
		expect_in "$(on_host "${host[@]}" -- bundle dlopen "${pair#*:}" greet)" "${pair#*:}"
		run -1 on_host "${host[@]}" -- bundle dlopen libunrelated.so.1 greet
	done
	run -1 on_host "${host[@]}" -- bundle dlopen libvulkan_mock.so greet
}

# shared_library FOLDER VERSION-SCRIPT [FLAG...]: libshared.so.1, whose `old` gives its folder.
shared_library() {
	echo "$2" >versions
	library "$1/libshared.so.1" old "$1" ${2:+-Wl,--version-script=versions} "${@:3}"
}

who_wins() {
	LD_LIBRARY_PATH=$PWD/host ./bundle dlopen libshared.so.1 old
}

@test "the host's build of a shared library wins only if a driver needs it" {
	compile new.o library.c -c -fPIC -DNAME=new '-DTEXT="new"'
	shared_library lib 'V1 { old; };'
	shared_library host 'V1 { old; }; V2 { new; } V1;' new.o
	pack_user libGLX.so.0 lib/libshared.so.1
	library host/libGLX_mock.so.0 greet driver -DNEXT=old host/libshared.so.1
	expect "$(who_wins)" lib
	library host/libGLX_mock.so.0 greet driver -DNEXT=new host/libshared.so.1
	expect "$(who_wins)" host
	expect "$(./bundle dlopen libshared.so.1 old)" lib

	# Also against an RPATH, which beats every library path.
	SEARCH='' pack_user libGLX.so.0 lib/libshared.so.1 '-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib'
	expect "$(who_wins)" host

	# But never if the bundle would lose something.
	shared_library lib 'V1 { old; }; V3 { } V1;'
	pack_user libGLX.so.0 lib/libshared.so.1
	expect "$(who_wins)" lib
}

@test "a library with no symbol versions is judged by its symbols" {
	compile new.o library.c -c -fPIC -DNAME=new '-DTEXT="new"'
	shared_library lib ''
	shared_library host '' new.o
	pack_user libGLX.so.0 lib/libshared.so.1
	for style in gnu sysv; do
		library host/libGLX_mock.so.0 greet driver -DNEXT=old host/libshared.so.1 -Wl,--hash-style=$style
		expect "$(who_wins)" lib
		library host/libGLX_mock.so.0 greet driver -DNEXT=new host/libshared.so.1 -Wl,--hash-style=$style
		expect "$(who_wins)" host
	done
}

@test "a program's descendants get its libraries, whatever another start or the doctor chose" {
	compile new.o library.c -c -fPIC -DNAME=new '-DTEXT="new"'
	shared_library lib ''
	shared_library host '' new.o
	pack_user libGLX.so.0 lib/libshared.so.1
	library host/libGLX_mock.so.0 greet driver -DNEXT=new host/libshared.so.1
	export PROGRAM
	PROGRAM=$(./bundle exe)
	child='env -i "$PROGRAM" dlopen libshared.so.1 old'
	without='env -u LD_LIBRARY_PATH ./bundle'
	expect "$(LD_LIBRARY_PATH=$PWD/host ./bundle system "$without dlopen libshared.so.1 old; $child" | xargs)" 'lib host'
	expect "$(LD_LIBRARY_PATH=$PWD/host ./bundle system "$without --holdall-doctor >/dev/null; $child")" host
	expect "$(./bundle system "LD_LIBRARY_PATH=host ./bundle dlopen libshared.so.1 old; $child" | xargs)" 'host lib'
}

@test "drivers that different callers name keep their own helpers" {
	pack_user libvulkan.so.1
	for name in one two; do
		library "$name/libhelper.so.1" help " $name"
		library "$name/libvulkan_mock.so" greet driver -DNEXT=help "$name/libhelper.so.1" '-Wl,-rpath,$ORIGIN'
		echo '{"ICD": {"library_path": "./libvulkan_mock.so"}}' >"$name/icd.json"
	done
	export PROGRAM
	PROGRAM=$(./bundle exe)
	run -0 env "VK_DRIVER_FILES=$PWD/one/icd.json" ./bundle system \
		'VK_DRIVER_FILES=$PWD/two/icd.json ./bundle exit 0; "$PROGRAM" dlopen "$PWD/one/libvulkan_mock.so" greet'
	expect_in "$output" one
}

@test "a driver gets what it opens by name, and what that needs and opens" {
	needs_namespaces
	library host/libdeep.so.1 deep deep
	library host/libclang.so.1 help compiled -DNEXT=deep host/libdeep.so.1
	compile host/libigc.so.1 opener.c -shared -fPIC -Dgreet=help '-DOPENS="libclang.so.1"'
	compile host/libmockcl.so opener.c -shared -fPIC '-DOPENS="libigc.so.1"'
	mkdir -p etc/OpenCL/vendors
	echo /usr/lib64/libmockcl.so >etc/OpenCL/vendors/mock.icd
	pack_user libOpenCL.so.1
	expect "$(on_host host=/usr/lib64 etc=/etc -- bundle dlopen /usr/lib64/libmockcl.so greet)" 'compiled deep'
}

@test "Level Zero gets the host's driver and its compiler" {
	needs_namespaces
	library host/libigc.so.1 help compiled
	compile host/libze_intel_gpu.so.1 opener.c -shared -fPIC '-DOPENS="libigc.so.1"'
	pack_user libze_loader.so.1
	expect "$(on_host host=/usr/lib64 -- bundle dlopen libze_intel_gpu.so.1 greet)" compiled
}

@test "ALSA gets the host's plug-ins and what they need, wherever the host keeps them" {
	needs_namespaces
	library host/libpulse.so.0 call calls
	library host/libavcodec.so.1 encode encodes
	library host/alsa-lib/libasound_module_pcm_pulse.so greet pulse -DNEXT=call host/libpulse.so.0
	library host/alsa-lib/libasound_module_pcm_a52.so greet a52 -DNEXT=encode host/libavcodec.so.1
	pack_user libasound.so.2
	plugin=/usr/lib/x86_64-linux-gnu/alsa-lib/libasound_module_pcm_pulse.so
	expect "$(on_host host=/usr/lib64 -- bundle dlopen $plugin greet)" 'pulse calls'
	run -1 on_host host=/usr/lib64 -- bundle dlopen libavcodec.so.1 encode
}
