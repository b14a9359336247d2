#include "runtime/redirect/serve.h"

#include "runtime/redirect/caches.h"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/lookup.h"
#include "runtime/redirect/membership.h"
#include "runtime/redirect/tree.h"

#include <errno.h>
#include <string.h>

struct serving {
	struct path_request *request;
	const struct tree_place *tree;
	/* The request's path, absolute and normal: the program's own string, or the buffer's. */
	const char *path;
	struct buffer buffer;
	bool may_have_dot_name; /* as all keys of KEY_IN_HOME have */
	/* Of the folder that a relative path starts from; 0 for an absolute path. */
	size_t start_length;
};

static bool uses(const struct serving *serving, unsigned use)
{
	return (serving->request->use & use) != 0;
}

/* Puts the path into the buffer, where it can be changed. */
static void take_path(struct serving *serving)
{
	if (serving->path != serving->buffer.text)
		buffer_add(&serving->buffer, serving->path);
	serving->path = serving->buffer.text;
}

static void answer_with_buffer(struct serving *serving)
{
	serving->request->served = serving->buffer.text;
}

static bool host_has(const char *path, unsigned flags)
{
	if (flags & REDIRECT_SKIPS_EMPTY)
		return folder_has_contents(path);
	if (flags & REDIRECT_ABOVE)
		return path_exists_at(AT_FDCWD, path);
	return path_can_be_read(path);
}

/* Puts a candidate in the place of the buffer's first `*length` bytes. */
static void try_candidate(struct serving *serving, const char *candidate, size_t *length)
{
	if (candidate[0] == REDIRECT_IN_TREE)
		*length = buffer_replace_start(&serving->buffer, *length, serving->tree->root,
					       candidate + 1);
	else
		*length = buffer_replace_start(&serving->buffer, *length, "", candidate);
}

/* Leaves the winner's path in the buffer, and returns the winner. */
static const char *choose(struct serving *serving, const struct table_match *match)
{
	take_path(serving);
	size_t length = match->length;
	for (const char *candidate = match->candidates;; candidate = lookup_next(candidate)) {
		try_candidate(serving, candidate, &length);
		if (!*lookup_next(candidate))
			return candidate;
		const char *path = serving->buffer.text;
		if (candidate[0] == REDIRECT_IN_TREE) {
			if (path_exists_at(AT_FDCWD, path))
				return candidate;
		} else if (!uses(serving, USE_LISTED_COPY) && host_has(path, match->flags)) {
			return candidate;
		}
	}
}

/* The buffer holds a path in the tree. The user's copy or the caches may stand in for it. */
static void serve_from_tree(struct serving *serving)
{
	const struct tree_place *tree = serving->tree;
	struct buffer *buffer = &serving->buffer;
	const char *relative = tree_relative(buffer->text);
	if (buffer->is_full || !relative)
		return;
	/* A program names the shim of its own tree, so a copy would not outlast that tree. */
	if (tree_has_copy(relative) &&
	    !(uses(serving, USE_RUNS) && path_exists_at(AT_FDCWD, buffer->text))) {
		buffer_replace_start(buffer, tree->root_length, tree->copies, "");
		answer_with_buffer(serving);
	} else if (path_is_cache(relative) && !tree_is_extracted() &&
		   caches_serve(buffer, serving->request->use)) {
		answer_with_buffer(serving);
	} else {
		serving->request->is_in_tree = true;
	}
}

static void serve_path_in_tree(struct serving *serving)
{
	struct table_match match =
		lookup_path(KEY_IN_TREE, serving->path + serving->tree->root_length);
	if (match.candidates && !uses(serving, USE_WRITES)) {
		match.length += serving->tree->root_length;
		choose(serving, &match);
		answer_with_buffer(serving);
		return;
	}
	take_path(serving);
	serve_from_tree(serving);
}

/* Replaces the path's first `length` bytes with the tree's root, and serves that. */
static void serve_twin_in_tree(struct serving *serving, size_t length)
{
	take_path(serving);
	buffer_replace_start(&serving->buffer, length, serving->tree->root, "");
	answer_with_buffer(serving);
	serve_from_tree(serving);
}

static struct table_match find_entry(const struct serving *serving)
{
	if (uses(serving, USE_RUNS)) {
		struct table_match match = lookup_path(KEY_TO_RUN, serving->path);
		if (match.candidates)
			return match;
	}
	struct table_match match = lookup_path(KEY_PATH, serving->path);
	if (match.candidates || !serving->may_have_dot_name || !lookup_key(KEY_IN_HOME, "", 0))
		return match;

