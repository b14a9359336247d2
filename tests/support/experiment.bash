# For the tests of `holdall test`.

# pack_shell [OPTION...]: packs sh as ./bundle. A path inside its script is named by no argument.
pack_shell() {
	needs_ptrace
	holdall pack sh --minimal --level fast -o bundle "$@"
}

# pack_seeker [OPTION...]: packs tests/fixtures/seeker.c, from tool/bin, as ./bundle.
pack_seeker() {
	needs_ptrace
	compile tool/bin/seeker seeker.c -pthread
	holdall pack tool/bin/seeker --minimal --level fast -o bundle "$@"
}

# Runs the one command that the last `run` has printed.
follow_advice() {
	local command
	# shellcheck disable=SC2154
	command=$(grep -E '^  (\(cd .*)?holdall pack' <<<"$output")
	expect "$(wc -l <<<"$command")" 1
	eval "$command"
}
