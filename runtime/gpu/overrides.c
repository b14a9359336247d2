#include "runtime/gpu/overrides.h"

#include "common/base/cursor.h"
#include "common/base/hash.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/elf/loader_strings.h"
#include "common/format/layout.h"
#include "runtime/state/override_mark.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

bool overrides_have(const override_list *overrides, const char *name)
{
	vector_each (item, overrides)
		if (text_equal(item->name, name))
			return true;
	return false;
}

static char *name_of_set(const override_list *overrides)
{
	cleanup_vector byte_buffer identity = { 0 };
	vector_each (item, overrides) {
		const struct mapping *file = &item->library->file;
		cleanup_free char *line =
			xformat("%s %d %s %" PRIx64, item->name, item->is_last, item->library->path,
				item->is_copied ? checksum(file->data, file->size) : 0);
		append_string(&identity, line);
	}
	return xformat(OVERRIDE_SET_PREFIX "%08x",
		       (uint32_t)checksum(identity.items, identity.count));
}

static int copy_library(const struct override *item, const char *path)
{
	const struct mapping *file = &item->library->file;
	cleanup(pool_free) struct pool pool = { 0 };
	uint8_t *bytes = memcpy(pool_keep(&pool, xmalloc(file->size)), file->data, file->size);
	/* The host's loader must not search the host's folders, just as the bundle's does not. */
	const struct loader_strings *strings = NULL;
	if (text_equal(item->name, OVERRIDES_LOADER))
		strings = loader_strings_read((struct cursor){ .at = bytes, .left = file->size },
					      &pool);
	for (size_t i = 0; strings && i < strings->garble_offsets.count; i++)
		bytes[strings->garble_offsets.items[i]] = LOADER_GARBLE_BYTE;
	cleanup_fd int fd = create_at(AT_FDCWD, path, 0555);
	if (fd < 0 || fchmod(fd, 0555) < 0 || write_exactly(fd, bytes, file->size, 0) < 0)
		return -1;
	return fsync(fd);
}

static int fill(const char *folder, const override_list *overrides)
{
	cleanup_free char *last = path_join(folder, OVERRIDES_LAST);
	if (mkdir(folder, 0755) < 0 || chmod(folder, 0755) < 0 || mkdir(last, 0755) < 0 ||
	    chmod(last, 0755) < 0)
		return -1;
	unsigned preloaded = 0;
	vector_each (item, overrides) {
		cleanup_free char *path = path_join(item->is_last ? last : folder, item->name);
		cleanup_free char *number = xformat("%s/%u", folder, preloaded);
		cleanup_free char *target = path_absolute(item->library->path);
		if (!target ||
		    (item->is_copied ? copy_library(item, path) : symlink(target, path)) < 0 ||
		    (item->is_preloaded && symlink(item->name, number) < 0))
			return -1;
		spare_from_cleaners_at(AT_FDCWD, path);
		if (item->is_preloaded)
			spare_from_cleaners_at(AT_FDCWD, number);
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

static int set_mark(const char *name)
{
	struct rlimit limit;
	if (getrlimit(RLIMIT_LOCKS, &limit) < 0)
		return *name ? -1 : 0;
	const char *id = text_after(name, OVERRIDE_SET_PREFIX);
	if (id)
		limit.rlim_cur = (rlim_t)OVERRIDE_MARK << 32 | strtoul(id, NULL, 16);
	else if (limit.rlim_cur >> 32 == OVERRIDE_MARK)
		limit.rlim_cur = limit.rlim_max; /* a bundle that started this one has set it */
	else
		return 0;
	return setrlimit(RLIMIT_LOCKS, &limit);
}

int overrides_choose(const char *folder, const char *name)
{
	/* For `holdall run` of a bundle whose shim knows no mark. */
	cleanup_free char *link = path_join(folder, HOST_OVERRIDES);
	if (*name)
		replace_link(name, link);
	else if (access(link, F_OK) == 0)
		unlink(link);
	return set_mark(name);
}
