#include "bundler/assemble/assemble.h"

#include "bundler/base/jar_name.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool host_path_is_distributions(const char *absolute)
{
	static const char *const folders[] = { "/usr",	 "/bin", "/sbin",    "/lib", "/lib32",
					       "/lib64", "/etc", "/var/lib", NULL };
	return path_matches_any(absolute, folders) && !path_under(absolute, "/usr/local");
}

const char *host_path_relative(const char *absolute, struct pool *pool)
{
	cleanup_free char *here = realpath(".", NULL);
	cleanup_free char *normal = path_normal(absolute);
	cleanup_free char *way = path_relative(here ?: "/", normal);
	return pool_format(pool, "%s%s", text_after(way, "../") ? "" : "./", way);
}

/* The path is the part of the value from `start` up to `end`. */
static const char *prefer_host(struct request *request, const struct source *own, const char *value,
			       const char *start, const char *end)
{
	cleanup_free char *path = xstrndup(start, (size_t)(end - start));
	if (path[0] != '/' || text_equal(path, "/") || host_path_is_distributions(path) ||
	    access(path, F_OK) < 0 || source_real(source_at(own, path)))
		return value;
	return pool_format(&request->pool, "%.*s%s%s", (int)(start - value), value,
			   host_path_relative(path, &request->pool), end);
}

/* A bare name is a package's, unless a program of that name is at hand. */
static bool is_program_at_hand(const struct source *own, const char *name)
{
	const struct source_path *real =
		strchr(name, '/') ? NULL : source_real(source_given(own, name));
	if (!source_is_file(real) || source_is_bundle(real) || source_find_program(own, name))
		return false;
	cleanup_free char *start = source_read_start(real, 4);
	return start &&
	       (text_equal(start, "\177ELF") || text_after(start, "#!") || is_jar_name(name));
}

void request_prefer_host_paths(struct request *request, const struct source *own)
{
	const char *program = request->program;
	if (program && is_program_at_hand(own, program))
		request->program = pool_format(&request->pool, "./%s", program);
	else if (program)
		request->program =
			prefer_host(request, own, program, program, strchr(program, '\0'));

	string_list *paths[] = { &request->additions, &request->library_folders,
				 &request->writable_paths };
	for (size_t i = 0; i < COUNT(paths); i++)
		vector_each (value, paths[i])
			*value = prefer_host(request, own, *value, *value, strchr(*value, '\0'));
	vector_each (map, &request->maps)
		*map = prefer_host(request, own, *map, *map, strrchr(*map, '='));
	vector_each (entry, &request->entries)
		*entry = prefer_host(request, own, *entry, strchr(*entry, '=') + 1,
				     strchr(*entry, '\0'));
}
