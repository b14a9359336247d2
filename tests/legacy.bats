# Old binaries: each case fails natively, is diagnosed, and runs once packed.

load support/common

@test "case A: a 32-bit program on a system without its loader" {
	needs_namespaces
	CC="cc -m32" compile profiler probe.c
	holdall pack "$HOLDALL" -o holdall
	run -1 in_empty_root profiler
	expect_in "$output" 'execvp /profiler: No such file'
	run -1 in_empty_root --ro-bind profiler /profiler -- holdall doctor /profiler
	expect_in "$output" 'is an intact 32-bit i386 program'
	expect_in "$output" '/lib/ld-linux.so.2'
	expect_in "$output" '[missing-interpreter]'
	expect_in "$output" 'holdall pack /profiler --from debian:auto'
	holdall pack ./profiler -o bundle
	expect "$(in_empty_root bundle)" probe
}

@test "case B: a JNI library outside java.library.path, built for another libcudart" {
	library built-for/libcudart.so.4 cudaNewCall seven-7
	library host/libcudart.so.4 cudaOldCall old
	compile app/libnative.so native_method.c -shared -fPIC built-for/libcudart.so.4 -Wl,-z,now
	javac -d app "$FIXTURES/Native.java"
	export LD_LIBRARY_PATH=$PWD/host
	for flag in -Dnothing -Djava.library.path=app; do
		run -1 /usr/bin/java $flag -cp app Native
		expect_in "$output" UnsatisfiedLinkError
	done
	expect "$(findings 1 app/libnative.so | sed -E 's/(, )?warning no-d(river|evice)//')" "error undefined-symbol, warning jni-library-path"
	expect_in "$(holdall doctor app/libnative.so)" "built against another build of $PWD/host/libcudart.so.4"
	expect "$(findings 0 app/libnative.so -L built-for | sed -E 's/(, )?warning no-d(river|evice)//')" "warning jni-library-path, warning shadowed-library"
	holdall pack /usr/bin/java -L built-for --add app --arg -cp --arg "\${ROOT}$PWD/app" --arg Native -o bundle --level fast
	expect "$(./bundle)" 7
}

make_case_c() {
	compile lib/libruntime.so runtime_library.c -shared -fPIC
	library lib/libdriver.so driver driver
	compile lib/libearly.so early_user.c -shared -fPIC
}

@test "case C: an underlinked library works in every link order" {
	make_case_c
	crashes=0
	for order in {runtime,driver,early}\ {runtime,driver,early}\ {runtime,driver,early}; do
		read -ra names <<<"$order"
		[ "$(printf '%s\n' "${names[@]}" | sort -u | wc -l)" = 3 ] || continue
		caller app early_result -Llib "${names[@]/#/-l}" '-Wl,-rpath,$ORIGIN/lib'
		(ulimit -c 0 && ./app) >/dev/null 2>&1 || crashes=$((crashes + 1))
		expect "$(findings 0 ./app)" "warning underlinked"
		run -0 holdall pack ./app -o bundle
		expect_in "$output" "libearly.so is initialised after $PWD/lib/libruntime.so"
		expect "$(./bundle)" ready
	done
	expect $crashes 3
	expect_in "$(holdall inspect bundle)" 'libearly.so is initialised after'
}

@test "case C for i386 and musl, and for a linker that leaves no spare entry" {
	for compiler in "cc -m32" musl-gcc "cc -fuse-ld=lld"; do
		export CC=$compiler
		make_case_c
		for order in "runtime early" "early runtime"; do
			read -ra names <<<"$order"
			caller app early_result -Llib "${names[@]/#/-l}" '-Wl,-rpath,$ORIGIN/lib'
			holdall pack ./app -o bundle
			expect "$(./bundle)" ready
		done
	done
}

@test "the repair changes no binding, and is not made where it would" {
	make_case_c
	library lib/libfirst.so greet first
	compile lib/libruntime.so runtime_library.c -shared -fPIC "$FIXTURES/library.c"
	caller app greet -Llib -lfirst -lruntime -learly '-Wl,-rpath,$ORIGIN/lib'
	holdall pack ./app -o bundle
	expect "$(./bundle)" first

	# Here the provider is loaded late, and listing it would put it before libfirst.
	library lib/libouter.so outer outer -DNEXT=greet -Llib -lfirst -lruntime '-Wl,-rpath,$ORIGIN'
	caller app outer -Llib -learly -louter '-Wl,-rpath,$ORIGIN/lib'
	run -0 holdall pack ./app -o bundle
	expect_in "$output" 'cannot be repaired safely'
	expect "$(./bundle)" "outer first"
}