	const char *home = environment_value("HOME");
	size_t length = home ? strlen(home) : 0;
	if (length && home[length - 1] == '/')
		length--;
	if (!home || !path_after(serving->path, home, length))
		return match;
	struct table_match in_home = lookup_path(KEY_IN_HOME, serving->path + length);
	in_home.length += length;
	return in_home.candidates ? in_home : match;
}

/* Whether the program sees a folder there that only the bundle has. */
__attribute__((noinline)) static bool is_folder_of_bundle(const char *path)
{
	struct path_request request = request_to(USE_READS, path);
	SERVE(&request);
	large_stat status;
	return request.is_in_tree && kernel_stat(AT_FDCWD, request.served, &status, 0) == 0 &&
	       S_ISDIR(status.st_mode);
}

/* Before the program makes something in such a folder, the host gets it too, if that is allowed. */
static void make_folder_on_host(struct serving *serving)
{
	take_path(serving);
	struct buffer *buffer = &serving->buffer;
	if (buffer->length > 1 && buffer->text[buffer->length - 1] == '/')
		buffer_cut(buffer, buffer->length - 1);
	size_t length = (size_t)(path_last_part(buffer->text) - buffer->text);
	if (buffer->is_full || length <= 1)
		return;
	buffer->text[--length] = '\0';
	if (!path_exists_at(AT_FDCWD, buffer->text) && is_folder_of_bundle(buffer->text))
		folders_make(buffer->text, length, 0777);
	buffer->text[length] = '/';
}

/* The host's file wins where there is one, so a new file there lasts and is seen. Returns false if
 * the write needs the packed file, which is then the one to refuse it. */
static bool write_on_host(struct serving *serving)
{
	const struct path_request *request = serving->request;
	if (is_folder_of_bundle(serving->path)) {
		/* `mkdir -p` enters each folder that it has made sure of. */
		take_path(serving);
		if (!uses(serving, USE_CHANGES) && !serving->buffer.is_full)
			folders_make(serving->buffer.text, serving->buffer.length, 0777);
		return false;
	}
	if (uses(serving, USE_CHANGES) && !uses(serving, USE_REPLACES) &&
	    !path_exists_at(request->dir_fd, request->path)) {
		struct path_request packed = request_to(USE_READS, serving->path);
		SERVE(&packed);
		if (packed.is_in_tree && path_exists_at(AT_FDCWD, packed.served))
			return false;
	}
	if (uses(serving, USE_CREATES))
		make_folder_on_host(serving);
	return true;
}

static void serve_entry(struct serving *serving, const struct table_match *match)
{
	struct path_request *request = serving->request;
	const char *winner = choose(serving, match);
	if (winner[0] == REDIRECT_IN_TREE) {
		answer_with_buffer(serving);
		serve_from_tree(serving);
	} else if (winner != match->candidates) {
		answer_with_buffer(serving);
	} else {
		request->has_listed_copy = (match->flags & REDIRECT_LISTED) != 0;
	}
}

/* A relative path starts in a folder of the host's, so what the host has there comes first. Only a
 * write that the packed file would hide from absolute paths does not go to the host. */
static void serve_relative_entry(struct serving *serving, const struct table_match *match)
{
	struct path_request *request = serving->request;
	bool is_on_host = path_exists_at(request->dir_fd, request->path);
	bool is_packed_first = match->candidates[0] == REDIRECT_IN_TREE;
	if (is_on_host && !uses(serving, USE_WRITES)) {
		request->has_listed_copy = !is_packed_first && (match->flags & REDIRECT_LISTED);
		return;
	}
	if (is_on_host && tree_is_extracted())
		return;
	serve_entry(serving, match);
	/* The user works in the original of an added folder, and may go on making files there. */
	bool starts_inside = (match->flags & REDIRECT_COVERS) &&
			     serving->start_length >= match->length && is_packed_first;
	if (starts_inside && request->is_in_tree && !path_exists_at(AT_FDCWD, request->served)) {
		request->served = request->path;
		request->is_in_tree = false;
	}
}

static void serve_by_table(struct serving *serving)
{
	struct table_match match = find_entry(serving);
	if (uses(serving, USE_LISTED_COPY) && !(match.flags & REDIRECT_LISTED))
		return;
	if (!match.candidates) {
		if (match.passes_folder_above && uses(serving, USE_CREATES))
			make_folder_on_host(serving);
		return;
	}
	bool is_host_first = match.candidates[0] != REDIRECT_IN_TREE;
	if (is_host_first && uses(serving, USE_WRITES) && write_on_host(serving))
		return;
	if ((match.flags & (REDIRECT_ABOVE | REDIRECT_SKIPS_EMPTY)) == REDIRECT_ABOVE &&
	    uses(serving, USE_TRIES_HOST_FIRST))
		serving->request->has_fallback = true;
	else if (serving->start_length)
		serve_relative_entry(serving, &match);
	else
		serve_entry(serving, &match);
}

