/* Fills in the parts of the launch record that follow from the finished tree. */
#pragma once

#include "bundler/plan/plan.h"

/* Before the shims are made, which must know whether there are any. */
void launch_record_add_host_libraries(struct plan *plan);
/* After the shims are made, which are vital too. */
void launch_record_add_vital_files(struct plan *plan);
