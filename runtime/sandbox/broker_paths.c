#include "runtime/sandbox/broker_paths.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"
#include "runtime/sandbox/listings.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_folder(const char *path)
{
	cleanup_free char *folder = path_folder(path);
	return name_exists(folder);
}

static enum note_kind note_kind_of(enum path_intent intent)
{
	static const enum note_kind kinds[] = {
		[INTENT_READ] = NOTE_READ,   [INTENT_LIST] = NOTE_READ,
		[INTENT_WRITE] = NOTE_WRITE, [INTENT_CREATE] = NOTE_CREATE,
		[INTENT_MAKE] = NOTE_MAKE,   [INTENT_REMOVE] = NOTE_REMOVE,
	};
	return kinds[intent];
}

static bool is_denied(const struct confinement *confinement, const struct lookup *lookup,
		      enum path_intent intent)
{
	bool only_reads = intent == INTENT_READ || intent == INTENT_LIST;
	switch (lookup->place) {
	case PLACE_HIDDEN:
		/* With namespaces the bundle's own paths are mounted there. */
		return !only_reads || !confinement->has_namespaces || !name_exists(lookup->path);
	case PLACE_ON_THE_WAY:
		return intent != INTENT_READ;
	case PLACE_READABLE:
		return !only_reads;
	case PLACE_PRIVATE:
		/* The program may mean a file or a folder of the host's by that name. */
		if (intent == INTENT_CREATE || intent == INTENT_MAKE)
			return !has_folder(lookup->host_path);
		return intent != INTENT_REMOVE && !name_exists(lookup->host_path);
	default:
		return false;
	}
}

static void take_note(const struct broker_call *call, const struct call_path *path,
		      const struct lookup *lookup, enum path_intent intent)
{
	const struct confinement *confinement = call->broker->confinement;
	if (driver_kind_of(lookup->path) && !name_exists(lookup->host_path))
		broker_note(call->broker, NOTE_DRIVER, path_name(lookup->path));
	if (!is_denied(confinement, lookup, intent))
		return;
	/* A relative path was meant for the caller's folder, in whose place the program has this.
	 */
	const char *in_home = path_under(lookup->path, confinement->home);
	if (!in_home)
		broker_note(call->broker, note_kind_of(intent), lookup->path);
	else if (path->text[0] != '/' && *in_home)
		broker_note(call->broker, note_kind_of(intent), in_home + 1);
}

/* realpath asks for each link on the way to a file. */
static bool leads_into_view(const struct broker_call *call, const struct call_path *path)
{
	if (path->follows_link)
		return false;
	struct call_path followed = *path;
	followed.follows_link = true;
	struct lookup end;
	return lookup_for_call(call, &followed, &end) && end.place != PLACE_HIDDEN;
}

int broker_judge_path(const struct broker_call *call, const struct call_path *path,
		      const struct lookup *lookup, enum path_intent intent)
{
	const struct confinement *confinement = call->broker->confinement;
	bool is_hidden = lookup->place == PLACE_HIDDEN;
	if (is_hidden && intent == INTENT_READ && leads_into_view(call, path))
		return 0;
	if (confinement->explains)
		take_note(call, path, lookup, intent);
	if (!is_hidden || confinement->has_namespaces)
		return 0;
	cleanup_free char *folder = path_folder(lookup->path);
	if ((intent == INTENT_CREATE || intent == INTENT_MAKE) &&
	    lookup_place(confinement, folder) != PLACE_HIDDEN)
		return -EACCES;
	return -ENOENT;
}

static enum path_intent intent_of_open(uint64_t flags)
{
	if (flags & O_PATH)
		return INTENT_READ;
	if (flags & O_CREAT)
		return INTENT_CREATE;
	if (flags & (O_WRONLY | O_RDWR))
		return INTENT_WRITE;
	return (flags & O_DIRECTORY) ? INTENT_LIST : INTENT_READ;
}

static enum path_intent intent_of(const struct broker_call *call, int which)
{
	switch (call->known->operation) {
	case OPERATION_ACCESS:
		return (call->values[0] & W_OK) ? INTENT_WRITE : INTENT_READ;
	case OPERATION_OPEN:
		return intent_of_open(call->values[0]);
	case OPERATION_CREAT:
		return INTENT_CREATE;
	case OPERATION_MAKE:
		return INTENT_MAKE;
	case OPERATION_REMOVE:
		return INTENT_REMOVE;
	case OPERATION_RENAME:
		return which == 0 ? INTENT_REMOVE : INTENT_MAKE;
	case OPERATION_LINK:
		return which == 0 ? INTENT_READ : INTENT_MAKE;
	default:
		return INTENT_READ;
	}
}

