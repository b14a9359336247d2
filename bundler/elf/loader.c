#include "bundler/elf/loader.h"

#include "runtime/base/text.h"

#include <ctype.h>
#include <string.h>

/* "/lib" becomes "/#ib": the loader knows the lengths, and only root could create that name. */
static void spoil(struct loader_facts *facts, struct cursor file, const char *slash)
{
	edits_patch(facts->closing, (uint64_t)((const uint8_t *)slash - file.at) + 1, "#", 1);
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

static bool read_glibc(struct cursor file, struct loader_facts *facts, struct pool *pool)
{
	bool has_own_files = false;
	struct cursor rest = file;
	for (const char *path; (path = next_path(&rest));) {
		if (text_ends_with(path, "/ld.so.cache") ||
		    text_ends_with(path, "/ld.so.preload")) {
			spoil(facts, file, strrchr(path, '/'));
			has_own_files = true;
		} else if (text_ends_with(path, "/") && strstr(path, "/lib")) {
			spoil(facts, file, path);
			string_list_add_once(&facts->default_folders,
					     pool_keep(pool, xstrndup(path, strlen(path) - 1)));
		}
	}
	if (!has_own_files || facts->default_folders.count == 0)
		return false;
	facts->libc = LIBC_GLIBC;
	facts->lib_token = strstr(facts->default_folders.items[0], "/lib") + 1;
	return true;
}

static bool read_musl(struct cursor file, struct loader_facts *facts, struct pool *pool)
{
	facts->libc = LIBC_MUSL;
	struct cursor rest = file;
	for (const char *path; (path = next_path(&rest));) {
		if (text_after(path, "/etc/ld-musl-"))
			spoil(facts, file, path);
		if (!text_after(path, "/lib:"))
			continue;
		pool_split(pool, path, ":", &facts->default_folders);
		for (const char *colon = path - 1; colon; colon = strchr(colon + 1, ':'))
			spoil(facts, file, colon + 1);
	}
	return facts->default_folders.count > 0;
}

const struct loader_facts *loader_facts_read(struct cursor file, struct pool *pool)
{
	struct loader_facts *facts = pool_new(pool, struct loader_facts);
	pool_adopt(pool, &facts->default_folders);
	facts->closing = edits_new(pool);
	edits_describe(facts->closing, "no longer searches the host's cache and default folders");

	static const char musl_sign[] = "/etc/ld-musl-";
	bool is_musl = file.left && memmem(file.at, file.left, musl_sign, strlen(musl_sign));
	return (is_musl ? read_musl : read_glibc)(file, facts, pool) ? facts : NULL;
}
