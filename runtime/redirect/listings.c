#define WRAPPER_GROUP "reads"
#include "runtime/redirect/listings.h"

#include "runtime/redirect/kernel.h"
#include "runtime/redirect/registry.h"
#include "runtime/redirect/serve.h"
#include "runtime/redirect/wrapper.h"

#include <stdlib.h>
#include <string.h>

struct merged {
	struct record record; /* by the host's stream */
	char *folder; /* its absolute path */
	DIR *packed; /* opened when the host's stream has ended */
};

static struct record *merged_streams;

/* Only glibc's plain functions on i386 have a layout other than struct dirent64. */
static size_t name_offset(bool is_large)
{
	if (is_large || !libc_is_glibc())
		return offsetof(large_dirent, d_name);
	return offsetof(struct dirent, d_name);
}

static void start_merging(DIR *stream, const char *folder)
{
	int saved = errno;
	char *copy = strdup(folder);
	struct merged *merged = copy ? registry_add(&merged_streams, stream, sizeof *merged) : NULL;
	if (merged) {
		merged->folder = copy;
		merged->packed = NULL;
	} else {
		free(copy);
	}
	errno = saved;
}

/* For a folder that was not opened by an absolute path. */
__attribute__((noinline)) static void merge_if_needed(DIR *stream)
{
	char memory[USUAL_PATH_SIZE];
	struct buffer folder = BUFFER_IN(memory);
	if (!buffer_set_to_fd(&folder, dirfd(stream)))
		return;
	struct path_request request = request_to(USE_LISTS, folder.text);
	SERVE(&request);
	if (request.has_listed_copy)
		start_merging(stream, folder.text);
}

/* The bundle's part of a folder of the host's. */
static DIR *open_packed(const char *folder)
{
	struct path_request request = request_to(USE_LISTED_COPY, folder);
	SERVE(&request);
	int saved = errno;
	DIR *stream = request.served != folder ? LIBC(opendir)(request.served) : NULL;
	errno = saved;
	return stream;
}

static DIR *open_folder_at(int dir_fd, const char *path)
{
	if (dir_fd == AT_FDCWD)
		return LIBC(opendir)(path);
	long fd = kernel_open(dir_fd, path, O_RDONLY | O_DIRECTORY);
	DIR *stream = fd < 0 ? NULL : LIBC(fdopendir)((int)fd);
	if (fd < 0)
		errno = (int)-fd;
	if (!stream)
		kernel_close(fd);
	return stream;
}

DIR *listing_open(int dir_fd, const char *path)
{
	struct path_request request = { .dir_fd = dir_fd, .path = path, .use = USE_LISTS };
	SERVE(&request);
	if (request.error) {
		errno = request.error;
		return NULL;
	}
	DIR *stream = open_folder_at(dir_fd, request.served);
	if (!request.has_listed_copy)
		return stream;
	/* Landlock lets a program see folders that it may not list. */
	if (!stream)
		return errno == EACCES && path[0] == '/' ? open_packed(path) : NULL;
	if (path[0] == '/')
		start_merging(stream, path);
	else
		merge_if_needed(stream);
	return stream;
}

__attribute__((noinline)) static bool only_bundle_has(const struct merged *merged, const char *name)
{
	if (path_exists_at(dirfd(merged->record.key), name))
		return false;
	size_t size = strlen(merged->folder) + strlen(name) + 2;
	struct buffer path = buffer_in(__builtin_alloca(size), size);
	buffer_add(&path, merged->folder);
	buffer_add(&path, "/");
	buffer_add(&path, name);
	struct path_request request = request_to(USE_LISTED_COPY, path.text);
	SERVE(&request);
	return request.served != request.path;
}

typedef void *reader(DIR *stream);

/* The entry is the libc's own, from the bundle's folder, so its layout is the one asked for. */
static void *read_packed(DIR *stream, reader *read, bool is_large)
{
	struct merged *merged = registry_find(&merged_streams, stream);
	if (merged && !merged->packed)
		merged->packed = open_packed(merged->folder);
	if (!merged || !merged->packed)
		return NULL;
	char *entry;
	do
		entry = read(merged->packed);
	while (entry && !only_bundle_has(merged, entry + name_offset(is_large)));
	return entry;
}

static void *read_both(DIR *stream, reader *read, bool is_large)
{
	void *entry = read(stream);
	return entry ? entry : read_packed(stream, read, is_large);
}

void *listing_read(DIR *stream)
{
	return read_both(stream, NEXT_AS(reader *, "readdir", NULL), false);
}

void *listing_read64(DIR *stream)
{
	return read_both(stream, NEXT_AS(reader *, "readdir64", NULL), true);
}

static void close_packed(struct merged *merged)
{
	if (merged && merged->packed) {
		LIBC(closedir)(merged->packed);
		merged->packed = NULL;
	}
}

int listing_close(DIR *stream)
{
	struct merged *merged = registry_find(&merged_streams, stream);
	close_packed(merged);
	if (merged) {
		free(merged->folder);
		registry_remove(&merged->record);
	}
	return LIBC(closedir)(stream);
}

EXPORT(DIR *, opendir, const char *path)
{
	return listing_open(AT_FDCWD, path);
}

