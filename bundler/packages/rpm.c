/* Only rpm reads its database, so this asks the host's rpm, if the source has one to ask about. */
#include "bundler/packages/database.h"

#include "bundler/source/host_path.h"
#include "common/base/warnings.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A line for the package, and then one for each of its files, whose first field is empty. */
#define FORMAT "%{NAME}\t%{EVR}\t%{ARCH}\t%{LICENSE}\n[\t%{FILEFLAGS:fflags}\t%{FILENAMES}\n]"

static const struct source_path *find_database(const struct source_path *top)
{
	static const char *const folders[] = { "/usr/lib/sysimage/rpm", "/var/lib/rpm" };
	for (size_t i = 0; i < COUNT(folders); i++) {
		const struct source_path *folder = source_join(top, folders[i]);
		cleanup_vector source_path_list files = { 0 };
		if (source_list(folder, &files) == 0 && files.count)
			return folder;
	}
	return NULL;
}

static void read_line(struct database *database, char *line, struct installed_package **package)
{
	const char *fields[4];
	for (size_t i = 0; i < COUNT(fields); i++)
		fields[i] = strsep(&line, "\t\n") ?: "";
	if (*fields[0]) {
		*package = database_add(database, (struct package){
							  .kind = "rpm",
							  .vendor = database->distribution,
							  .name = fields[0],
							  .version = fields[1],
							  .architecture = fields[2],
							  .licence = fields[3],
						  });
	} else if (*package) {
		const char *flags = fields[1], *path = pool_copy(database->pool, fields[2]);
		vector_push(&(*package)->files, path);
		if (strchr(flags, 'l'))
			vector_push(&(*package)->licences, package_file(*package, path));
	}
}

/* Returns the child, or -1. */
static pid_t start_rpm(const char *folder, int output)
{
	const char *arguments[] = { "rpm",   "--dbpath",   folder,	    "--query",
				    "--all", "--nodigest", "--nosignature", "--queryformat",
				    FORMAT,  NULL };
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	pid_t child;
	int failure = posix_spawnp(&child, "rpm", &actions, NULL, (char **)arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	return failure ? -1 : child;
}

void rpm_read(struct database *database)
{
	cleanup_free char *folder = source_host_path(find_database(database->top));
	int ends[2];
	/* rpm would expand a macro in the path. */
	if (!folder || strchr(folder, '%') || pipe2(ends, O_CLOEXEC) < 0)
		return;
	pid_t child = start_rpm(folder, ends[1]);
	close(ends[1]);

	FILE *answer = must_exist(fdopen(ends[0], "r"));
	cleanup_free char *line = NULL;
	size_t room = 0;
	struct installed_package *package = NULL;
	while (getline(&line, &room, answer) > 0)
		read_line(database, line, &package);
	fclose(answer);

	if (child < 0)
		warn("no-rpm", cure("install rpm, which reads their database"),
		     "the files' packages are not known");
	else
		waitpid(child, NULL, 0);
}
