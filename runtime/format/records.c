#include "runtime/format/records.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void error_set_damaged(struct error *err, const char *format, ...)
{
	char detail[1024];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(detail, sizeof detail, format, arguments);
	va_end(arguments);
	errno = EBADMSG;
	error_set(err, "damaged (%s); get a fresh copy of the bundle", detail);
}

int records_read(struct cursor records, record_reader *reader, void *target, struct error *err)
{
	while (records.left) {
		unsigned tag = (unsigned)cursor_number(&records, 2);
		struct cursor fields = cursor_take(&records, cursor_u32(&records));
		bool known = !records.failed && reader(target, tag, &fields);
		if (fields.failed)
			return fail_damaged(err, "record %#x is malformed", tag);
		if (!known && (tag & RECORD_REQUIRED)) {
			errno = EBADMSG;
			return fail(err,
				    "it uses a feature (record %#x) that this holdall does not "
				    "know; use a newer holdall",
				    tag);
		}
	}
	return 0;
}
