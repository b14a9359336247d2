/* What `test` tells the user, on standard error. */
#pragma once

#include "bundler/experiment/correction.h"

void report_pass(const struct subject *subject, const struct experiment *experiment,
		 enum experiment_kind kind);
/* How the hidden run has gone wrong. */
void report_conclusion(const struct subject *subject, const struct experiment *experiment,
		       enum experiment_kind kind);
/* A line for each package, and for each path of no package. */
void report_needs(const char *heading, const need_list *needs);
