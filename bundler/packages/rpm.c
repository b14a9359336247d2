/* Only rpm reads its database, so this asks the host's rpm, if the source has one to ask about. */
#include "bundler/packages/database.h"

#include "bundler/source/host_path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Lines whose first field says what they hold: a package, and then its files and relations. */
static const char format[] =
	"package\t%{NAME}\t%{EVR}\t%{ARCH}\t%{LICENSE}\t%{SOURCERPM}\t%{SIZE}\n"
	"[file\t%{FILEFLAGS:fflags}\t%{FILEDIGESTS}\t%{FILENAMES}\n]"
	"[provides\t%{PROVIDENAME}\n][requires\t%{REQUIRENAME}\n]"
	"[recommends\t%{RECOMMENDNAME}\n][suggests\t%{SUGGESTNAME}\n]";

enum { MOST_FIELDS = 7 };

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

/* The source package's file is NAME-VERSION-RELEASE.src.rpm. */
static void note_source(struct installed_package *package, char *file)
{
	for (int i = 0; i < 2; i++) {
		char *dash = strrchr(file, '-');
		if (!dash)
			return;
		*dash = '\0';
	}
	package->built_from = file;
}

static struct installed_package *add_package(struct database *database, const char *const *fields)
{
	struct installed_package *package =
		database_add(database, (struct package){
					       .kind = "rpm",
					       .vendor = database->distribution,
					       .name = fields[0],
					       .version = fields[1],
					       .architecture = fields[2],
					       .licence = fields[3],
				       });
	note_source(package, pool_copy(database->pool, fields[4]));
	package->size = strtoull(fields[5], NULL, 10);
	return package;
}

static void add_file(struct pool *pool, struct installed_package *package,
		     const char *const *fields)
{
	const char *flags = fields[0], *digest = fields[1], *path = pool_copy(pool, fields[2]);
	vector_push(&package->files, path);
	if (strchr(flags, 'l'))
		vector_push(&package->licences, package_file(package, path));
	if (strchr(flags, 'c'))
		vector_push(&package->settings,
			    (struct package_setting){ .path = path,
						      .digest = pool_copy(pool, digest) });
}

static string_list *list_named(struct installed_package *package, const char *kind)
{
	if (text_equal(kind, "provides"))
		return &package->provides;
	if (text_equal(kind, "requires"))
		return &package->related_names[RELATION_DEPENDS];
	if (text_equal(kind, "recommends"))
		return &package->related_names[RELATION_RECOMMENDS];
	return &package->related_names[RELATION_SUGGESTS];
}

static void read_line(struct database *database, char *line, struct installed_package **package)
{
	const char *fields[MOST_FIELDS];
	for (size_t i = 0; i < COUNT(fields); i++)
		fields[i] = strsep(&line, "\t\n") ?: "";
	if (text_equal(fields[0], "package"))
		*package = add_package(database, fields + 1);
	else if (*package && text_equal(fields[0], "file"))
		add_file(database->pool, *package, fields + 1);
	else if (*package)
		vector_push(list_named(*package, fields[0]), pool_copy(database->pool, fields[1]));
}

/* Returns the child, or -1. */
static pid_t start_rpm(const char *folder, int output)
{
	const char *arguments[] = { "rpm",   "--dbpath",   folder,	    "--query",
				    "--all", "--nodigest", "--nosignature", "--queryformat",
				    format,  NULL };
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
