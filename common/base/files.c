#include "common/base/files.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Adds a transfer's result to `done`; false if it failed or met the end of the file. */
static bool advance(ssize_t result, uint64_t *done)
{
	if (result == 0)
		errno = ENODATA;
	if (result > 0)
		*done += (uint64_t)result;
	return result > 0 || errno == EINTR;
}

int read_exactly(int fd, void *data, size_t size, uint64_t offset)
{
	for (uint64_t done = 0; done < size;)
		if (!advance(pread(fd, (char *)data + done, size - done, (off_t)(offset + done)),
			     &done))
			return -1;
	return 0;
}

int write_exactly(int fd, const void *data, size_t size, uint64_t offset)
{
	const char *bytes = data;
	for (uint64_t done = 0; done < size;)
		if (!advance(pwrite(fd, bytes + done, size - done, (off_t)(offset + done)), &done))
			return -1;
	return 0;
}

int copy_bytes(int from_fd, int to_fd, uint64_t size)
{
	for (uint64_t done = 0; done < size;)
		if (!advance(sendfile(to_fd, from_fd, &(off_t){ (off_t)done }, size - done), &done))
			return -1;
	return 0;
}

int close_written(int *fd)
{
	return close(steal_fd(fd));
}

int open_to_read_at(int dir_fd, const char *path)
{
	return openat(dir_fd, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

int create_at(int dir_fd, const char *path, mode_t mode)
{
	return openat(dir_fd, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

int create_with_text_at(int dir_fd, const char *path, const char *text)
{
	cleanup_fd int fd = create_at(dir_fd, path, 0644);
	if (fd < 0 || write_exactly(fd, text, strlen(text), 0) < 0)
		return -1;
	return close_written(&fd);
}

char *read_text_at(int dir_fd, const char *path, size_t limit)
{
	cleanup_fd int fd = open_to_read_at(dir_fd, path);
	if (fd < 0)
		return NULL;
	cleanup_free char *text = xmalloc(limit + 1);
	uint64_t done = 0;
	while (done < limit && advance(read(fd, text + done, limit - done), &done))
		continue;
	if (done < limit && errno != ENODATA)
		return NULL;
	text[done] = '\0';
	return steal(text);
}

char *read_whole_file(int fd, size_t limit, size_t *size)
{
	struct stat status;
	if (fstat(fd, &status) < 0)
		return NULL;
	if ((uint64_t)status.st_size > limit) {
		errno = EFBIG;
		return NULL;
	}
	size_t length = (size_t)status.st_size;
	cleanup_free char *content = xmalloc(length + 1);
	if (read_exactly(fd, content, length, 0) < 0)
		return NULL;
	content[length] = '\0';
	if (size)
		*size = length;
	return steal(content);
}

char *read_whole_file_at(int dir_fd, const char *path, size_t limit, size_t *size)
{
	cleanup_fd int fd = open_to_read_at(dir_fd, path);
	return fd < 0 ? NULL : read_whole_file(fd, limit, size);
}

bool name_exists(const char *path)
{
	struct stat status;
	return lstat(path, &status) == 0;
}

bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool is_file_at(int fd, const char *path)
{
	struct stat open_file, named;
	return fstat(fd, &open_file) == 0 && stat(path, &named) == 0 &&
	       is_same_file(&open_file, &named);
}

bool is_on_file_system(int fd, uint32_t magic)
{
	struct statfs file_system;
	return fstatfs(fd, &file_system) == 0 && (uint32_t)file_system.f_type == magic;
}

bool is_on_overlay(int fd)
{
	return is_on_file_system(fd, OVERLAYFS_SUPER_MAGIC);
}

bool is_on_read_only_mount(const char *path)
{
	struct statvfs mount;
	return statvfs(path, &mount) == 0 && (mount.f_flag & ST_RDONLY);
}

int touch_file(int fd)
{
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { .tv_nsec = UTIME_NOW } };
	return futimens(fd, times);
}

int spare_from_cleaners_at(int dir_fd, const char *path)
{
	const struct timespec times[] = { { .tv_sec = ACCESS_TIME_AGAINST_CLEANERS },
					  { .tv_nsec = UTIME_OMIT } };
	return utimensat(dir_fd, path, times, AT_SYMLINK_NOFOLLOW);
}

char *read_link_at(int dir_fd, const char *path)
{
	char target[PATH_MAX];
	ssize_t length = readlinkat(dir_fd, path, target, sizeof target);
	return length < 0 ? NULL : xstrndup(target, (size_t)length);
}

int mapping_open(const char *path, struct mapping *mapping)
{
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, path);
	return fd < 0 ? -1 : mapping_open_fd(fd, mapping);
}

int mapping_open_fd(int fd, struct mapping *mapping)
{
	struct stat status;
	if (fstat(fd, &status) < 0)
		return -1;
	void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (data == MAP_FAILED)
		return -1;
	*mapping = (struct mapping){ data, (size_t)status.st_size };
	return 0;
}

void mapping_close(struct mapping *mapping)
{
	if (mapping->data)
		munmap((void *)mapping->data, mapping->size);
	*mapping = (struct mapping){ 0 };
}

bool mappings_equal(const struct mapping *a, const struct mapping *b)
{
	return a->size == b->size && (!a->size || memcmp(a->data, b->data, a->size) == 0);
}

bool file_range_contains(int fd, uint64_t offset, uint64_t size, const char *text)
{
	/* In pieces that overlap, since a mapping of a huge file would count as memory. */
	enum { PIECE = 120 << 10 };
	size_t length = strlen(text);
	cleanup_free char *piece = xmalloc(PIECE + length);
	for (uint64_t at = 0; at < size; at += PIECE) {
		ssize_t got = pread(fd, piece, PIECE + length, (off_t)(offset + at));
		if (got <= 0)
			break;
		if (memmem(piece, (size_t)got, text, length))
			return true;
	}
	return false;
}

bool file_contains(const char *path, const char *text)
{
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, path);
	return file_range_contains(fd, 0, UINT64_MAX, text);
}

static bool is_child(const struct dirent *entry)
{
	return !text_equal(entry->d_name, ".") && !text_equal(entry->d_name, "..");
}

int list_folder_at(int dir_fd, const char *path, struct pool *pool, string_list *names)
{
	cleanup_fd int fd = openat(dir_fd, path, O_RDONLY | O_DIRECTORY | O_NONBLOCK | O_CLOEXEC);
	DIR *folder = fd < 0 ? NULL : fdopendir(fd);
	if (!folder)
		return -1;
	fd = -1;
	cleanup_vector string_list found = { 0 };
	const struct dirent *entry;
	for (errno = 0; (entry = readdir(folder)); errno = 0)
		if (is_child(entry))
			vector_push(&found, pool_copy(pool, entry->d_name));
	int failure = errno;
	closedir(folder);
	errno = failure;
	if (failure)
		return -1;
	string_list_sort(&found);
	vector_each (name, &found)
		vector_push(names, *name);
	return 0;
}

int list_folder(const char *path, struct pool *pool, string_list *names)
{
	return list_folder_at(AT_FDCWD, path, pool, names);
}

int close_descriptors_from(int lowest, enum closing when)
{
	/* close_range and CLOSE_RANGE_CLOEXEC, which older headers lack. */
	enum { CALL_CLOSE_RANGE = 436, RANGE_ON_EXEC = 4 };
	if (syscall(CALL_CLOSE_RANGE, lowest, ~0U, when == CLOSE_ON_EXEC ? RANGE_ON_EXEC : 0) == 0)
		return 0;
	/* Before Linux 5.11, one by one. */
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (list_folder("/proc/self/fd", &pool, &names) < 0)
		return -1;
	vector_each (name, &names) {
		int fd = (int)strtol(*name, NULL, 10);
		if (fd < lowest)
			continue;
		int result = when == CLOSE_ON_EXEC ? fcntl(fd, F_SETFD, FD_CLOEXEC) : close(fd);
		/* EBADF: the listing's own descriptor is in the list, and closed by now. */
		if (result < 0 && errno != EBADF)
			return -1;
	}
	return 0;
}

int make_folders(const char *path, mode_t mode)
{
	if (mkdir(path, mode) == 0 || errno == EEXIST)
		return 0;
	cleanup_free char *parent = path_folder(path);
	if (errno != ENOENT || !*parent || make_folders(parent, mode) < 0)
		return -1;
	return mkdir(path, mode) == 0 || errno == EEXIST ? 0 : -1;
}

/* NFS gives ESTALE for what another process has removed. */
static int success_if_gone(void)
{
	return errno == ENOENT || errno == ESTALE ? 0 : -1;
}

static int remove_tree_at(int dir_fd, const char *name)
{
	if (unlinkat(dir_fd, name, 0) == 0)
		return 0;
	if (errno != EISDIR)
		return success_if_gone();
	const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
	cleanup_fd int fd = openat(dir_fd, name, flags);
	/* A cached tree's folders are read-only, and a program may have closed its own altogether.
	 */
	if (fd < 0 && errno == EACCES && fchmodat(dir_fd, name, 0700, 0) == 0)
		fd = openat(dir_fd, name, flags);
	if (fd < 0)
		return success_if_gone();
	fchmod(fd, 0700);
	DIR *folder = fdopendir(fd);
	if (!folder)
		return success_if_gone();
	fd = -1;
	for (struct dirent *entry; (entry = readdir(folder));)
		if (is_child(entry))
			remove_tree_at(dirfd(folder), entry->d_name);
	closedir(folder);
	return unlinkat(dir_fd, name, AT_REMOVEDIR) == 0 ? 0 : success_if_gone();
}

int remove_tree(const char *path)
{
	return remove_tree_at(AT_FDCWD, path);
}

char *unique_name(const char *path)
{
	/* Process ids repeat across hosts and containers; the kernel's random bytes do not. The
	 * libc takes its stack guard from them, so only a 32-bit mix of them is shown. */
	static _Atomic uint32_t calls;
	uint32_t words[4];
	memcpy(words, (const void *)getauxval(AT_RANDOM), sizeof words);
	return xformat("%s.%08x%x", path, words[0] ^ words[1] ^ words[2] ^ words[3], calls++);
}

int replace_link(const char *target, const char *path)
{
	cleanup_free char *present = read_link_at(AT_FDCWD, path);
	if (present && text_equal(present, target))
		return 0;
	cleanup_free char *temporary = unique_name(path);
	if (symlink(target, temporary) < 0)
		return -1;
	spare_from_cleaners_at(AT_FDCWD, temporary);
	return rename(temporary, path);
}

int replace_file(const char *path, const void *data, size_t size, mode_t mode)
{
	cleanup_free char *draft = unique_name(path);
	cleanup_fd int fd = create_at(AT_FDCWD, draft, mode);
	if (fd >= 0 && fchmod(fd, mode) == 0 && write_exactly(fd, data, size, 0) == 0 &&
	    close_written(&fd) == 0 && rename(draft, path) == 0)
		return 0;
	int cause = errno;
	unlink(draft);
	errno = cause;
	return -1;
}
