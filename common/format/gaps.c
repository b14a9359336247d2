#include "common/format/gaps.h"

#include "common/base/text.h"

static const struct {
	const char *code;
	const char *text;
} gaps[] = {
	{ "changed-setting", "a configuration file that was changed on the packing machine" },
	{ "left-out-package", "optional packages" },
	{ "left-out-path", "a file or directory that the program refers to" },
	{ "left-out-private", "a private file in the program's directory" },
	{ "left-out-program", "programs that it may run" },
	{ "missing-class-path", "a jar on its class path" },
	{ "missing-interpreter", "a script's interpreter" },
	{ "missing-module", "a module that its script imports" },
	{ "missing-toolkit", "a CUDA or ROCm library that it may load" },
	{ "not-activated", "an environment variable that an activation script would set" },
	{ "not-generated", "a file that an install script would have generated" },
	{ "outward-link", "the target of a symlink" },
	{ "trace-left-out", "files that the traced run used" },
	{ "will-not-load", "a library that a plugin requires" },
	{ "will-not-run", "a library that a helper program requires" },
};

const char *gap_text(const char *code)
{
	for (size_t i = 0; i < COUNT(gaps); i++)
		if (text_equal(gaps[i].code, code))
			return gaps[i].text;
	return NULL;
}
