# The cluster guide's commands under Slurm, on two nodes with a shared NFS folder.

load ../support/common
load ../support/manual

setup_file() {
	CC=mpicc compile "$BATS_FILE_TMPDIR/job" allreduce.c
	# The nodes share the guest's loopback, which Open MPI would not use between two hosts.
	export OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
	export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
	export HOLDALL_DEBUG=1
}

@test "the guide's mpirun commands, in an allocation of two nodes" {
	cp "$BATS_FILE_TMPDIR/job" .
	RUNNER='salloc --nodes=2 --ntasks=2' follow docs/clusters.md MPI
	expect "$(grep -c '^the sum is 1$' <<<"$output")" 2
}

@test "the guide's srun and sbatch commands" {
	cp "$BATS_FILE_TMPDIR/job" .
	holdall pack ./job -o job.holdall
	rm job
	follow docs/clusters.md Slurm
	expect "$(grep -c '^the sum is 6$' <<<"$output")" 3
	# The shared cache gets one copy. Each node then unpacks one, and sbcast's bundle finds that.
	expect "$(grep -c "unpacking into $PWD/cache" <<<"$output")" 1
	expect "$(grep -c 'unpacking into /tmp/' <<<"$output")" 2
}

@test "Slurm gets the program's exit status, and scancel's signal reaches it" {
	pack_probe
	run -7 srun ./bundle exit 7
	job=$(sbatch --parsable --wrap 'exec ./bundle wait ready')
	wait_for test -e ready
	scancel --batch --signal=USR2 "$job"
	has_ended_by_signal() {
		scontrol show job "$job" | grep -q 'ExitCode=0:12'
	}
	wait_for has_ended_by_signal
}
