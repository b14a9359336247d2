#include "common/elf/loader_strings.h"

#include "common/base/text.h"

#include <ctype.h>
#include <string.h>

#define MUSL_PATH_FILE "/etc/ld-musl-"

static void garble_after(struct loader_strings *strings, struct cursor file, const char *slash)
{
	vector_push(&strings->garble_offsets, (uint64_t)((const uint8_t *)slash - file.at) + 1);
}

/* The next string that looks like a path, from its first slash on; null at the end. */
static const char *next_path(struct cursor *file)
{
	while (file->left) {
		const char *start = cursor_string(file);
		/* Binary data may come right before a string, with no zero byte between. */
		const char *text = start + strlen(start);
		while (text > start && isgraph((unsigned char)text[-1]))
			text--;
		text = strchr(text, '/');
		if (text)
			return text;
	}
	return NULL;
}

/* glibc has a string for each default folder, such as "/usr/lib/". */
static bool read_glibc(struct cursor file, struct loader_strings *strings, struct pool *pool)
{
	bool has_own_files = false;
	struct cursor rest = file;
	for (const char *path; (path = next_path(&rest));) {
		if (text_ends_with(path, "/ld.so.cache") ||
		    text_ends_with(path, "/ld.so.preload")) {
			garble_after(strings, file, strrchr(path, '/'));
			has_own_files = true;
		} else if (text_ends_with(path, "/") && strstr(path, "/lib")) {
			garble_after(strings, file, path);
			string_list_add_once(&strings->default_folders,
					     pool_keep(pool, xstrndup(path, strlen(path) - 1)));
		}
	}
	return has_own_files && strings->default_folders.count > 0;
}

/* musl has one list of default folders: "/lib:/usr/local/lib:/usr/lib". */
static bool read_musl(struct cursor file, struct loader_strings *strings, struct pool *pool)
{
	struct cursor rest = file;
	for (const char *path; (path = next_path(&rest));) {
		if (text_after(path, MUSL_PATH_FILE))
			garble_after(strings, file, path);
		if (!text_after(path, "/lib:"))
			continue;
		pool_split(pool, path, ":", &strings->default_folders);
		garble_after(strings, file, path);
		for (const char *at = path; *at; at++)
			if (at[0] == ':' && at[1] == '/')
				garble_after(strings, file, at + 1);
	}
	return strings->default_folders.count > 0;
}

const struct loader_strings *loader_strings_read(struct cursor file, struct pool *pool)
{
	struct loader_strings *strings = pool_new(pool, struct loader_strings);
	pool_adopt(pool, &strings->default_folders);
	pool_adopt(pool, &strings->garble_offsets);
	strings->is_musl =
		file.left && memmem(file.at, file.left, MUSL_PATH_FILE, strlen(MUSL_PATH_FILE));
	bool is_loader;
	if (strings->is_musl)
		is_loader = read_musl(file, strings, pool);
	else
		is_loader = read_glibc(file, strings, pool);
	return is_loader ? strings : NULL;
}