static bool find_path(struct broker_call *call, int which, struct call_path *path,
		      struct lookup *lookup)
{
	if (broker_call_read_path(call, which, path) < 0 || !path->text[0])
		return false;
	uint64_t flags = call->known->operation == OPERATION_OPEN ? call->values[0] : 0;
	if ((flags & O_NOFOLLOW) || ((flags & O_CREAT) && (flags & O_EXCL)))
		path->follows_link = false;
	return lookup_for_call(call, path, lookup);
}

/* Landlock cannot open /proc/.../task/ID/comm for writing without the rest of /proc. CUDA fails
 * unless it can name its threads there. */
static int64_t open_thread_name(const struct broker_call *call, const char *path)
{
	const char *task = strstr(path, "/task/");
	if (!task || !text_ends_with(task, "/comm") || !(call->values[0] & (O_WRONLY | O_RDWR)))
		return BROKER_CONTINUE;
	/* Only the id is taken from the path, and it exists here only for a thread of the caller's.
	 */
	unsigned long id = strtoul(task + strlen("/task/"), NULL, 10);
	cleanup_free char *checked = xformat("/proc/%d/task/%lu/comm", call->thread, id);
	cleanup_fd int fd = open(checked, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	return broker_call_give_fd(call, fd, call->values[0] & O_CLOEXEC);
}

/* Answers what Landlock alone would get wrong. */
static int64_t stand_in_for_kernel(struct broker_call *call, const struct lookup *lookup)
{
	enum operation operation = call->known->operation;
	if (operation == OPERATION_OPEN && lookup->place == PLACE_PROC)
		return open_thread_name(call, lookup->path);
	if (operation == OPERATION_OPEN && call->broker->confinement->view->policy->terminal)
		return terminals_open(call, lookup->path);
	bool is_read_only = lookup->place == PLACE_READABLE || lookup->place == PLACE_ON_THE_WAY;
	if (operation == OPERATION_ACCESS && (call->values[0] & W_OK) && is_read_only &&
	    name_exists(lookup->host_path))
		return -EACCES;
	return BROKER_CONTINUE;
}

static void redirect(struct rewrite *rewrite, const struct call_path *path,
		     const struct lookup *lookup)
{
	bool wants_folder = text_ends_with(path->text, "/") || text_ends_with(path->text, "/.");
	cleanup_free char *text = xformat("%s%s", lookup->host_path, wants_folder ? "/" : "");
	rewrite_add_data(rewrite, path->argument, text, strlen(text) + 1);
}

/* Landlock cannot open a folder without all that is under it. A program that wants to list one on
 * the way gets a stand-in. Any other only wants to come back to it, for which O_PATH will do. */
static void open_folder_on_the_way(struct rewrite *rewrite, const struct broker_call *call,
				   const struct call_path *path, const struct lookup *lookup)
{
	uint64_t flags = call->values[0];
	if (intent_of_open(flags) == INTENT_LIST) {
		cleanup_free char *listing = listing_make(call->broker->confinement, lookup->path);
		if (listing)
			rewrite_add_data(rewrite, path->argument, listing, strlen(listing) + 1);
	} else if (intent_of_open(flags) == INTENT_READ && !(flags & O_PATH)) {
		rewrite_add_value(rewrite, path->argument + 1, flags | O_PATH);
	}
}

int64_t broker_follow_paths(struct broker_call *call)
{
	const struct confinement *confinement = call->broker->confinement;
	enum operation operation = call->known->operation;
	bool has_two = operation == OPERATION_RENAME || operation == OPERATION_LINK;
	cleanup(rewrite_free) struct rewrite rewrite = { 0 };
	for (int which = 0; which <= has_two; which++) {
		struct call_path path;
		struct lookup lookup;
		if (!find_path(call, which, &path, &lookup))
			continue;
		int error = broker_judge_path(call, &path, &lookup, intent_of(call, which));
		if (error < 0)
			return error;
		if (confinement->has_namespaces)
			continue;
		int64_t result = stand_in_for_kernel(call, &lookup);
		if (result != BROKER_CONTINUE)
			return result;
		if (lookup.is_redirected)
			redirect(&rewrite, &path, &lookup);
		else if (operation == OPERATION_OPEN && lookup.place == PLACE_ON_THE_WAY)
			open_folder_on_the_way(&rewrite, call, &path, &lookup);
	}
	if (has_two && !confinement->has_namespaces &&
	    confinement->landlock_abi < LANDLOCK_WITH_REFER)
		return broker_move(call);
	return tracer_continue_with(call, &rewrite);
}

bool broker_path_call_can_block(struct broker_call *call)
{
	enum operation operation = call->known->operation;
	struct call_path path;
	struct lookup lookup;
	struct stat status;
	return (operation == OPERATION_OPEN || operation == OPERATION_CREAT) &&
	       find_path(call, 0, &path, &lookup) && stat(lookup.host_path, &status) == 0 &&
	       S_ISFIFO(status.st_mode);
}
