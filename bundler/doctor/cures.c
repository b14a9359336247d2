#include "bundler/doctor/doctor.h"

#include "bundler/assemble/assemble.h"
#include "common/base/text.h"

#include <string.h>

#define ANY_RELEASE " --from debian:auto"

static const char *pack_line(const struct examination *examination, const struct elf_facts *elf,
			     const char *file, const char *options)
{
	struct pool *pool = &examination->findings->pool;
	return pool_format(pool, "holdall pack %s%s%s%s",
			   elf_is_library(elf) ? "PROGRAM --add " : "", shell_word(pool, file),
			   options, examination->options);
}

const char *cure_pack_line(const struct examination *examination, const struct elf_facts *elf,
			   const char *options)
{
	return pack_line(examination, elf, examination->given, options);
}

bool cure_names_release(const struct examination *examination)
{
	vector_each (finding, &examination->findings->list)
		if (strstr(finding->cure, ANY_RELEASE))
			return true;
	return false;
}

const char *cure_with_release(const struct examination *examination, const struct elf_facts *elf)
{
	struct pool *pool = &examination->findings->pool;
	if (examination->has_release)
		return "add the directory that has it with -L, or try another release";
	if (cure_names_release(examination))
		return "the command above fixes this too";
	/* Beside a release, a name or a path in /usr would mean the release's own program. */
	const char *file = examination->given;
	if (source_is_host(examination->resolver->source) &&
	    (!strchr(file, '/') || host_path_is_distributions(file)))
		file = host_path_relative(examination->path->text, pool);
	return pool_format(pool, "pack it with libraries from a release that has them: %s",
			   pack_line(examination, elf, file, ANY_RELEASE));
}
