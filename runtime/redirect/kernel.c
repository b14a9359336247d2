#include "runtime/redirect/kernel.h"

#include "runtime/redirect/symbols.h"

#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

long kernel_call(long number, ...)
{
	long arguments[6];
	va_list list;
	va_start(list, number);
	for (size_t i = 0; i < 6; i++)
		arguments[i] = va_arg(list, long);
	va_end(list);

	int saved = errno;
	long result = LIBC(syscall)(number, arguments[0], arguments[1], arguments[2], arguments[3],
				    arguments[4], arguments[5]);
	if (result == -1)
		result = -errno;
	errno = saved;
	return result;
}

long kernel_stat(int dir_fd, const char *path, large_stat *status, int flags)
{
#ifdef SYS_fstatat64
	return kernel_call(SYS_fstatat64, dir_fd, path, status, flags);
#else
	return kernel_call(SYS_newfstatat, dir_fd, path, status, flags);
#endif
}

long kernel_open(int dir_fd, const char *path, int flags)
{
	return kernel_call(SYS_openat, dir_fd, path, flags | O_CLOEXEC | O_NONBLOCK | O_LARGEFILE);
}

void kernel_close(long fd)
{
	if (fd >= 0)
		kernel_call(SYS_close, fd);
}

bool path_exists_at(int dir_fd, const char *path)
{
	large_stat status;
	return kernel_stat(dir_fd, path, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

bool path_can_be_read(const char *path)
{
	long fd = kernel_open(AT_FDCWD, path, O_RDONLY);
	kernel_close(fd);
	return fd >= 0;
}

bool path_is_program(const char *path)
{
	large_stat status;
	return kernel_stat(AT_FDCWD, path, &status, 0) == 0 && S_ISREG(status.st_mode) &&
	       kernel_call(SYS_faccessat, AT_FDCWD, path, X_OK) == 0;
}

bool folder_has_contents(const char *path)
{
	_Alignas(large_dirent) char records[sizeof(large_dirent)];
	long fd = kernel_open(AT_FDCWD, path, O_RDONLY | O_DIRECTORY), size;
	bool has_contents = false;
	while (!has_contents &&
	       (size = kernel_call(SYS_getdents64, fd, records, sizeof records)) > 0) {
		for (long offset = 0; offset < size;) {
			const large_dirent *record = (const void *)(records + offset);
			has_contents |= record->d_name[0] != '.';
			offset += record->d_reclen;
		}
	}
	kernel_close(fd);
	return has_contents;
}

size_t read_start(const char *path, char *text, size_t size)
{
	long fd = kernel_open(AT_FDCWD, path, O_RDONLY);
	long length = kernel_call(SYS_read, fd, text, size - 1);
	kernel_close(fd);
	if (length < 0)
		length = 0;
	text[length] = '\0';
	return (size_t)length;
}

void folders_make(char *path, size_t length, mode_t mode)
{
	char cut_off = path[length];
	path[length] = '\0';
	if (kernel_call(SYS_mkdirat, AT_FDCWD, path, mode) == -ENOENT) {
		for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
			*slash = '\0';
			kernel_call(SYS_mkdirat, AT_FDCWD, path, mode);
			*slash = '/';
		}
		kernel_call(SYS_mkdirat, AT_FDCWD, path, mode);
	}
	path[length] = cut_off;
}
