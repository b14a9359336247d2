# 64 ranks of Open MPI, all starting one bundle for the first time.

load ../support/common

MPIRUN=(timeout 250 mpirun --allow-run-as-root --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 -np 64 -x HOLDALL_DEBUG=1)

pack_job() {
	CC=mpicc compile job allreduce.c
	holdall pack ./job -o bundle "$@"
	rm job
}

# completes UNPACKINGS COMMAND...
completes() {
	"${@:2}" >log 2>&1 || { grep -v '^holdall: ' log | tail -n 20 && false; }
	expect "$(grep -c '^the sum is 2016$' log) $(grep -c '^holdall: unpacking' log)" "1 $1"
}

across_hosts() {
	needs_namespaces
	local script=$REPOSITORY/tests/full/on-test-hosts
	"$script" "${MPIRUN[@]}" --host 10.0.0.1:16,10.0.0.2:16,10.0.0.3:16,10.0.0.4:16 --mca plm_rsh_agent "$script --at" \
		--mca plm_rsh_no_tree_spawn 1 --mca btl tcp,self "$@"
}

@test "one host, with Open MPI in the bundle" {
	pack_job
	completes 1 "${MPIRUN[@]}" ./bundle
	needs_ptrace
	mpirun --allow-run-as-root -np 1 "$HOLDALL" test --once --visible "${TMPDIR:-/tmp}" ./bundle
}

@test "one host, with the site's own Open MPI" {
	pack_job --host-lib libmpi.so.40
	expect_not_in "$(files_of bundle)" libmpi
	completes 1 "${MPIRUN[@]}" -x LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu ./bundle
}

@test "four hosts that share a cache" {
	pack_job
	completes 1 across_hosts ./bundle
}

@test "four hosts with a cache each" {
	pack_job
	HOLDALL_CACHE=$PWD/cache-HOST completes 4 across_hosts ./bundle
}

@test "four hosts that share a cache without locks" {
	needs_ptrace
	pack_job
	across_hosts strace -o /dev/null --seccomp-bpf -f -e trace=flock -e inject=flock:error=ENOLCK ./bundle >log 2>&1
	grep -q '^the sum is 2016$' log
	expect "$(find cache/v2/{trees,work} -mindepth 1 -maxdepth 1 -type d | wc -l)" 1
}
