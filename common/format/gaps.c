#include "common/format/gaps.h"

#include "common/base/text.h"

static const struct {
	const char *code;
	const char *text;
} gaps[] = {
	{ "changed-setting", "a setting that was changed on the packer's machine" },
	{ "left-out-package", "optional packages" },
	{ "left-out-path", "a file or folder that the program names" },
	{ "left-out-private", "a private file of the program's folder" },
	{ "left-out-program", "programs that it may run" },
	{ "missing-class-path", "a jar on its class path" },
	{ "missing-interpreter", "a script's interpreter" },
	{ "not-activated", "a variable that activating the environment would set" },
	{ "not-generated", "a file that an install script would have made" },
	{ "outward-link", "what a link leads to" },
	{ "trace-left-out", "files that the traced run used" },
	{ "will-not-load", "a library that a plug-in needs" },
	{ "will-not-run", "a library that a helper program needs" },
};

const char *gap_text(const char *code)
{
	for (size_t i = 0; i < COUNT(gaps); i++)
		if (text_equal(gaps[i].code, code))
			return gaps[i].text;
	return NULL;
}
