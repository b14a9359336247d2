#include "common/base/cores.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* Reads up to two numbers from a file; what is not a number, such as "max", counts as 0. */
static long read_numbers(const char *folder, const char *name, long *second)
{
	cleanup_free char *path = path_join(folder, name);
	cleanup_free char *text = read_text_at(AT_FDCWD, path, 64);
	if (!text)
		return 0;
	char *rest;
	long first = strtol(text, &rest, 10);
	*second = strtol(rest, NULL, 10);
	return first;
}

static size_t limit_by_group(const char *mount, const char *group, size_t cores)
{
	/* A quota anywhere above the group counts too. */
	cleanup_free char *folder = path_join(mount, group);
	for (; path_under(folder, mount); *strrchr(folder, '/') = '\0') {
		long period = 0, unused;
		long quota = read_numbers(folder, "cpu.max", &period);
		if (quota == 0) {
			quota = read_numbers(folder, "cpu.cfs_quota_us", &unused);
			if (quota > 0)
				period = read_numbers(folder, "cpu.cfs_period_us", &unused);
		}
		if (quota > 0 && period > 0 && (size_t)((quota - 1) / period) < cores)
			cores = (size_t)((quota - 1) / period) + 1;
	}
	return cores;
}

size_t usable_cores(void)
{
	cpu_set_t mask[8];
	if (sched_getaffinity(0, sizeof mask, mask) < 0)
		return 1;
	size_t cores = (size_t)CPU_COUNT_S(sizeof mask, mask);

	cleanup_free char *groups = read_text_at(AT_FDCWD, "/proc/self/cgroup", 8192);
	for (char *rest = groups; rest;) {
		char *line = strsep(&rest, "\n");
		strsep(&line, ":");
		const char *controllers = strsep(&line, ":");
		if (!line)
			continue;
		if (!*controllers)
			cores = limit_by_group("/sys/fs/cgroup", line, cores);
		else if (text_equal(controllers, "cpu") || text_after(controllers, "cpu,"))
			cores = limit_by_group("/sys/fs/cgroup/cpu", line, cores);
	}
	return cores;
}
