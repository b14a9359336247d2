# The commands of the manual's pages that download packages.

load ../support/common
load ../support/manual
load ../support/sandbox

@test "a legacy binary" {
	CC="cc -m32" compile old-tool probe.c
	library vendor/lib/libcudart.so.4 cudaNewCall seven-7
	compile libfoo.so native_method.c -shared -fPIC vendor/lib/libcudart.so.4
	sed 's/"native"/"foo"/' "$FIXTURES/Native.java" >Native.java
	javac Native.java
	jar cfe app.jar Native Native.class
	follow docs/legacy.md
	expect "$(./java.holdall)" 7
}

@test "a reproducible demo" {
	needs_back_end landlock
	unset HOLDALL_SANDBOX
	follow docs/demo.md
	expect_in "$output" 'Hello from a bundle'
}

@test "fetching" {
	follow docs/fetching.md
	expect_in "$output" 'Hello, world!'
}

@test "clusters" {
	command -v apptainer >/dev/null || skip "it takes Apptainer"
	CC=mpicc compile job allreduce.c
	export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 APPTAINER_CACHEDIR=$PWD/apptainer
	follow docs/clusters.md MPI Images AArch64
	expect "$(grep -c '^the sum is 1$' <<<"$output")" 2
}