@test "a provider that is loaded late is still initialised first" {
	make_case_c
	library lib/libouter.so outer outer -Llib -lruntime '-Wl,-rpath,$ORIGIN'
	caller app early_result -Llib -learly -louter '-Wl,-rpath,$ORIGIN/lib'
	run -0 holdall pack ./app -o bundle
	expect_in "$output" repaired
	expect "$(./bundle)" ready
}

@test "underlinking without constructors needs no repair" {
	library lib/libinner.so inner inner
	library lib/libouter.so outer outer -DNEXT=inner
	caller app outer -Llib -linner -louter '-Wl,-rpath,$ORIGIN/lib'
	expect_silent holdall pack ./app -o bundle
	expect_in "$(holdall doctor ./app)" 'is harmless here'
}

@test "executable stacks, in a program and in a plug-in" {
	for compiler in cc "cc -m32"; do
		export CC=$compiler
		caller app on_stack "$FIXTURES/stack_code.c" -z execstack
		holdall pack ./app -o bundle
		expect "$(./bundle)" ran
		compile libstack.so stack_code.c -shared -fPIC -z execstack
		pack_probe --add ./libstack.so
		expect "$(./bundle dlopen libstack.so on_stack)" ran
	done
}

@test "text relocations, and files with only the old hash table" {
	export CC="cc -m32 -Wl,--hash-style=sysv"
	library libgreet.so greet old -fno-PIC -Wl,-z,notext "-Wl,-rpath,/nowhere" 2>/dev/null
	readelf -d libgreet.so | grep -q TEXTREL
	caller app greet libgreet.so '-Wl,-rpath,$ORIGIN'
	echo data >data
	holdall pack ./app --add data -o bundle
	expect "$(./bundle)" old
	expect "$(findings 0 ./app)" ""
}

@test "a 32-bit program without large-file support gets a warning" {
	CC="cc -m32" compile app path_user.c
	run -0 holdall pack ./app -o bundle
	expect_in "$output" '64-bit inode numbers'
	expect "$(findings 0 bundle)" "warning small-inodes"
	CC="cc -m32 -D_FILE_OFFSET_BITS=64" compile app path_user.c
	expect_silent holdall pack ./app -o bundle
}

@test "a kernel that is too old is named at start" {
	pack_probe
	refuses 125 'its libc requires Linux 3.2.0' setarch --uname-2.6 ./bundle
}

@test "a missing instruction set is named at start" {
	needs_real_stub "ASan does not run under qemu-user"
	compile app probe.c -Wl,-z,x86-64-v3
	holdall pack ./app -o bundle
	refuses 125 'requires an x86-64-v3 CPU, and this one is x86-64-v2' qemu-x86_64 -cpu Nehalem ./bundle
}

@test "a kernel without 32-bit support is named at start" {
	needs_ptrace
	CC="cc -m32" pack_probe
	refuses 125 'ia32_emulation' strace -o /dev/null -e inject=execve:error=ENOEXEC ./bundle
}

@test "an old program writes beside its executable, from an extracted tree" {
	CC="cc -m32 -D_FILE_OFFSET_BITS=64" compile tool/app path_user.c
	holdall pack tool/app --map tool=/opt/tool --arg write --arg '${ROOT}/opt/tool/settings' -o bundle
	holdall extract bundle tree
	mv tree moved
	moved/run
	expect "$(cat moved/opt/tool/settings)" written
}

@test "execlp works under a glibc from before execvpe" {
	mkdir lib
	LC_ALL=C sed 's/execvpe/missing/g' "$(cc -print-file-name=libc.so.6)" >lib/libc.so.6
	compile app path_user.c -pthread '-Wl,-rpath,$ORIGIN/lib'
	holdall pack ./app --add /usr/bin/uname -o bundle
	expect "$(./bundle execlp uname)" Linux
	expect "$(./bundle execlp whoami)" "$(whoami)"
}
