#include "common/base/path.h"

#include "common/base/cursor.h"
#include "common/base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
	size_t length = (size_t)(path_name(path) - path);
	return xstrndup(path, length > 1 ? length - 1 : length);
}

char *path_join(const char *folder, const char *name)
{
	name += strspn(name, "/");
	bool needs_slash = *folder && *name && !text_ends_with(folder, "/");
	/* Not xformat, which is slow for something that every start does many times. */
	char *path = xmalloc(strlen(folder) + strlen(name) + 2);
	char *end = stpcpy(path, folder);
	if (needs_slash)
		*end++ = '/';
	stpcpy(end, name);
	return path;
}

char *path_absolute(const char *path)
{
	if (path[0] == '/')
		return xstrdup(path);
	cleanup_free char *here = getcwd(NULL, 0);
	return here ? path_join(here, path) : NULL;
}

const char *path_in_variable(const char *name)
{
	const char *value = getenv(name);
	return value && value[0] == '/' ? value : NULL;
}

const char *path_under(const char *path, const char *folder)
{
	if (text_equal(path, folder))
		return path + strlen(path);
	if (text_equal(folder, "/"))
		return path[0] == '/' ? path : NULL;
	const char *rest = text_after(path, folder);
	return rest && rest[0] == '/' ? rest : NULL;
}

/* A name between slashes. At the end of a path its length is 0. */
struct path_part {
	const char *start;
	size_t length;
};

static struct path_part first_part(const char *path)
{
	const char *start = path + strspn(path, "/");
	return (struct path_part){ .start = start, .length = strcspn(start, "/") };
}

static struct path_part next_part(struct path_part part)
{
	return first_part(part.start + part.length);
}

static bool parts_equal(struct path_part a, struct path_part b)
{
	return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static bool part_is(struct path_part part, const char *name)
{
	return parts_equal(part, (struct path_part){ .start = name, .length = strlen(name) });
}

char *path_normal(const char *path)
{
	char *normal = xmalloc(strlen(path) + 2);
	char *end = normal;
	for (struct path_part part = first_part(path); part.length; part = next_part(part)) {
		if (part_is(part, "..")) {
			if (end > normal)
				end = memrchr(normal, '/', (size_t)(end - normal));
		} else if (!part_is(part, ".")) {
			*end++ = '/';
			end = mempcpy(end, part.start, part.length);
		}
	}
	if (end == normal)
		*end++ = '/';
	*end = '\0';
	return normal;
}

char *path_relative(const char *folder, const char *path)
{
	struct path_part from = first_part(folder);
	struct path_part to = first_part(path);
	while (to.length && parts_equal(from, to)) {
		from = next_part(from);
		to = next_part(to);
	}
	cleanup_vector string_list steps = { 0 };
	for (; from.length; from = next_part(from))
		vector_push(&steps, "..");
	if (to.length)
		vector_push(&steps, to.start);
	if (steps.count == 0)
		return xstrdup(".");
	return string_list_join(&steps, "/");
}

size_t path_depth(const char *path)
{
	size_t depth = 0;
	for (struct path_part part = first_part(path); part.length; part = next_part(part))
		depth++;
	return depth;
}

bool path_link_stays_inside(const char *target, size_t depth)
{
	if (target[0] == '/' || target[0] == '\0')
		return false;
	size_t climbs_left = depth;
	for (struct path_part part = first_part(target); part.length; part = next_part(part)) {
		if (part_is(part, "..")) {
			if (climbs_left == 0)
				return false;
			climbs_left--;
		} else if (!part_is(part, ".")) {
			climbs_left = 0;
		}
	}
	return true;
}

bool path_suits_loader(const char *path)
{
	return !strpbrk(path, ":;$ \t\n\v\f\r");
}

bool path_matches_any(const char *path, const char *const *patterns)
{
	for (; *patterns; patterns++)
		if (fnmatch(*patterns, path, FNM_LEADING_DIR) == 0)
			return true;
	return false;
}

char *path_replace_in(const char *text, const char *from, const char *to)
{
	byte_buffer result = { 0 };
	for (const char *found; (found = strstr(text, from));) {
		const char *after = found + strlen(from);
		bool is_longer_name =
			isalnum((unsigned char)*after) || (*after && strchr("._-", *after));
		const char *instead = is_longer_name ? from : to;
		byte_buffer_append(&result, text, (size_t)(found - text));
		byte_buffer_append(&result, instead, strlen(instead));
		text = after;
	}
	append_string(&result, text);
	return (char *)result.items;
}
