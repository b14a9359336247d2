/* Prints what `holdall diff` found. */
#pragma once

#include "bundler/compare/changes.h"

struct diff_report {
	const struct bundle *old, *new;
	const struct changes *changes;
	const char *patch_path; /* null if none was written */
	uint64_t patch_size;
};

void diff_report_print(const struct diff_report *report);
void diff_report_print_json(const struct diff_report *report);
