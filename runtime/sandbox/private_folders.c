#include "runtime/sandbox/private_folders.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"
#include "runtime/sandbox/channel.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Null on failure. */
static char *make_unique_folder(const char *place)
{
	cleanup_free char *pattern = path_join(place, "holdall.XXXXXX");
	return mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
}

/* A program that enters /tmp and goes on from there must still find what it was granted. */
static int link_granted_names(const struct view *view, const char *folder, const char *stand_in)
{
	vector_each (entry, &view->entries) {
		const char *rest = path_under(entry->path, folder);
		if (!rest || !*rest || !entry->is_granted)
			continue;
		int length = (int)(strchrnul(rest + 1, '/') - rest);
		cleanup_free char *target = xformat("%s%.*s", folder, length, rest);
		cleanup_free char *link = xformat("%s%.*s", stand_in, length, rest);
		if (symlink(target, link) < 0 && errno != EEXIST)
			return -1;
	}
	return 0;
}

int private_folders_make(struct scratch *scratch, struct confinement *confinement,
			 struct error *err)
{
	const char *const places[] = { path_in_variable("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm" };
	for (size_t i = 0; i < COUNT(places) && !scratch->on_disk; i++)
		if (places[i])
			scratch->on_disk = make_unique_folder(places[i]);
	if (!scratch->on_disk)
		return fail_errno(err, cure("set TMPDIR to a writable directory"),
				  "cannot create a temporary directory");
	scratch->in_memory = make_unique_folder("/dev/shm");
	confinement->home = path_join(scratch->on_disk, "home");
	confinement->temporary = path_join(scratch->on_disk, "tmp");
	confinement->listings = path_join(scratch->on_disk, "listings");
	confinement->shared_memory =
		path_join(scratch->in_memory ? scratch->in_memory : scratch->on_disk, "shm");
	if (mkdir(confinement->home, 0700) < 0 || mkdir(confinement->temporary, 0700) < 0 ||
	    mkdir(confinement->shared_memory, 0700) < 0 || mkdir(confinement->listings, 0700) < 0)
		return fail_errno(err, NO_CURE, "cannot create a directory in %s",
				  scratch->on_disk);
	if (link_granted_names(confinement->view, "/tmp", confinement->temporary) < 0 ||
	    link_granted_names(confinement->view, "/dev/shm", confinement->shared_memory) < 0)
		return fail_errno(err, NO_CURE, "cannot create a symlink in %s", scratch->on_disk);
	return 0;
}

void private_folders_remove(const struct scratch *scratch)
{
	if (scratch->on_disk)
		remove_tree(scratch->on_disk);
	if (scratch->in_memory)
		remove_tree(scratch->in_memory);
}

struct search {
	const struct confinement *confinement;
	int channel;
	dev_t device; /* with namespaces, what is granted is mounted, and so on another */
	int notes_left;
};

static void note_file(struct search *search, const char *path)
{
	const struct confinement *confinement = search->confinement;
	const char *working_folder = confinement->view->working_folder;
	const char *in_home = path_under(path, confinement->home);
	/* Every path is under the root, and the advice would be to grant all of it. */
	bool has_own_folder = working_folder && !text_equal(working_folder, "/");
	const char *in_working_folder = has_own_folder ? path_under(path, working_folder) : NULL;
	const char *in_shared_memory = path_under(path, confinement->shared_memory);
	search->notes_left--;
	if (in_home && (in_home[1] == '.' || working_folder) && !confinement->view->policy->home) {
		cleanup_free char *name = xformat("~%s", in_home);
		channel_send_note(search->channel, NOTE_LOST_SETTING, name);
	} else if (in_home) {
		channel_send_note(search->channel, NOTE_LOST_OUTPUT, in_home + 1);
	} else if (in_working_folder && confinement->has_namespaces) {
		channel_send_note(search->channel, NOTE_LOST_OUTPUT, in_working_folder + 1);
	} else if (in_shared_memory) {
		cleanup_free char *name = xformat("/dev/shm%s", in_shared_memory);
		channel_send_note(search->channel, NOTE_LOST_SHARED_MEMORY, name);
	} else {
		cleanup_free char *name =
			xformat("/tmp%s", path_under(path, confinement->temporary));
		channel_send_note(search->channel, NOTE_LOST_TEMPORARY, name);
	}
}

static void note_files_in(struct search *search, const char *folder)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	list_folder(folder, &pool, &names);
	vector_each (name, &names) {
		cleanup_free char *path = path_join(folder, *name);
		struct stat status;
		if (search->notes_left == 0 || lstat(path, &status) < 0 ||
		    (search->confinement->has_namespaces && status.st_dev != search->device))
			continue;
		/* A program makes a cache again. */
		if (S_ISDIR(status.st_mode) && !text_equal(*name, ".cache") &&
		    !host_path_is(path, HOST_COMPILER_CACHE))
			note_files_in(search, path);
		else if (S_ISREG(status.st_mode))
			note_file(search, path);
	}
}

void private_folders_note_files(const struct confinement *confinement, int channel)
{
	enum { MOST_NOTES_FOR_A_FOLDER = 1000 };
	struct stat root = { 0 };
	stat("/", &root);
	const char *const folders[] = { confinement->home, confinement->temporary,
					confinement->shared_memory };
	for (size_t i = 0; i < COUNT(folders); i++) {
		struct search search = {
			.confinement = confinement,
			.channel = channel,
			.device = root.st_dev,
			.notes_left = MOST_NOTES_FOR_A_FOLDER,
		};
		note_files_in(&search, folders[i]);
	}
}
