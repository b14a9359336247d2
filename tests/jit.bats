# What Python programs need to find libraries and to compile code while they run. The packages here
# are stand-ins that take the same steps; tests/gpu runs the real ones.

load support/common
load support/environments
load support/gpu
load support/manual

PYTHON=/usr/bin/python3

# environment FILE...: a virtual environment with these files among its packages.
environment() {
	make_venv "$PWD/env"
	local file
	for file; do
		mkdir -p "$SITE/${file%/*}"
		touch "$SITE/$file"
	done
}

# script PATH LINE...: a script of that environment.
script() {
	python_script "$1" "$PWD/env/bin/python" "${@:2}"
}

# An environment whose `import triton` builds and loads a module, and prints what that returns.
environment_with_triton() {
	environment triton/backends/nvidia/driver.c
	cat >"$SITE/triton/backends/nvidia/driver.c" <<-'END'
		#include <Python.h>
		#include <math.h>
		PyMODINIT_FUNC PyInit_module(void)
		{
		    static struct PyModuleDef module = { PyModuleDef_HEAD_INIT, .m_name = "module" };
		    volatile double two = 2;
		    printf("root %.3f\n", pow(two, 1 / two));
		    return PyModule_Create(&module);
		}
	END
	cp "$FIXTURES/mock_triton.py" "$SITE/triton/__init__.py"
	export HOME=$PWD/home
}

# The options that the warnings of `pack --json` name.
options_named() {
	jq -r '.warnings[] | select(.message | test("compiler")) | .cure | sub(".* with "; "")'
}

pack() {
	holdall pack --level fast -o bundle "$@"
}

# ldconfig

@test "find_library gives a packed library's soname, and nothing for the host's" {
	needs_namespaces
	library lib/libmine.so.2.0.1 greet hello -Wl,-soname,libmine.so.2
	ln -s libmine.so.2.0.1 lib/libmine.so.2
	ln -s libmine.so.2 lib/libmine.so
	echo 'INPUT(libmine.so.2)' >lib/libscript.so
	pack "$PYTHON" --add lib
	code='import ctypes, ctypes.util, os
os.environ["PATH"] = "/nowhere"
print(*map(ctypes.util.find_library, ["mine", "c", "script", "jansson"]))
greet = ctypes.CDLL(ctypes.util.find_library("mine")).greet
greet.restype = ctypes.c_char_p
print(greet().decode())'
	expect_in "$(/sbin/ldconfig -p)" libjansson.so
	expect "$(in_empty_root bundle -c "$code")" $'libmine.so.2 libc.so.6 None None\nhello'
	expect "$(./bundle -c "$code")" $'libmine.so.2 libc.so.6 None None\nhello'
}

@test "ldconfig -p lists the host's driver, by a path that can be read" {
	needs_namespaces
	mock_driver driver
	pack "$PYTHON" --host-lib libcuda.so.1
	code='import os, subprocess
for command in "/sbin/ldconfig", "ldconfig":
    for line in subprocess.check_output([command, "-p"], text=True).splitlines()[1:]:
        if line.split()[0] == "libcuda.so.1":
            print(os.path.realpath(line.split(" => ")[1]))'
	expect "$(on_host driver=/usr/lib64 -- bundle -c "$code" | uniq -c | xargs)" "2 /usr/lib64/libcuda.so.580.1"
}

@test "ldconfig -p also answers in the sandbox, with mounted paths and in a moved tree" {
	needs_namespaces
	library lib/libmine.so.2 greet hello
	code='import ctypes.util; print(ctypes.util.find_library("mine"))'
	pack "$PYTHON" --add lib --paths mount
	expect "$(./bundle -c "$code")" libmine.so.2
	pack "$PYTHON" --add lib
	expect "$(holdall run --sandbox ./bundle -c "$code")" libmine.so.2
	holdall extract bundle tree
	mv tree moved
	expect "$(moved/run -c "$code")" libmine.so.2
}

@test "a rule gives any program that answer, also with musl and on i386" {
	printf '%s\n' '[lister]' 'file = /lister$' 'setting = ldconfig' >rules.ini
	echo '#include <unistd.h>
int main(void) { return execl("/sbin/ldconfig", "ldconfig", "-p", (char *)0); }' >lister.c
	for kind in 'musl-gcc:libc6,x86-64' 'cc -m32:libc6'; do
		CC=${kind%:*} library lib/libmine.so.2 greet hello
		${kind%:*} -idirafter /usr/include/x86_64-linux-gnu -o lister lister.c
		pack ./lister --minimal --add lib --rules rules.ini
		expect_in "$(./bundle)" $'\t'"libmine.so.2 (${kind#*:}) => $(tree_of ./bundle)$PWD/lib/libmine.so.2"
	done
}

@test "host programs, other options and other bundles get the host's ldconfig" {
	pack "$PYTHON"
	run_it='import subprocess, sys; subprocess.run(sys.argv[1:])'
	expect_in "$(./bundle -c "$run_it" /sbin/ldconfig -p)" "$(tree_of ./bundle)"
	expect "$(./bundle -c "$run_it" /sbin/ldconfig --version)" "$(/sbin/ldconfig --version)"
	expect "$(./bundle -c "$run_it" /usr/bin/timeout 60 /sbin/ldconfig -p)" "$(/sbin/ldconfig -p)"
	mkdir data
	pack /bin/dash --add data
	expect "$(./bundle -c '/sbin/ldconfig -p')" "$(/sbin/ldconfig -p)"
}

