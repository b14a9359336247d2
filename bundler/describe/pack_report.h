/* What `pack` says of the bundle that it made. */
#pragma once

#include "common/format/manifest.h"

struct pack_report {
	const char *path;
	uint64_t size;
	uint64_t unpacked_size; /* without copies */
	struct digest id;
	const struct manifest *manifest;
};

void pack_report_print(const struct pack_report *report);
/* It includes the warnings so far. */
void pack_report_print_json(const struct pack_report *report);
