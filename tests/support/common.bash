# What every test file shares. Each test runs in a folder of its own, with a cache of its own.

bats_require_minimum_version 1.5.0

REPOSITORY=$(realpath "${BASH_SOURCE[0]%/*}/../..")
FIXTURES=$REPOSITORY/tests/fixtures
HOLDALL=${HOLDALL:-$REPOSITORY/build/holdall}

# The options that bwrap needs to start a bundle in a bare root. The sanitized stub is a dynamic
# program, linked to look in these two places.
export STUB_MOUNTS=
if [ -n "${SANITIZED:-}" ]; then
	STUB_MOUNTS="--ro-bind /usr/bin/ld.so /usr/bin/ld.so --ro-bind /usr/lib/x86_64-linux-gnu /.stub-libraries"
fi

setup() {
	# So that the tests can also run things as an ordinary user.
	chmod a+x "$BATS_RUN_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
	export HOLDALL_CACHE=$PWD/cache
	unset LD_LIBRARY_PATH LD_PRELOAD PYTHONPATH XDG_CACHE_HOME
}

teardown() {
	local jobs
	jobs=$(jobs -p)
	# shellcheck disable=SC2086
	[ -z "$jobs" ] || kill -KILL $jobs 2>/dev/null || true
	cd / && chmod -R u+rwX "$BATS_TEST_TMPDIR" && rm -rf "$BATS_TEST_TMPDIR"
}

holdall() {
	"$HOLDALL" "$@"
}

# Conditions

# needs_real_stub REASON: skips the test under the sanitizers.
needs_real_stub() {
	[ -z "${SANITIZED:-}" ] || skip "$1"
}

needs_namespaces() {
	"$REPOSITORY/scripts/in-empty-root" --as-nobody --ro-bind /usr /usr --symlink usr/lib /lib \
		--symlink usr/lib64 /lib64 -- /usr/bin/true 2>/dev/null || skip "this machine forbids namespaces"
}

needs_root() {
	[ "$(id -u)" = 0 ] || skip "it takes root"
}

needs_ptrace() {
	strace -o /dev/null true || skip "this machine forbids ptrace"
}

# Running

in_empty_root() {
	"$REPOSITORY/scripts/in-empty-root" "$@"
}

# Runs a command as a user who is not root.
as_user() {
	if [ "$(id -u)" = 0 ]; then
		setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
	else
		"$@"
	fi
}

wait_for() {
	for _ in {1..400}; do
		! "$@" || return 0
		sleep 0.05
	done
	echo "gave up waiting for: $*"
	return 1
}

# Assertions

expect() {
	[ "$1" = "$2" ] || {
		printf 'got:      %s\nexpected: %s\n' "$1" "$2"
		return 1
	}
}

# expect_in TEXT PART: an empty PART, which any text would hold, fails.
expect_in() {
	[[ -n $2 && $1 == *"$2"* ]] || {
		printf 'got:      %s\nlacks:    %s\n' "$1" "$2"
		return 1
	}
}

# expect_not_in TEXT PART: TEXT lacks PART, and not because its command failed or printed nothing.
expect_not_in() {
	# This is the status of a "$(COMMAND)" among the arguments.
	local substitution=$?
	if [ "$substitution" != 0 ]; then
		echo "the command exited with $substitution after printing: $1"
	elif [[ $1 == "${output-}" || $1 == "${stderr-}" ]] && is_crash "${status:-0}"; then
		echo "the command crashed with $status after printing: $1"
	elif [ -z "$1" ]; then
		echo "got nothing, which does not show that this is left out: $2"
	elif [[ $1 == *"$2"* ]]; then
		printf 'got:      %s\nwhich must not hold: %s\n' "$1" "$2"
	else
		return 0
	fi
	return 1
}

# Whether an exit status is a sanitizer's (99), a failure to start, or a signal.
is_crash() {
	[ "$1" = 99 ] || [ "$1" -ge 125 ]
}

# expect_silent COMMAND...: it succeeds and prints nothing.
expect_silent() {
	# Not `run`, so that $output and $stderr of the command before stay as they are.
	local printed actual=0
	printed=$("$@" 2>&1) || actual=$?
	expect "exit status $actual: $printed" "exit status 0: "
}

# expect_exit STATUS PID: waits for a background job, which must exit so.
expect_exit() {
	local actual=0
	wait "$2" || actual=$?
	expect "exit status $actual" "exit status $1"
}

# refuses STATUS TEXT COMMAND...: it exits so, with one message that holds TEXT, and no output.
refuses() {
	local expected=$1 text=$2
	shift 2
	run --separate-stderr "$@"
	expect "$status ${stderr:0:9}" "$expected holdall: "
	expect_in "$stderr" "$text"
	expect "${#stderr_lines[@]} $output" "1 "
}

# Bundles

files_of() {
	local json
	json=$(holdall inspect "$1" --json) || return
	jq -r '.files[].path' <<<"$json"
}

# Never prints nothing: "$(tree_of BUNDLE)/usr" would then name the host's own folder.
tree_of() {
	local tree
	tree=$("$1" --holdall-info | sed -n 's/^tree  *//p')
	echo "${tree:-/no-tree-in-the-info-of/$1}"
}

flip_bit() {
	local byte
	byte=$(od -An -tu1 -j "$2" -N1 "$1")
	printf '%b' "\\0$(printf %o $((byte ^ (1 << ${3:-0}))))" |
		dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# Fixtures. CC names the compiler, with its flags.

# A compiler for each ABI of this machine.
COMPILERS=(cc)
# shellcheck disable=SC2034
[ "$HOSTTYPE" != x86_64 ] || COMPILERS=("cc -m32" cc)

compile() {
	local output=$1 source=$2
	shift 2
	mkdir -p "$(dirname "$output")"
	# Only gcc-multilib gives -m32 the kernel's headers.
	${CC:-cc} -D_GNU_SOURCE -idirafter /usr/include/x86_64-linux-gnu -o "$output" "$FIXTURES/$source" -Wl,--no-as-needed "$@"
}

# library PATH FUNCTION TEXT [FLAG...]: FUNCTION returns TEXT; -DNEXT=OTHER appends OTHER's text.
library() {
	compile "$1" library.c -shared -fPIC "-Wl,-soname,${1##*/}" "-DNAME=$2" "-DTEXT=\"$3\"" "${@:4}"
}

# caller PATH FUNCTION [FLAG...]: a program that prints what FUNCTION returns.
caller() {
	compile "$1" caller.c "-DNAME=$2" -Wl,--allow-shlib-undefined "${@:3}"
}

# Packs tests/fixtures/probe.c as ./bundle; the original stays at ./probe.
pack_probe() {
	compile probe probe.c -g
	holdall pack ./probe -o bundle "$@"
}

# Builds, packs and checks a copy of a recipe, so that the checkout stays clean.
check_recipe() {
	needs_namespaces
	cp -r "$REPOSITORY/recipes" "$REPOSITORY/scripts" .
	HOLDALL=$HOLDALL recipes/try "$1"
}

# findings STATUS ARG...: doctor exits so; prints its errors and warnings as "severity code".
findings() {
	local json status=0
	json=$(holdall doctor --json "${@:2}") || status=$?
	[ "$status" = "$1" ] || echo "doctor exited with $status"
	[ -n "$json" ] || echo "doctor printed nothing"
	jq -r '[.findings[] | select(.severity != "info") | "\(.severity) \(.code)"] | unique | join(", ")' <<<"$json"
}
