#include "common/format/records.h"

#include "common/base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void error_set_damaged(struct error *err, const char *format, ...)
{
	char detail[1024];
	FORMAT_INTO(detail, format);
	error_set(err, cure("get a fresh copy of the bundle"), "damaged (%s)", detail);
	err->kind = ERROR_BUNDLE_DAMAGED;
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
			error_set(err, cure("use a newer holdall"),
				  "it uses a feature (record %#x) that this holdall does not know",
				  tag);
			err->kind = ERROR_BUNDLE_TOO_NEW;
			return -1;
		}
	}
	return 0;
}
