#include "runtime/checkup/findings.h"

#include "common/base/text.h"

#include <stdio.h>
#include <stdlib.h>

const char *severity_name(enum severity severity)
{
	static const char *const names[] = { "info", "warning", "error" };
	return names[severity];
}

void findings_add(struct findings *findings, const char *code, enum severity severity,
		  const char *message, const char *cure)
{
	vector_push(&findings->list,
		    (struct finding){ .code = code,
				      .severity = severity,
				      .message = pool_copy(&findings->pool, message),
				      .cure = pool_copy(&findings->pool, cure) });
}

void findings_add_error(struct findings *findings, const char *code, const struct error *err)
{
	findings_add(findings, code, SEVERITY_ERROR, err->message, err->cure.text);
}

const struct finding *findings_first_error(const struct findings *findings)
{
	vector_each (finding, &findings->list)
		if (finding->severity == SEVERITY_ERROR)
			return finding;
	return NULL;
}

int findings_fail(const struct findings *findings, struct error *err)
{
	const struct finding *error = findings_first_error(findings);
	if (!error)
		return 0;
	return fail(err, cure("%s", error->cure), "%s [%s]", error->message, error->code);
}

void findings_print(const struct findings *findings)
{
	bool is_incomplete = false;
	vector_each (finding, &findings->list) {
		if (text_equal(finding->code, FINDING_INCOMPLETE))
			is_incomplete = true;
		print_line_safely("%s: %s [%s]", severity_name(finding->severity), finding->message,
				  finding->code);
		if (*finding->cure)
			print_line_safely("  fix: %s", finding->cure);
	}
	if (!findings_first_error(findings))
		puts(is_incomplete ? "the bundle will run, but may be incomplete" :
				     "found no error");
}

void findings_free(struct findings *findings)
{
	free(findings->list.items);
	pool_free(&findings->pool);
}
