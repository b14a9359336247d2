/* The keys that may sign an index: the distribution's keyrings, those that the host's apt trusts
 * for every source, and each --keyring. */
#include "bundler/apt/apt.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>

enum { LONGEST_KEYRING = 16 << 20 };

struct key_files {
	string_list paths;
	struct pool pool;
};

static void add_matches(struct key_files *files, const char *folder, const char *pattern)
{
	cleanup_vector string_list names = { 0 };
	list_folder(folder, &files->pool, &names);
	vector_each (name, &names)
		if (fnmatch(pattern, *name, 0) == 0)
			string_list_add_once(&files->paths,
					     pool_keep(&files->pool, path_join(folder, *name)));
}

/* apt-config prints NAME='PATH'. */
static void add_hosts_keys(void *context, char *line)
{
	struct key_files *files = context;
	const char *name = strsep(&line, "'");
	const char *path = strsep(&line, "'");
	if (path && text_equal(name, "folder=")) {
		add_matches(files, path, "*.asc");
		add_matches(files, path, "*.gpg");
	} else if (path) {
		vector_push(&files->paths, pool_copy(&files->pool, path));
	}
}

/* apt tells the two kinds of keyring by their names. */
static int copy_keyring(const char *path, const char *folder, size_t number)
{
	size_t size;
	cleanup_free char *bytes = read_whole_file_at(AT_FDCWD, path, LONGEST_KEYRING, &size);
	if (!bytes)
		return -1;
	bool is_text = strstr(bytes, "-----BEGIN PGP");
	cleanup_free char *copy = xformat("%s/%zu.%s", folder, number, is_text ? "asc" : "gpg");
	return replace_file(copy, bytes, size, 0600);
}

static int list_usual_keys(const struct distribution *distribution, struct key_files *files,
			   struct error *err)
{
	cleanup_free char *current = xformat("%s-archive-keyring.gpg", distribution->id);
	cleanup_free char *removed = xformat("%s-archive-removed-keys.gpg", distribution->id);
	cleanup_free char *carried = tool_path("keyrings");
	const char *const folders[] = { carried, "/usr/share/keyrings" };
	for (size_t i = 0; i < COUNT(folders); i++) {
		add_matches(files, folders[i], current);
		add_matches(files, folders[i], removed);
	}
	cleanup(tool_run_free) struct tool_run run = { .visit = add_hosts_keys, .context = files };
	tool_run_add(&run, "apt-config", "shell", "folder", "Dir::Etc::trustedparts/d", "file",
		     "Dir::Etc::trusted/f");
	return tool_run(&run, err);
}

int apt_gather_keys(const struct apt *apt, const struct distribution *distribution,
		    const char *folder, struct error *err)
{
	if (remove_tree(folder) < 0 || make_folders(folder, 0700) < 0)
		return fail_errno(err, cure("free some space, or set HOLDALL_CACHE"),
				  "cannot create %s", folder);
	size_t count = 0;
	vector_each (given, apt->keyrings)
		if (copy_keyring(*given, folder, count++) < 0)
			return fail_errno(err, cure("pass a file of OpenPGP keys"), "--keyring %s",
					  *given);

	struct key_files files = { 0 };
	pool_adopt(&files.pool, &files.paths);
	int result = list_usual_keys(distribution, &files, err);
	/* If one that is needed cannot be read, apt will name its key. */
	vector_each (path, &files.paths)
		copy_keyring(*path, folder, count++);
	pool_free(&files.pool);
	return result;
}