EXPORT(DIR *, fdopendir, int fd)
{
	DIR *stream = NEXT(fdopendir)(fd);
	if (stream)
		merge_if_needed(stream);
	return stream;
}

EXPORT(int, closedir, DIR *stream)
{
	return listing_close(stream);
}

EXPORT(void, rewinddir, DIR *stream)
{
	close_packed(registry_find(&merged_streams, stream));
	NEXT(rewinddir)(stream);
}

EXPORT(void, seekdir, DIR *stream, long position)
{
	close_packed(registry_find(&merged_streams, stream));
	NEXT(seekdir)(stream, position);
}

static size_t entry_size(const char *entry, bool is_large)
{
	return name_offset(is_large) + strlen(entry + name_offset(is_large)) + 1;
}

typedef int reentrant_reader(DIR *stream, void *entry, void **result);

static int read_into(DIR *stream, void *entry, void **result, reentrant_reader *next, bool is_large)
{
	int error = next(stream, entry, result);
	if (error || *result)
		return error;
	const char *packed = is_large ? listing_read64(stream) : listing_read(stream);
	if (packed)
		*result = memmove(entry, packed, entry_size(packed, is_large));
	return 0;
}

#define DEFINE_READDIR(id, name, version, is_large)                                   \
	WRAPPER(void *, id, DIR *stream)                                              \
	{                                                                             \
		return read_both(stream, NEXT_AS(reader *, name, version), is_large); \
	}
#define DEFINE_READDIR_R(id, name, version, is_large)                                   \
	WRAPPER(int, id, DIR *stream, void *entry, void **result)                       \
	{                                                                               \
		return read_into(stream, entry, result,                                 \
				 NEXT_AS(reentrant_reader *, name, version), is_large); \
	}

/* scandir, whose own opendir is out of our sight. */

struct scan {
	char ***entries;
	int (*filter)(const void *entry);
	int (*compare)(const void *first, const void *second);
	bool is_large;
};

static int collect(DIR *stream, const struct scan *scan)
{
	char **entries = NULL;
	int count = 0;
	for (const char *entry;
	     (entry = scan->is_large ? listing_read64(stream) : listing_read(stream));) {
		if (scan->filter && !scan->filter(entry))
			continue;
		/* The list doubles whenever its length is a power of two. */
		char **grown = entries;
		if ((count & (count - 1)) == 0)
			grown = realloc(entries, (2 * (size_t)count + 1) * sizeof *entries);
		char *copy = grown ? calloc(1, sizeof(large_dirent)) : NULL;
		entries = grown ? grown : entries;
		if (!copy) {
			while (count > 0)
				free(entries[--count]);
			free(entries);
			return -1;
		}
		entries[count++] = memmove(copy, entry, entry_size(entry, scan->is_large));
	}
	if (scan->compare && entries)
		LIBC(qsort)(entries, (size_t)count, sizeof *entries, scan->compare);
	*scan->entries = entries;
	return count;
}

static int scan_merged(int dir_fd, const char *path, const struct scan *scan)
{
	DIR *stream = listing_open(dir_fd, path);
	if (!stream)
		return -1;
	int count = collect(stream, scan);
	listing_close(stream);
	return count;
}

#define SCAN_PARAMETERS \
	char ***entries, int (*filter)(const void *), int (*compare)(const void *, const void *)
#define SCAN(large)      \
	(&(struct scan){ \
		.entries = entries, .filter = filter, .compare = compare, .is_large = large })

#define DEFINE_SCANDIR(id, name, version, large)                                               \
	WRAPPER(int, id, const char *path, SCAN_PARAMETERS)                                    \
	{                                                                                      \
		struct path_request request = request_to(USE_LISTS, path);                     \
		SERVE(&request);                                                               \
		if (request.has_listed_copy)                                                   \
			return scan_merged(AT_FDCWD, path, SCAN(large));                       \
		return NEXT_AS(__typeof__(&wrap_##id), name, version)(request.served, entries, \
								      filter, compare);        \
	}
#define DEFINE_SCANDIRAT(id, name, version, large)                                               \
	WRAPPER(int, id, int dir_fd, const char *path, SCAN_PARAMETERS)                          \
	{                                                                                        \
		struct path_request request = { .dir_fd = dir_fd,                                \
						.path = path,                                    \
						.use = USE_LISTS };                              \
		SERVE(&request);                                                                 \
		if (request.has_listed_copy)                                                     \
			return scan_merged(dir_fd, path, SCAN(large));                           \
		return NEXT_AS(__typeof__(&wrap_##id), name, version)(dir_fd, request.served,    \
								      entries, filter, compare); \
	}

/* clang-format off */
ANY_VERSION(DEFINE_READDIR, readdir, false)
I386_VERSION("2.2", DEFINE_READDIR, readdir64, true)
ANY_VERSION(DEFINE_READDIR_R, readdir_r, false)
I386_VERSION("2.2", DEFINE_READDIR_R, readdir64_r, true)
ANY_VERSION(DEFINE_SCANDIR, scandir, false)
I386_VERSION("2.2", DEFINE_SCANDIR, scandir64, true)
ANY_VERSION(DEFINE_SCANDIRAT, scandirat, false)
ANY_VERSION(DEFINE_SCANDIRAT, scandirat64, true)
/* clang-format on */
