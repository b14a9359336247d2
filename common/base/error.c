#include "common/base/error.h"

#include "common/base/log.h"
#include "common/base/text.h"

#include <stdio.h>
#include <string.h>

struct cure cure(const char *format, ...)
{
	int saved = errno;
	struct cure result;
	FORMAT_INTO(result.text, format);
	errno = saved;
	return result;
}

void error_set(struct error *err, struct cure advice, const char *format, ...)
{
	/* The arguments may point into the error that is being replaced. */
	struct error result = { .kind = ERROR_OTHER, .cure = advice };
	FORMAT_INTO(result.message, format);
	*err = result;
}

void error_set_errno(struct error *err, int errnum, struct cure advice, const char *format, ...)
{
	char object[sizeof err->message];
	FORMAT_INTO(object, format);
	error_set(err, advice, "%s: %s", object, strerror(errnum));
	err->kind = ERROR_SYSTEM;
	err->errnum = errnum;
}

void error_add_context(struct error *err, const char *format, ...)
{
	char context[sizeof err->message];
	FORMAT_INTO(context, format);
	cleanup_free char *whole = xformat("%s: %s", context, err->message);
	snprintf(err->message, sizeof err->message, "%s", whole);
}

void error_add_cure(struct error *err, const char *format, ...)
{
	char more[sizeof err->cure.text];
	FORMAT_INTO(more, format);
	if (*err->cure.text)
		err->cure = cure("%s; %s", err->cure.text, more);
	else
		err->cure = cure("%s", more);
}

bool error_is_bundles_fault(const struct error *err)
{
	return err->kind >= ERROR_BUNDLE_UNREADABLE;
}

void error_print(const struct error *err)
{
	if (*err->cure.text)
		report("%s; %s", err->message, err->cure.text);
	else
		report("%s", err->message);
}
