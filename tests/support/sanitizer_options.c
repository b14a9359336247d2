/* Linked into every sanitized program. Variables would not do: tests clear the environment. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);
int __lsan_is_turned_off(void);

/* A report must never pass for one of holdall's own exit codes. Preloads and the limit on core
 * files are the caller's, as they are for the real stub. */
const char *__asan_default_options(void)
{
	return "exitcode=99:verify_asan_link_order=0:disable_coredump=0";
}

const char *__ubsan_default_options(void)
{
	return "exitcode=99:print_stacktrace=1";
}

/* glibc's newlocale leaks its copy of LOCPATH, which a packed holdall has set. */
const char *__lsan_default_suppressions(void)
{
	return "leak:argz_add_sep";
}

const char *__lsan_default_options(void)
{
	return "print_suppressions=0";
}

/* LeakSanitizer reads /proc and traces its own process. It aborts if there is no /proc, or if
 * another tracer came first. */
int __lsan_is_turned_off(void)
{
	char status[1024] = "";
	int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return 1;
	ssize_t length = read(fd, status, sizeof status - 1);
	close(fd);
	return length <= 0 || !strstr(status, "TracerPid:\t0\n");
}
