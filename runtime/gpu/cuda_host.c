#include "runtime/gpu/cuda_host.h"

#include "common/base/error.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/system/driver_names.h"
#include "runtime/gpu/cuda_verdict.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TOOLKITS "/usr/local"

static void execute_probe(const char *root, const char *driver)
{
	/* A profiler is meant for the program, so the probe must not load it. */
	unsetenv("LD_PRELOAD");
	unsetenv("CUDA_INJECTION64_PATH");
	/* A relative path is never redirected into the tree. */
	if (driver[0] == '/' && chdir("/") == 0)
		driver++;
	setenv(PROBE_DRIVER_VARIABLE, driver, 1);
	cleanup_free char *program = path_join(root, TREE_PROBE);
	execl(program, "cuda-probe", (char *)NULL);
}

struct prober prober_of_tree(const char *root)
{
	return (struct prober){ .probe = execute_probe, .root = root };
}

static void ask(const struct prober *prober, const struct library *driver,
		struct cuda_report *report)
{
	int ends[2] = { -1, -1 };
	fflush(stdout);
	pid_t child = pipe2(ends, O_CLOEXEC) < 0 ? -1 : fork();
	if (child == 0) {
		dup2(ends[1], STDOUT_FILENO);
		prober->probe(prober->root, driver->path);
		_exit(1);
	}
	close_indirect(&ends[1]);
	FILE *answer = fdopen(ends[0], "r");
	if (!answer || fread(report, sizeof *report, 1, answer) != 1 ||
	    (uint32_t)report->device_count > REPORT_MOST_DEVICES)
		*report =
			(struct cuda_report){ .failure = "it crashed or hung when it was queried" };
	if (answer)
		fclose(answer);
	while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
		continue;
	report->failure[sizeof report->failure - 1] = '\0';
	debug("queried %s: CUDA %d, cuInit returns %d, %d devices %s", driver->path,
	      report->version, report->init_result, report->device_count, report->failure);
}

/* Such as "580.65.06" from the real file's name; null if that has none. */
static char *release_of(const struct library *driver)
{
	cleanup_free char *real = realpath(driver->path, NULL);
	const char *release = real ? text_after(path_name(real), "libcuda.so.") : NULL;
	return release && strspn(release, "0123456789") >= 3 ? xstrdup(release) : NULL;
}

static bool is_older(const struct library *other, const struct library *own)
{
	cleanup_free char *others = release_of(other), *owns = release_of(own);
	return others && owns && strverscmp(others, owns) < 0;
}

/* Asking a driver takes a third of a second, so those that cannot help are left out. */
static void list_compatible_drivers(struct finder *finder, const struct library *own,
				    string_list *paths)
{
	cleanup_vector string_list names = { 0 };
	finder_watch(finder, TOOLKITS);
	list_folder(TOOLKITS, &finder->pool, &names);
	vector_each (name, &names) {
		if (!text_after(*name, "cuda"))
			continue;
		const char *path =
			pool_format(&finder->pool, TOOLKITS "/%s/compat/" CUDA_DRIVER, *name);
		finder_watch(finder, path);
		const struct library *other = finder_open(finder, path);
		if (other && !is_older(other, own))
			vector_push(paths, path);
	}
}

void cuda_host_find(struct finder *finder, const cuda_file_list *files, const struct prober *prober,
		    bool must_ask, struct cuda_host *host)
{
	*host = (struct cuda_host){ .driver = finder_find(finder, CUDA_DRIVER, NULL) };
	cleanup_vector string_list others = { 0 };
	if (host->driver && files->count)
		list_compatible_drivers(finder, host->driver, &others);
	if (!host->driver || !prober || (!must_ask && others.count == 0))
		return;
	host->was_asked = true;
	ask(prober, host->driver, &host->report);
	if (!cuda_driver_is_too_old(files, &host->report))
		return;
	vector_each (path, &others) {
		struct cuda_host other = { .driver = finder_open(finder, *path),
					   .is_forward_compatible = true,
					   .was_asked = true };
		ask(prober, other.driver, &other.report);
		if (other.report.device_count > 0 &&
		    !cuda_driver_is_too_old(files, &other.report)) {
			*host = other;
			return;
		}
	}
}
