#include "bundler/gather/missing_toolkit.h"

#include "bundler/resolve/toolkits.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fnmatch.h>
#include <string.h>

/* Whether the bundle has some version of it, or the user has asked for it to stay out. */
static bool is_settled(const struct gathering *gathering, const char *name, const char *unversioned)
{
	vector_each (file, &gathering->files)
		if (text_after((*file)->place->name, unversioned))
			return true;
	vector_each (library, &gathering->request->host_libraries)
		if (text_after(*library, unversioned))
			return true;
	vector_each (exclusion, &gathering->exclusions.list) {
		const char *pattern = path_name(exclusion->given);
		if (text_after(pattern, "lib") && fnmatch(pattern, name, 0) == 0)
			return true;
	}
	return false;
}

static bool is_opened_by_program(const struct mention *mention)
{
	return mention->kind == MENTION_LIBRARY && mention->holder_kind == HOLDER_COMPILED &&
	       mention->holder.role == ROLE_APPLICATION;
}

void missing_toolkit_warn(const struct gathering *gathering)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list missing = { 0 };
	vector_each (mention, &gathering->facts.mentions) {
		const char *name = mention->text;
		if (!is_opened_by_program(mention) || !is_toolkit_library(name))
			continue;
		size_t length = (size_t)(strstr(name, ".so") - name) + strlen(".so");
		const char *unversioned = pool_keep(&pool, xstrndup(name, length));
		if (!is_settled(gathering, name, unversioned))
			string_list_add_once(&missing, unversioned);
	}
	if (missing.count == 0)
		return;
	cleanup_free char *names = string_list_join(&missing, ", ");
	warn("missing-toolkit",
	     cure("if it needs one, pack that library with --add PATH, or use the host's with "
		  "--host-lib NAME"),
	     "the program may load CUDA or ROCm libraries that are not in the bundle: %s", names);
}
