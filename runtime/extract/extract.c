#include "runtime/extract/extract.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "runtime/cache/place.h"
#include "runtime/tree/slots.h"
#include "runtime/tree/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The launcher is the bundle without its payload. */
static int write_launcher(const struct bundle *bundle, int dir_fd, struct error *err)
{
	struct trailer trailer = bundle->trailer;
	size_t size = trailer.manifest_size + trailer.launch_size;
	cleanup_vector byte_buffer tail = { xmalloc(size), size, size };
	if (bundle_read(bundle, tail.items, size, trailer.stub_size + trailer.payload_size, err) <
	    0)
		return -1;
	trailer.payload_size = 0;
	trailer_append(&tail, &trailer);

	cleanup_fd int fd = create_at(dir_fd, TREE_LAUNCHER, 0755);
	if (fd < 0 || copy_bytes(bundle->fd, fd, trailer.stub_size) < 0 ||
	    write_exactly(fd, tail.items, tail.count, trailer.stub_size) < 0 ||
	    close_written(&fd) < 0)
		return fail_errno(err, NO_CURE, "cannot write " TREE_LAUNCHER);
	return 0;
}

int tree_extract_for(const struct bundle *bundle, const char *work, const char *root,
		     struct error *err)
{
	cleanup_fd int dir_fd = open(work, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir_fd < 0)
		return fail_errno(err, NO_CURE, "cannot write there");
	if (tree_check_space(bundle, work, -1, err) < 0)
		return -1;
	const struct unpack_target target = { dir_fd, root, .store_fd = -1, .writable = true };
	if (tree_unpack(bundle, &target, err) < 0 || write_launcher(bundle, dir_fd, err) < 0)
		return -1;
	if (mkdirat(dir_fd, TREE_HOSTS, 0755) < 0 ||
	    create_with_text_at(dir_fd, TREE_LOCATION, root) < 0)
		return fail_errno(err, NO_CURE, "cannot write " TREE_PRIVATE);
	return 0;
}

/* A folder that was there before keeps its identity: it may be a mount point, or someone's
 * working directory. The launcher goes last, as the sign that the tree is whole. */
static int move_contents(const char *from, const char *to)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (list_folder(from, &pool, &names) < 0)
		return -1;
	vector_each (name, &names)
		if (!text_equal(*name, TREE_LAUNCHER) &&
		    rename(pool_format(&pool, "%s/%s", from, *name),
			   pool_format(&pool, "%s/%s", to, *name)) < 0)
			return -1;
	return rename(pool_format(&pool, "%s/" TREE_LAUNCHER, from),
		      pool_format(&pool, "%s/" TREE_LAUNCHER, to));
}

static int extract_into(const struct bundle *bundle, const char *folder, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	cleanup_free char *root = realpath(folder, NULL);
	if (!root || list_folder(root, &pool, &names) < 0)
		return fail_errno(err, cure("name a new or empty folder"), "cannot list it");
	if (names.count)
		return fail(err, cure("name a new or empty one"), "the folder is not empty");

	cleanup_free char *work = unique_name(pool_format(&pool, "%s/.unpacking", root));
	int result = mkdir(work, 0700) < 0 ? fail_errno(err, NO_CURE, "cannot write there") :
					     tree_extract_for(bundle, work, root, err);
	if (result == 0 && move_contents(work, root) < 0)
		result = fail_errno(err, NO_CURE, "cannot write there");
	if (result == 0)
		return rmdir(work) < 0 ? fail_errno(err, NO_CURE, "cannot write there") : 0;
	list_folder(root, &pool, &names);
	vector_each (name, &names)
		remove_tree(pool_format(&pool, "%s/%s", root, *name));
	return error_is_bundles_fault(err) ?
		       -1 :
		       fail_with_cure(err, "free some space or choose another folder");
}

int tree_extract(struct bundle *bundle, const char *folder, struct error *err)
{
	if (bundle_require_payload(bundle, err) < 0)
		return -1;
	bool is_new = access(folder, F_OK) < 0;
	if (is_new && make_folders(folder, 0777) < 0)
		return fail_errno(err, cure("choose another folder"), "cannot create %s", folder);
	if (extract_into(bundle, folder, err) == 0)
		return 0;
	if (is_new)
		rmdir(folder);
	return fail_in(err, "cannot extract into %s", folder);
}

static int record_location(int dir_fd, const char *root)
{
	cleanup_free char *temporary = unique_name(TREE_LOCATION);
	if (create_with_text_at(dir_fd, temporary, root) < 0)
		return -1;
	return renameat(dir_fd, temporary, dir_fd, TREE_LOCATION);
}

int tree_settle(struct bundle *launcher, const char *folder, char **root, struct error *err)
{
	cleanup_fd int dir_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	cleanup_free char *before = read_text_at(dir_fd, TREE_LOCATION, TREE_ROOT_SIZE);
	if (!before)
		return fail_errno(err,
				  cure("keep the launcher in its extracted tree and link to it"),
				  "cannot read " TREE_LOCATION " beside it");
	cleanup_free char *now =
		path_suits_loader(folder) ? xstrdup(folder) : cache_alias(folder, err);
	if (!now)
		return -1;

	if (!text_equal(before, now)) {
		debug("the tree has moved from %s to %s", before, now);
		if (bundle_load_manifest(launcher, err) < 0)
			return -1;
		/* Until every file is done, the tree is right for neither place. */
		if (record_location(dir_fd, "") < 0)
			return fail_errno(
				err, cure("start it once as a user who may write to %s", folder),
				"the tree has moved and cannot be changed");
		if (slots_refill(&launcher->manifest, dir_fd, now, err) < 0)
			return fail_with_cure(err,
					      "move the tree to a shorter path with free space");
		if (record_location(dir_fd, now) < 0)
			return fail_errno(err, cure("free some space"),
					  "cannot write " TREE_LOCATION);
	}
	*root = steal(now);
	return 0;
}
