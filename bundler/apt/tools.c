#include "bundler/apt/tools.h"

#include "bundler/apt/gpgv.h"
#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From the folder of holdall's executable. scripts/make-single-file fills it. */
#define CARRIED "../lib/holdall"

char *tool_path(const char *name)
{
	cleanup_free char *self = read_link_at(AT_FDCWD, "/proc/self/exe");
	cleanup_free char *folder = path_folder(self ?: "/");
	cleanup_free char *carried = xformat("%s/" CARRIED "/%s", folder, name);
	if (access(carried, F_OK) == 0)
		return path_normal(carried);
	if (text_equal(name, "keyrings"))
		return xstrdup("/usr/share/keyrings");
	return path_join(text_equal(name, "apt-helper") ? "/usr/lib/apt" : "/usr/bin", name);
}

void tool_run_add_all(struct tool_run *run, const char *const *arguments)
{
	for (; *arguments; arguments++)
		vector_push(&run->arguments, *arguments);
}

int tool_run(struct tool_run *run, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list arguments = { 0 }, variables = { 0 };
	const char *name = run->arguments.items[0];
	vector_push(&arguments, pool_keep(&pool, tool_path(name)));
	/* On a host without dpkg, apt would not know which kind of packages it is for. */
	if (text_after(name, "apt-"))
		vector_push(&arguments, "-oAPT::System=Debian dpkg interface");
	for (size_t i = 1; i < run->arguments.count; i++)
		vector_push(&arguments, run->arguments.items[i]);
	debug("running %s", (char *)pool_keep(&pool, string_list_join(&arguments, " ")));
	vector_push(&arguments, NULL);

	/* Its messages are read here, and its scripts need the usual tools. */
	vector_push(&variables, "LC_ALL=C");
	vector_push(&variables,
		    pool_format(&pool, "PATH=/usr/bin:/bin:%s", getenv("PATH") ?: "/sbin"));
	vector_push(&variables, GPGV_MODE "=1");
	if (run->configuration)
		vector_push(&variables, pool_format(&pool, "APT_CONFIG=%s", run->configuration));
	vector_push(&variables, NULL);

	const struct child child = { .arguments = arguments.items,
				     .variables = variables.items,
				     /* apt-get download passes over a file that its folder has. */
				     .folder = run->configuration ? "/" : NULL,
				     .visit = run->visit,
				     .context = run->context };
	run->status = child_run(&child, &run->complaints);
	if (run->status < 0)
		return fail_errno(err,
				  cure("install apt, or use holdall's single-file release, which "
				       "includes apt"),
				  "fetching packages requires %s", arguments.items[0]);
	if (*run->complaints)
		debug("%s", run->complaints);
	return 0;
}

void tool_run_free(struct tool_run *run)
{
	free(run->arguments.items);
	free(run->complaints);
}

char *tool_run_cause(const struct tool_run *run)
{
	/* These only sum up the others, or are about holdall's settings for apt. */
	static const char *const no_causes[] = { "Some index files*", "Download Failed*",
						 "Skipping acquire*", "* from deprecated option *",
						 NULL };
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list lines = { 0 }, causes = { 0 };
	pool_split(&pool, run->complaints, "\n", &lines);
	vector_each (line, &lines) {
		const char *cause = text_after(*line, "E: ") ?: text_after(*line, "W: ");
		if (cause && causes.count < 2 && !path_matches_any(cause, no_causes))
			vector_push(&causes, cause);
	}
	if (causes.count == 0 && *run->complaints)
		vector_push(&causes, lines.items[0]);
	if (causes.count == 0)
		return xformat("%s exited with %d", run->arguments.items[0], run->status);
	cleanup_free char *all = string_list_join(&causes, "; ");
	return xformat("apt: %.1500s", all);
}