@test "the manual's example" {
	follow docs/jit.md
	expect "${lines[-1]}" libjansson.so.4
}

# C and C++

@test "a script that imports Triton gets a compiler, which links against the bundle's libc" {
	needs_namespaces
	environment_with_triton
	script job 'import triton'
	expect "$(pack ./job --json | options_named)" ""
	expect "$(in_empty_root --setenv HOME /tmp -- bundle)" "root 1.414"

	mkdir other-host
	echo 'no linker can read this' | tee other-host/{libc.so.6,libm.so.6} >other-host/ld-linux-x86-64.so.2
	expect "$(in_empty_root --setenv HOME /tmp --ro-bind other-host /lib/x86_64-linux-gnu \
		--ro-bind other-host /usr/lib/x86_64-linux-gnu --ro-bind other-host /lib64 -- bundle)" "root 1.414"
}

@test "without a sign that Triton is used, pack names one option, which is enough" {
	needs_namespaces
	environment_with_triton
	option=$(pack env/bin/python --json | options_named)
	expect "$option" "--add /usr/bin/gcc"
	expect_not_in "$(files_of bundle)" cc1
	# shellcheck disable=SC2086
	expect "$(pack env/bin/python --json $option | options_named)" ""
	expect "$(in_empty_root --setenv HOME /tmp -- bundle -c 'import triton')" "root 1.414"
}

@test "a trace brings the compiler and no compiled module, even if Triton's cache was full" {
	needs_namespaces
	needs_ptrace
	environment_with_triton
	expect "$(env/bin/python -c 'import triton')" "root 1.414"
	pack env/bin/python --trace -- -c 'import triton, ctypes.util; ctypes.util.find_library("c")'
	files=$(files_of bundle)
	expect_not_in "$files" .triton
	expect_not_in "$files" bin/ldconfig
	expect "$(in_empty_root --setenv HOME /tmp -- bundle -c 'import triton')" "root 1.414"
}

@test "any Python gets the headers with gcc, if an option or a trace brings that" {
	needs_namespaces
	needs_ptrace
	environment_with_triton
	mv "$SITE"/{triton,other}
	pack env/bin/python --package gcc
	expect "$(in_empty_root --setenv HOME /tmp -- bundle -c 'import other')" "root 1.414"
	pack env/bin/python --trace -- -c 'import other'
	expect "$(in_empty_root --setenv HOME /tmp -- bundle -c 'import other')" "root 1.414"
}

@test "torch.compile gets a C++ compiler and openssl" {
	needs_namespaces
	environment torch/_inductor/compile_fx.py
	expect "$(pack env/bin/python --json | options_named)" "--add /usr/bin/g++"
	script job 'import ctypes, subprocess  # as torch.compile does' \
		"source = b'#include <omp.h>\n#include <string>\nextern \"C\" int f() { return std::stoi(\"4\") + omp_get_num_threads(); }'" \
		'subprocess.run("g++ -shared -fPIC -fopenmp -o f.so -xc++ -".split(), input=source, check=True)' \
		'subprocess.run(["openssl", "sha512", "f.so"], capture_output=True, check=True)' \
		'print(ctypes.CDLL("./f.so").f())'
	pack ./job
	expect "$(in_empty_root bundle)" 5
}

@test "--exclude of the compiler keeps it out, with its headers and without a warning" {
	environment_with_triton
	script job 'import triton'
	expect "$(pack ./job --exclude /usr/bin/gcc --json | jq -c .warnings)" "[]"
	files=$(files_of bundle)
	expect_not_in "$files" cc1
	expect_not_in "$files" usr/include
}

# JAX

@test "JAX gets ptxas, nvlink and libdevice from the environment's toolkit, or else the host's" {
	needs_namespaces
	environment jax_plugins/xla_cuda13/xla_cuda_plugin.so
	toolkit=$PWD/cuda
	if [ -e /usr/local/cuda/bin/ptxas ]; then
		toolkit=/usr/local/cuda
	elif [ -e /usr/bin/ptxas ]; then
		skip "this machine has the distribution's toolkit"
	else
		mkdir -p cuda/{bin,nvvm/libdevice}
		cp /usr/bin/true cuda/bin/ptxas
		cp /usr/bin/true cuda/bin/nvlink
		echo bitcode >cuda/nvvm/libdevice/libdevice.10.bc
		PATH=$toolkit/bin:$PATH
	fi
	expect "$(pack env/bin/python --json | options_named)" "--add $toolkit/bin/ptxas"
	pack env/bin/python --add "$toolkit/bin/ptxas"
	expect "$(in_empty_root bundle -c 'import os, subprocess
for program in "ptxas", "nvlink":
    subprocess.run([program, "--version"], capture_output=True, check=True)
print(os.path.getsize("/usr/local/cuda/nvvm/libdevice/libdevice.10.bc"))')" \
		"$(stat -Lc %s "$toolkit/nvvm/libdevice/libdevice.10.bc")"

	mkdir -p "$SITE"/nvidia/cu13/{bin,nvvm/libdevice}
	cp /usr/bin/true "$SITE/nvidia/cu13/bin/ptxas"
	script job 'import jax'
	expect "$(pack ./job --json | options_named)" ""
	expect_not_in "$(files_of bundle)" "cuda/"
}
