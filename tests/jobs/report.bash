# Prints a line for each job, and the figures of each set.

# The names of the jobs, by "SET/FIGURE".
declare -A jobs_of=()
ROW_FORMAT='%-9s %-16s %-8s %-7s %-7s %7s %5s  %.110s\n'

report_heading() {
	# shellcheck disable=SC2059
	printf "$ROW_FORMAT" set job outcome warned test size pack ''
}

# Prints and counts the caller's associative array `row`.
# shellcheck disable=SC2154
report_row() {
	# shellcheck disable=SC2059
	printf "$ROW_FORMAT" "${row[set]}" "${row[name]}" "${row[outcome]}" "${row[warned]}" "${row[test]}" \
		"$(numfmt --to=iec "${row[bytes]}")" "${row[seconds]}s" "${row[note]}"
	local figure
	for figure in all "${row[outcome]}" "${row[outcome]}/warned-${row[warned]}" "${row[outcome]}/test-${row[test]}"; do
		jobs_of["${row[set]}/$figure"]+=" ${row[name]}"
	done
	for figure in "${BACK_ENDS[@]}"; do
		jobs_of["$figure/${row[$figure]:-untried}"]+=" ${row[name]}"
	done
}

# count SET/FIGURE...
count() {
	local figure
	for figure; do
		echo "${jobs_of[$figure]:-}"
	done | wc -w
}

# print_figure TEXT SET/FIGURE [TOTAL]
print_figure() {
	echo "  $1: $(count "$2")${3:+ of $3}${jobs_of[$2]:+ (${jobs_of[$2]# })}"
}

# Fails unless 90 % work, no failure is silent, and `test` passed no broken bundle.
report_set() {
	local set=$1 all working broken_tested sound_tested
	all=$(count "$set/all")
	echo
	if [ "$(count "$set/valid" "$set/INVALID")" = "$all" ]; then
		echo "$set: $(count "$set/valid") of $all jobs are valid"
		[ "$(count "$set/INVALID")" = 0 ]
		return
	fi
	working=$(count "$set/works")
	broken_tested=$(count "$set"/FAILS/test-{passed,failed})
	sound_tested=$(count "$set"/works/test-{passed,failed})
	echo "$set: $working of $all jobs work ($((100 * working / all)) %)"
	print_figure "invalid on this host" "$set/INVALID"
	print_figure "refused by pack" "$set/REFUSED"
	print_figure "failures that were silent" "$set/FAILS/warned-no" "$(count "$set/FAILS")"
	print_figure "working bundles that pack warned of" "$set/works/warned-yes" "$working"
	if [ "$(count "$set"/{FAILS,works}/test-killed)" != 0 ]; then
		print_figure "broken bundles whose test ran out of time" "$set/FAILS/test-killed"
		print_figure "sound bundles whose test ran out of time" "$set/works/test-killed"
	fi
	if [ $((broken_tested + sound_tested)) -gt 0 ]; then
		print_figure "broken bundles that test passed" "$set/FAILS/test-passed" "$broken_tested"
		print_figure "sound bundles that test failed" "$set/works/test-failed" "$sound_tested"
	fi
	[ $((100 * working)) -ge $((90 * all)) ] &&
		[ "$(count "$set"/{INVALID,FAILS/warned-no,FAILS/test-passed})" = 0 ]
}

# report_sandbox BACK-END: fails unless 95 % of the jobs that work outside it work inside.
report_sandbox() {
	local working all
	working=$(count "$1/works")
	all=$(count "$1"/{works,FAILS})
	[ "$all" != 0 ] || return 0
	echo
	echo "sandbox with $1: $working of $all jobs work ($((100 * working / all)) %)"
	print_figure "failures" "$1/FAILS"
	[ $((100 * working)) -ge $((95 * all)) ]
}

# report_totals SET...
report_totals() {
	local set back_end status=0
	for set; do
		if [ "$(count "$set/all")" != 0 ]; then
			report_set "$set" || status=1
		fi
	done
	for back_end in "${BACK_ENDS[@]}"; do
		report_sandbox "$back_end" || status=1
	done
	return "$status"
}
