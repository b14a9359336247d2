/* The folders of a root that is being written, and its references; see root.h. */
#include "bundler/source/root.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

/* The mark is the scratch folder's random name, and then this. */
#define MARK_END ":"

const char *root_reference_target(const struct root *root, const char *link_text)
{
	if (!link_text || !root->scratch.path)
		return NULL;
	const char *rest = text_after(link_text, path_name(root->scratch.path));
	return rest ? text_after(rest, MARK_END) : NULL;
}

static bool is_real_folder(const char *host_path)
{
	struct stat status;
	return lstat(host_path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* What is gathered depends on modes, so they must not depend on the umask. */
static int make_open_folder(const char *host_path)
{
	return mkdir(host_path, 0755) < 0 ? -1 : chmod(host_path, 0755);
}

bool root_has_folder_at(const struct root *root, const char *place)
{
	cleanup_free char *host_path = path_join(root->path, place);
	cleanup_free char *text = read_link_at(AT_FDCWD, host_path);
	return is_real_folder(root_reference_target(root, text) ?: host_path);
}

static void note_references_under(struct root *root, const char *folder)
{
	const char *path = pool_copy(&root->pool, folder);
	while (table_add(&root->with_references, path))
		path = pool_keep(&root->pool, path_folder(path));
}

/* Links are copied, so that they resolve inside the root. */
static int add_reference(const struct root *root, const char *place, const char *target)
{
	cleanup_free char *host_path = path_join(root->path, place);
	cleanup_free char *text = read_link_at(AT_FDCWD, target);
	if (!text)
		text = xformat("%s" MARK_END "%s", path_name(root->scratch.path), target);
	return remove_tree(host_path) < 0 ? -1 : symlink(text, host_path);
}

/* Turns the reference at `place` into a folder of references. */
static int expand_reference(struct root *root, const char *place, const char *target)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	cleanup_free char *host_path = path_join(root->path, place);
	if (list_folder(target, &pool, &names) < 0 || unlink(host_path) < 0 ||
	    make_open_folder(host_path) < 0)
		return -1;
	note_references_under(root, place);
	vector_each (name, &names) {
		cleanup_free char *child = path_join(place, *name);
		cleanup_free char *childs_target = path_join(target, *name);
		if (add_reference(root, child, childs_target) < 0)
			return -1;
	}
	return 0;
}

struct folder_search {
	struct root *root;
	bool create;
	int links_left;
};

static char *find_from(struct folder_search *search, const char *start, const char *path);

static char *enter(struct folder_search *search, const char *folder, const char *name)
{
	cleanup_free char *place = path_join(folder, name);
	cleanup_free char *host_path = path_join(search->root->path, place);
	struct stat status;
	if (lstat(host_path, &status) < 0)
		return search->create && make_open_folder(host_path) == 0 ? steal(place) : NULL;
	if (S_ISDIR(status.st_mode))
		return steal(place);

	cleanup_free char *text = read_link_at(AT_FDCWD, host_path);
	const char *target = root_reference_target(search->root, text);
	if (target)
		return expand_reference(search->root, place, target) < 0 ? NULL : steal(place);
	if (text && search->links_left-- > 0)
		return find_from(search, folder, text);
	errno = text ? ELOOP : ENOTDIR;
	return NULL;
}

static char *find_from(struct folder_search *search, const char *start, const char *path)
{
	char *folder = xstrdup(path[0] == '/' ? "/" : start);
	cleanup_free char *parts = xstrdup(path);
	for (char *rest = parts; rest && folder;) {
		const char *name = strsep(&rest, "/");
		if (!*name || text_equal(name, "."))
			continue;
		cleanup_free char *previous = folder;
		folder = text_equal(name, "..") ? path_folder(previous) :
						  enter(search, previous, name);
	}
	return folder;
}

char *root_find_folder(struct root *root, const char *path, bool create)
{
	struct folder_search search = { .root = root, .create = create, .links_left = MAX_LINKS };
	return find_from(&search, "/", path);
}

static bool refers_to(const struct root *root, const char *place, const char *target)
{
	cleanup_free char *host_path = path_join(root->path, place);
	cleanup_free char *text = read_link_at(AT_FDCWD, host_path);
	const char *present = root_reference_target(root, text);
	return present && text_equal(present, target);
}

/* As in an archive, a folder adds to one that is there, and a link never replaces a folder. */
static int add_child(struct root *root, const char *place, const char *target, struct error *err)
{
	struct stat status;
	if (lstat(target, &status) < 0)
		return fail_errno(err, cure("make it readable"), "cannot read %s", target);
	if (text_equal(target, root->scratch.path) || refers_to(root, place, target))
		return 0;
	if (S_ISLNK(status.st_mode) && root_has_folder_at(root, place))
		return 0;
	cleanup_free char *existing =
		S_ISDIR(status.st_mode) ? root_find_folder(root, place, false) : NULL;
	if (existing)
		return root_add_folder(root, existing, target, err);
	if (add_reference(root, place, target) < 0)
		return fail_errno(err, cure("check the free space in TMPDIR"), "cannot add %s",
				  target);
	return 0;
}

int root_add_folder(struct root *root, const char *path, const char *host_folder, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (list_folder(host_folder, &pool, &names) < 0)
		return fail_errno(err, cure("make it readable"), "cannot list %s", host_folder);
	note_references_under(root, path);
	vector_each (name, &names) {
		cleanup_free char *place = path_join(path, *name);
		cleanup_free char *target = path_join(host_folder, *name);
		if (add_child(root, place, target, err) < 0)
			return -1;
	}
	return 0;
}
