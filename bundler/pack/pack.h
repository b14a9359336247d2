/* Takes a request through the stages: source, gather, link, image and write. */
#pragma once

#include "bundler/describe/pack_report.h"
#include "bundler/request/request.h"
#include "common/base/hash.h"

struct packed {
	void (*report)(const struct pack_report *report); /* called on success; may be null */
	char *path; /* for the caller to free */
	uint64_t size;
	uint64_t unpacked_size;
	struct digest id;
};

int pack(const struct request *request, struct packed *packed, struct error *err);
