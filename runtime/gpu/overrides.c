#include "runtime/gpu/overrides.h"

#include "common/base/hash.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/elf/loader_strings.h"
#include "common/format/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *name_of_set(const override_list *overrides)
{
	cleanup_vector byte_buffer identity = { 0 };
	vector_each (item, overrides) {
		const struct mapping *file = &item->library->file;
		cleanup_free char *line =
			xformat("%s %s %" PRIx64, item->name, item->library->path,
				item->is_copied ? checksum(file->data, file->size) : 0);
		byte_buffer_append(&identity, line, strlen(line) + 1);
	}
	return xformat(HOST_OVERRIDES "-%016" PRIx64, checksum(identity.items, identity.count));
}

static int copy_library(const struct override *item, const char *path)
{
	const struct mapping *file = &item->library->file;
	cleanup(pool_free) struct pool pool = { 0 };
	uint8_t *bytes = memcpy(pool_keep(&pool, xmalloc(file->size)), file->data, file->size);
	/* The host's loader is closed like the bundle's own. */
	const struct loader_strings *strings =
		text_equal(item->name, OVERRIDES_LOADER) ?
			loader_strings_read((struct cursor){ .at = bytes, .left = file->size },
					    &pool) :
			NULL;
	for (size_t i = 0; strings && i < strings->spoils.count; i++)
		bytes[strings->spoils.items[i]] = LOADER_SPOILER;
	cleanup_fd int fd = create_at(AT_FDCWD, path, 0555);
	return fd < 0 || fchmod(fd, 0555) < 0 || write_exactly(fd, bytes, file->size, 0) < 0 ||
			       fsync(fd) < 0 ?
		       -1 :
		       0;
}

static int fill(const char *folder, const override_list *overrides)
{
	if (mkdir(folder, 0755) < 0 || chmod(folder, 0755) < 0)
		return -1;
	unsigned preloaded = 0;
	vector_each (item, overrides) {
		cleanup_free char *path = path_join(folder, item->name);
		cleanup_free char *number = xformat("%s/%u", folder, preloaded);
		cleanup_free char *target = path_absolute(item->library->path);
		if (!target ||
		    (item->is_copied ? copy_library(item, path) : symlink(target, path)) < 0 ||
		    (item->is_preloaded && symlink(item->name, number) < 0))
			return -1;
		preloaded += item->is_preloaded;
	}
	return 0;
}

char *overrides_build(const char *folder, const override_list *overrides)
{
	if (overrides->count == 0)
		return xstrdup("");
	cleanup_free char *name = name_of_set(overrides);
	cleanup_free char *path = path_join(folder, name);
	cleanup_free char *draft = unique_name(path);
	if (access(path, F_OK) == 0 || (fill(draft, overrides) == 0 && rename(draft, path) == 0))
		return steal(name);
	int cause = errno;
	remove_tree(draft);
	errno = cause;
	return cause == ENOTEMPTY || cause == EEXIST ? steal(name) : NULL;
}

int overrides_choose(const char *folder, const char *name)
{
	cleanup_free char *link = path_join(folder, HOST_OVERRIDES);
	if (*name)
		return replace_link(name, link);
	return access(link, F_OK) < 0 || unlink(link) == 0 || errno == ENOENT ? 0 : -1;
}
