#include "common/base/path.h"

#include "common/base/text.h"

#include <fnmatch.h>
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
	bool joined = !*folder || !*name || text_ends_with(folder, "/");
	char *path = xmalloc(strlen(folder) + strlen(name) + 2);
	stpcpy(stpcpy(stpcpy(path, folder), joined ? "" : "/"), name);
	return path;
}

char *path_absolute(const char *path)
{
	if (path[0] == '/')
		return xstrdup(path);
	cleanup_free char *here = getcwd(NULL, 0);
	return here ? path_join(here, path) : NULL;
}

const char *path_under(const char *path, const char *folder)
{
	if (text_equal(folder, "/"))
		return path[0] != '/' ? NULL : path + (path[1] == '\0');
	const char *rest = text_after(path, folder);
	return rest && (*rest == '\0' || *rest == '/') ? rest : NULL;
}

/* Steps to the next part of a path; returns its length, or 0 at the end. */
static size_t next_part(const char **at, size_t previous_length)
{
	*at += previous_length;
	*at += strspn(*at, "/");
	return strcspn(*at, "/");
}

static bool is_dots(const char *part, size_t length, size_t dots)
{
	return length == dots && strspn(part, ".") == dots;
}

char *path_normal(const char *path)
{
	char *normal = xmalloc(strlen(path) + 2), *end = normal;
	for (size_t length = 0; (length = next_part(&path, length));) {
		if (is_dots(path, length, 2)) {
			while (end > normal && *--end != '/')
				continue;
		} else if (!is_dots(path, length, 1)) {
			*end++ = '/';
			end = mempcpy(end, path, length);
		}
	}
	stpcpy(end, end == normal ? "/" : "");
	return normal;
}

char *path_relative(const char *folder, const char *path)
{
	size_t folder_length = next_part(&folder, 0), length = next_part(&path, 0);
	while (length && length == folder_length && memcmp(folder, path, length) == 0) {
		folder_length = next_part(&folder, folder_length);
		length = next_part(&path, length);
	}
	cleanup_vector string_list parts = { 0 };
	for (size_t up = path_depth(folder); up > 0; up--)
		vector_push(&parts, "..");
	if (*path || parts.count == 0)
		vector_push(&parts, *path ? path : ".");
	return string_list_join(&parts, "/");
}

size_t path_depth(const char *path)
{
	size_t depth = 0;
	for (size_t length = 0; (length = next_part(&path, length));)
		depth++;
	return depth;
}

bool path_link_stays_inside(const char *target, size_t depth)
{
	if (target[0] == '/' || target[0] == '\0')
		return false;
	for (size_t length = 0; (length = next_part(&target, length));) {
		if (is_dots(target, length, 2)) {
			if (depth-- == 0)
				return false;
		} else if (!is_dots(target, length, 1)) {
			depth = 0;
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