/* Most reads of a relative path are none of our business, and must not cost a system call. */
static bool relative_path_matters(struct serving *serving)
{
	struct path_request *request = serving->request;
	if (uses(serving, USE_WRITES | USE_RUNS | USE_LISTS) || serving->tree->copies ||
	    path_is_cache(request->path))
		return true;
	const char *name = request->path;
	size_t length;
	for (;; name += length + 1) {
		length = strcspn(name, "/");
		if (!name[length] || length > 2 || strspn(name, ".") < length)
			break;
	}
	if (!lookup_key(KEY_NAME, name, length))
		return false;
	request->has_fallback = uses(serving, USE_TRIES_HOST_FIRST);
	return !request->has_fallback && !path_exists_at(request->dir_fd, request->path);
}

/* Looks for "//" and "/.". Every stat passes here, and strstr would take several times as long. */
static bool is_plain(const char *path)
{
	for (const char *slash = path; slash; slash = strchr(slash + 1, '/'))
		if (slash[1] == '/' || slash[1] == '.')
			return false;
	return true;
}

/* Sets the serving's path; false if there is nothing to look up. */
static bool find_absolute_path(struct serving *serving)
{
	const char *path = serving->request->path;
	if (path[0] == '/') {
		serving->path = path;
		if (is_plain(path))
			return true;
	} else {
		if (!relative_path_matters(serving) ||
		    !buffer_set_to_fd(&serving->buffer, serving->request->dir_fd))
			return false;
		serving->start_length = serving->buffer.length;
		buffer_add(&serving->buffer, "/");
	}
	buffer_add(&serving->buffer, path);
	buffer_normalise(&serving->buffer);
	serving->may_have_dot_name = true;
	serving->path = serving->buffer.text;
	return !serving->buffer.is_full;
}

static void redirect(struct serving *serving)
{
	if (!find_absolute_path(serving))
		return;
	const struct tree_place *tree = serving->tree;
	const char *path = serving->path;
	if (path_after(path, tree->root, tree->root_length))
		serve_path_in_tree(serving);
	else if (tree->copies && path_after(path, tree->copies, tree->copies_length))
		serve_twin_in_tree(serving, tree->copies_length); /* ".." may lead out of a copy */
	else if (tree->copies && tree_has_copy(path))
		serve_twin_in_tree(serving, 0);
	else
		serve_by_table(serving);
}

/* A call that would change nothing goes on, and the kernel says EEXIST or ENOENT. */
static bool must_refuse(const struct path_request *request)
{
	bool follows_link = !(request->use & USE_LINK_ITSELF);
	if (request->is_in_tree) {
		if (tree_is_extracted())
			return false;
	} else if (!cached_tree_holds(request->dir_fd, request->served, follows_link)) {
		return false;
	}
	large_stat status;
	int flags = follows_link ? 0 : AT_SYMLINK_NOFOLLOW;
	bool exists = kernel_stat(request->dir_fd, request->served, &status, flags) == 0;
	return (request->use & (exists ? USE_CHANGES : USE_CREATES)) != 0;
}

bool serve_in(struct path_request *request, char *memory, size_t size)
{
	*request = (struct path_request){ .dir_fd = request->dir_fd,
					  .path = request->path,
					  .use = request->use,
					  .served = request->path };
	if (!request->path || !request->path[0])
		return true;
	struct serving serving = { .request = request,
				   .tree = tree_get(),
				   .buffer = buffer_in(memory, size) };
	if (!uses(&serving, USE_AS_GIVEN))
		redirect(&serving);
	if (serving.buffer.is_full) {
		if (size < PATH_MAX)
			return false;
		if (request->served != request->path)
			request->error = ENAMETOOLONG;
		request->served = request->path;
	}
	if (uses(&serving, USE_WRITES) && must_refuse(request))
		request->error = EROFS;
	return true;
}

unsigned use_of_open_flags(unsigned long flags)
{
	if (flags & O_PATH)
		return USE_READS;
	if ((flags & O_CREAT) && (flags & O_EXCL))
		return USE_CREATES | USE_LINK_ITSELF;
	unsigned use = USE_READS;
	if (flags & (O_WRONLY | O_RDWR | O_TRUNC))
		use |= USE_CHANGES;
	if (flags & O_CREAT)
		use |= USE_CREATES;
	if ((flags & O_CREAT) && (flags & O_TRUNC))
		use |= USE_REPLACES;
	return use;
}
