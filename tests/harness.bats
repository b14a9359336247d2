# The checks themselves: the runner, the assertions, the unit test frame and the dependency check.

load support/common

# test_file NAME TITLE BODY [TITLE BODY]...
test_file() {
	{
		echo "load '$REPOSITORY/tests/support/common'"
		printf '@test "%s" {\n%s\n}\n' "${@:2}"
	} >"$1"
}

# The inner bats must see neither this one's variables nor its folder in PATH.
run_tests() {
	env -i "PATH=${PATH#"$BATS_LIBEXEC":}" "TMPDIR=$PWD" "HERE=$PWD" "$REPOSITORY/tests/run" "$@" 3>&-
}

# source_file PATH INCLUDE...
source_file() {
	mkdir -p "${1%/*}"
	touch "$1"
	[ $# = 1 ] || printf '#include "%s"\n' "${@:2}" >"$1"
}

@test "the runner sums up all files, and fails if a test or a whole file does" {
	test_file a.bats passes true skips 'skip "for a reason"'
	test_file b.bats fails false
	echo 'syntax error (' >c.bats
	run -0 run_tests a.bats
	expect "${lines[-1]}" '1 passed, 0 failed, 1 skipped'
	run -1 run_tests a.bats b.bats
	expect_in "${lines[-2]}" 'b.bats: not ok 1 fails'
	expect "${lines[-1]}" '1 passed, 1 failed, 1 skipped'
	run -1 run_tests a.bats c.bats
	expect_in "${lines[-2]}" 'c.bats: not ok'
}

@test "files run at the same time" {
	test_file a.bats a 'touch "$HERE/a"; wait_for test -e "$HERE/b"'
	test_file b.bats b 'touch "$HERE/b"; wait_for test -e "$HERE/a"'
	run -0 run_tests -j2 a.bats b.bats
}

@test "a test that hangs fails at the time limit, with all its processes, and the next one runs" {
	test_file a.bats hangs "run sh -c 'trap \"\" TERM; sleep 1000 & echo \$! >\$HERE/pid; wait'" next true
	run -1 run_tests --time-limit 5 a.bats
	expect_in "$output" $'time limit of 5 s:\nnot ok 1 hangs'
	expect "${lines[-1]}" '1 passed, 1 failed'
	pid=$(cat pid)
	run ! grep -qs 'State:.*S' "/proc/$pid/status"
}

@test "a signal that the caller ignores, as nohup does, is not ignored in the tests" {
	test_file a.bats hangup "run -129 sh -c 'kill -HUP \$\$'"
	trap '' HUP
	run -0 run_tests a.bats
}

@test "expect_not_in fails on the part, on no output, and on a command that failed or crashed" {
	test_file a.bats \
		sound 'expect_not_in "$(echo a)" b; run sh -c "echo a; exit 1"; expect_not_in "$output" b' \
		holds 'expect_not_in abc b' \
		empty 'expect_not_in "$(true)" b' \
		failed 'expect_not_in "$(echo a; false)" b' \
		crashed 'run sh -c "echo a; kill -KILL \$\$"; expect_not_in "$output" b'
	run -1 run_tests a.bats
	expect_in "$output" $'\nok 1 sound'
	expect "${lines[-1]}" '1 passed, 4 failed'
}

@test "expect_exit and expect_silent look at the exit status, and expect_in wants a part" {
	test_file a.bats \
		sound 'sh -c "exit 7" & expect_exit 7 $!; expect_silent true' \
		succeeded 'true & expect_exit 129 $!' \
		failed 'expect_silent false' \
		printed 'expect_silent echo a' \
		empty 'expect_in a "$(true)"'
	run -1 run_tests a.bats
	expect_in "$output" $'\nok 1 sound'
	expect "${lines[-1]}" '1 passed, 4 failed'
}

@test "a unit test fails on each kind of check, on a crash and on an early exit" {
	compile unit failing_unit_tests.c "-I$REPOSITORY" "$REPOSITORY"/{tests/support/unit,common/base/{cursor,files,memory,path,text}}.c
	run -1 run_tests unit
	expect_in "$output" $'\nok 1 sound checks pass\nok 2 a skip says why # skip for a reason'
	expect_in "$output" $'# got:      2\n# expected: 3'
	expect "${lines[-1]}" '1 passed, 7 failed, 1 skipped'
}

@test "the dependency check passes one direction, and names the includes of a cycle" {
	source_file common/base/a.h
	source_file runtime/one/b.h common/base/a.h
	source_file runtime/two/c.h runtime/one/b.h
	source_file runtime/three/d.h common/base/a.h runtime/two/c.h
	source_file bundler/main.c runtime/three/d.h
	expect_silent "$REPOSITORY/scripts/check-dependencies" .
	source_file runtime/one/b.c b.h ../three/d.h
	run -1 "$REPOSITORY/scripts/check-dependencies" .
	expect_in "$output" 'cycle: runtime/one -> runtime/three -> runtime/two -> runtime/one
  runtime/one/b.c:2: #include "../three/d.h"'
	expect_in "$output" 'runtime/three/d.h:2: #include "runtime/two/c.h"'
	expect_not_in "$output" common/base
}

@test "the dependency check names an include that goes up a layer" {
	source_file bundler/plan/a.h
	source_file runtime/start/b.h bundler/plan/a.h
	source_file common/base/c.c runtime/start/b.h
	run -1 "$REPOSITORY/scripts/check-dependencies" .
	expect "$output" 'common/base must not use runtime/start
  common/base/c.c:1: #include "runtime/start/b.h"
runtime/start must not use bundler/plan
  runtime/start/b.h:1: #include "bundler/plan/a.h"'
}
