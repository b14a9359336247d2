#include "common/elf/loader_strings.h"

#include "common/base/text.h"

#include <ctype.h>
#include <string.h>

static void spoil(struct loader_strings *strings, struct cursor file, const char *slash)
{
	vector_push(&strings->spoils, (uint64_t)((const uint8_t *)slash - file.at) + 1);
}

/* The next string that looks like a path, from its first slash on; null at the end. */
static const char *next_path(struct cursor *file)
{
	while (file->left) {
		const char *start = cursor_string(file), *text = start + strlen(start);
		/* Nothing need divide a string from the binary data before it. */
		while (text > start && isgraph((unsigned char)text[-1]))
			text--;
		text = strchr(text, '/');
		if (text)
			return text;
	}
	return NULL;
}

static bool read_glibc(struct cursor file, struct loader_strings *strings, struct pool *pool)
{
	bool has_own_files = false;
	struct cursor rest = file;
	for (const char *path; (path = next_path(&rest));) {
		if (text_ends_with(path, "/ld.so.cache") ||
		    text_ends_with(path, "/ld.so.preload")) {
			spoil(strings, file, strrchr(path, '/'));
			has_own_files = true;
		} else if (text_ends_with(path, "/") && strstr(path, "/lib")) {
			spoil(strings, file, path);
			string_list_add_once(&strings->default_folders,
					     pool_keep(pool, xstrndup(path, strlen(path) - 1)));
		}
	}
	return has_own_files && strings->default_folders.count > 0;
}

static bool read_musl(struct cursor file, struct loader_strings *strings, struct pool *pool)
{
	struct cursor rest = file;
	for (const char *path; (path = next_path(&rest));) {
		if (text_after(path, "/etc/ld-musl-"))
			spoil(strings, file, path);
		if (!text_after(path, "/lib:"))
			continue;
		pool_split(pool, path, ":", &strings->default_folders);
		for (const char *colon = path - 1; colon; colon = strchr(colon + 1, ':'))
			spoil(strings, file, colon + 1);
	}
	return strings->default_folders.count > 0;
}

const struct loader_strings *loader_strings_read(struct cursor file, struct pool *pool)
{
	struct loader_strings *strings = pool_new(pool, struct loader_strings);
	pool_adopt(pool, &strings->default_folders);
	pool_adopt(pool, &strings->spoils);
	static const char musl_sign[] = "/etc/ld-musl-";
	strings->is_musl = file.left && memmem(file.at, file.left, musl_sign, strlen(musl_sign));
	return (strings->is_musl ? read_musl : read_glibc)(file, strings, pool) ? strings : NULL;
}
