#include "common/format/template.h"

#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

char *template_expand(const char *text, const char *root, const char *bundle)
{
	byte_buffer result = { 0 };
	while (*text) {
		const char *key_start = text_after(text, "${");
		const char *key_end = key_start ? strchr(key_start, '}') : NULL;
		if (text_after(text, "$${")) {
			byte_buffer_append(&result, "${", 2);
			text += 3;
		} else if (key_end) {
			cleanup_free char *key = xstrndup(key_start, (size_t)(key_end - key_start));
			const char *value = getenv(key);
			if (text_equal(key, "ROOT"))
				value = root;
			if (text_equal(key, "BUNDLE"))
				value = bundle;
			if (value)
				byte_buffer_append(&result, value, strlen(value));
			text = key_end + 1;
		} else {
			byte_buffer_append(&result, text++, 1);
		}
	}
	byte_buffer_append(&result, "", 1);
	return (char *)result.items;
}
