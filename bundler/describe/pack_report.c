#include "bundler/describe/pack_report.h"

#include "bundler/describe/json.h"
#include "bundler/describe/sizes.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

enum { PACKAGES_SHOWN = 5 };

void pack_report_print(const struct pack_report *report)
{
	print_line_safely("wrote %s (%s), which unpacks to %s:", report->path,
			  text_size(report->size).text, text_size(report->unpacked_size).text);
	package_sizes_print(report->manifest, PACKAGES_SHOWN);
}

void pack_report_print_json(const struct pack_report *report)
{
	json_t *warnings = json_array();
	vector_each (warning, warnings_so_far())
		json_array_append_new(warnings, json_pack("{ss so so sI}", "code", warning->code,
							  "message", json_text(warning->message),
							  "cure", json_text(warning->cure), "count",
							  (json_int_t)warning->count));
	json_print(json_pack("{so so sI sI so so}", "output", json_text(report->path), "id",
			     json_digest(&report->id), "size", (json_int_t)report->size,
			     "unpacked_size", (json_int_t)report->unpacked_size, "packages",
			     package_sizes_json(report->manifest), "warnings", warnings));
}
