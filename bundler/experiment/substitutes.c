#include "bundler/experiment/substitutes.h"

#include "bundler/trace/units.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"

#include <string.h>

/* The loader tries a library's name in one folder of the tree after another. */
static const struct source_path *find_library(const struct subject *subject, const char *name)
{
	/* The host's modules for users and names are asked through getent, on purpose. */
	if (table_get(&subject->library_names, name) || text_after(name, "libnss_") ||
	    driver_kind_of(name))
		return NULL;
	return origin_library(subject->setup->origin, name);
}

const struct source_path *substitute_for_missing(const struct subject *subject, const char *path)
{
	const struct origin *origin = subject->setup->origin;
	if (!origin->has_program || strstr(path, "/glibc-hwcaps"))
		return NULL;
	const char *in_tree = path_under(path, subject->root);
	const struct source_path *original = origin_of(origin, in_tree ?: path);
	if (!in_tree && source_is_host(origin->source) && text_equal(original->text, path))
		return NULL;
	bool is_library = in_tree && strstr(original->name, ".so");
	if (!source_real(original))
		return is_library ? find_library(subject, original->name) : NULL;
	if (is_library && folder_is_shared(original->folder) &&
	    (table_get(&subject->library_names, original->name) ||
	     text_after(original->name, "libnss_")))
		return NULL;
	return original;
}

const struct source_path *substitute_for_folder(const struct subject *subject, const char *real)
{
	const struct origin *origin = subject->setup->origin;
	const char *in_tree = path_under(real, subject->root);
	if (!in_tree || !origin->has_program)
		return NULL;
	const struct source_path *original = origin_of(origin, in_tree);
	cleanup_vector source_path_list theirs = { 0 };
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list ours = { 0 };
	if (source_list(original, &theirs) < 0 || list_folder(real, &pool, &ours) < 0 ||
	    theirs.count <= ours.count)
		return NULL;
	vector_each (name, &ours)
		if (!source_status(source_place(source_join(original, *name))))
			return NULL;
	return original;
}
