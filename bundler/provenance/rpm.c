/* Only rpm reads its database, so this asks the host's rpm, if the source has one to ask about. */
#include "bundler/provenance/provenance.h"

#include "common/base/files.h"
#include "common/base/warnings.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A line for the package, and then one for each of its files. */
#define FORMAT "%{NAME}\t%{EVR}\t%{ARCH}\t%{LICENSE}\n[\t%{FILEFLAGS:fflags}\t%{FILENAMES}\n]"

static const char *find_database(struct survey *survey)
{
	static const char *const folders[] = { "/usr/lib/sysimage/rpm", "/var/lib/rpm" };
	for (size_t i = 0; i < COUNT(folders); i++) {
		const char *folder = survey_host_path(survey, folders[i]);
		cleanup_vector string_list names = { 0 };
		if (folder && list_folder(folder, &survey->contents->pool, &names) == 0 &&
		    names.count)
			return folder;
	}
	return NULL;
}

static void read_answer(struct survey *survey, FILE *answer)
{
	struct owner *owner = NULL;
	cleanup_vector string_list licences = { 0 };
	cleanup_free char *line = NULL;
	bool is_used = false, has_more;
	do {
		size_t room = 0;
		free_indirect(&line);
		has_more = getline(&line, &room, answer) > 0;
		const char *fields[4] = { "" };
		char *rest = has_more ? line : NULL;
		for (size_t i = 0; i < COUNT(fields); i++)
			fields[i] = strsep(&rest, "\t\n") ?: "";
		if (*fields[0] || !has_more) {
			for (size_t i = 0; is_used && i < licences.count; i++)
				survey_add_licence(survey, owner,
						   survey_host_path(survey, licences.items[i]));
			licences.count = 0;
			is_used = false;
			owner = survey_new_owner(
				survey, (struct package){ "rpm", survey->distribution, fields[0],
							  fields[1], fields[2], fields[3] });
			continue;
		}
		struct node *node = survey_find(survey, fields[2]);
		if (node)
			node->owner = owner;
		is_used |= node != NULL;
		if (strchr(fields[1], 'l'))
			vector_push(&licences, pool_copy(&survey->contents->pool, fields[2]));
	} while (has_more);
}

void survey_rpm(struct survey *survey)
{
	const char *database = find_database(survey);
	int ends[2];
	/* rpm would expand a macro in the path. */
	if (!database || strchr(database, '%') || pipe2(ends, O_CLOEXEC) < 0)
		return;
	const char *arguments[] = { "rpm",   "--dbpath",   database,	    "--query",
				    "--all", "--nodigest", "--nosignature", "--queryformat",
				    FORMAT,  NULL };
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	pid_t child;
	int failure = posix_spawnp(&child, "rpm", &actions, NULL, (char **)arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	FILE *answer = must_exist(fdopen(ends[0], "r"));
	read_answer(survey, answer);
	fclose(answer);
	if (failure)
		warn("pack", cure("install rpm, which reads their database"),
		     "the files' packages are not recorded");
	else
		waitpid(child, NULL, 0);
}
