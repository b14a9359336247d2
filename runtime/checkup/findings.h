/* The results of `holdall doctor` and --holdall-doctor. All zeros is the empty list. */
#pragma once

#include "common/base/error.h"
#include "common/base/memory.h"

enum severity { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_ERROR };

#define FINDING_INCOMPLETE "incomplete"

struct finding {
	const char *code; /* scripts depend on these; docs/legacy.md lists them */
	enum severity severity;
	char *message;
	char *cure;
};

struct findings {
	VECTOR(struct finding) list;
	struct pool pool;
};

/* A text that lives as long as the findings. */
#define findings_format(findings, ...) pool_format(&(findings)->pool, __VA_ARGS__)

void findings_add(struct findings *findings, const char *code, enum severity severity,
		  const char *message, const char *cure);
void findings_add_error(struct findings *findings, const char *code, const struct error *err);
/* Null if there is none. */
const struct finding *findings_first_error(const struct findings *findings);
/* Fails with the first error and its cure, if there is one. */
int findings_fail(const struct findings *findings, struct error *err);
void findings_print(const struct findings *findings);
void findings_free(struct findings *findings);

const char *severity_name(enum severity severity);
