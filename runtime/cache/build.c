#include "runtime/cache/build.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/warnings.h"
#include "common/format/layout.h"
#include "common/format/verify.h"
#include "runtime/cache/collect.h"
#include "runtime/cache/family.h"
#include "runtime/cache/place.h"
#include "runtime/cache/tree_state.h"
#include "runtime/cache/work.h"
#include "runtime/tree/repair.h"
#include "runtime/tree/unpack.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int fail_to_write(struct error *err)
{
	return fail_errno(err, NO_CURE, "cannot write there");
}

static int open_store(const struct site *site)
{
	if (!site_shares_files(site))
		return -1;
	cleanup_free char *store = path_join(site->place, CACHE_STORE);
	make_folders(store, 0700);
	return open(store, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* An evicted tree can take shared files along, so the need is worked out again each time. */
static int find_space(const struct site *site, const struct unpack_target *target,
		      struct error *err)
{
	for (;;) {
		uint64_t needed = tree_space_needed(&site->bundle->manifest, target);
		uint64_t available = space_available(site->place);
		if (needed <= available || needed - available > cache_removable_size(site->place) ||
		    !cache_make_room(site->place, needed - available))
			return space_require(site->place, needed, err);
	}
}

/* Creates the folder `work`, and returns it open. */
static int unpack_into(const struct site *site, const char *work, const bool *wanted,
		       struct error *err)
{
	/* Otherwise a full one would be refused for its lack of space, which is not the cause. */
	if (access(site->place, W_OK) < 0)
		return fail_to_write(err);
	cleanup_fd int store_fd = open_store(site);
	bool shares_groups =
		!wanted && site_shares_files(site) && lender_suits(&site->bundle->manifest);
	cleanup(lender_close) struct lender lender =
		shares_groups ? family_find_lender(site) : NO_LENDER;
	struct unpack_target target = { .root = site->root,
					.store_fd = store_fd,
					.lender = lender.group_count ? &lender : NULL,
					.style = site_style(site),
					.wanted = wanted };
	if (find_space(site, &target, err) < 0)
		return -1;
	if (site->kind == TREE_FOR_SANDBOX && bundle_verify(site->bundle, err) < 0)
		return -1;
	if (mkdir(work, 0700) < 0)
		return fail_to_write(err);
	cleanup_fd int dir_fd = open(work, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (dir_fd < 0)
		return fail_to_write(err);
	debug("unpacking into %s", work);
	target.dir_fd = dir_fd;
	if (tree_unpack(site->bundle, &target, err) < 0)
		return -1;
	if (shares_groups)
		lender_list_groups(&site->bundle->manifest, dir_fd);
	return steal_fd(&dir_fd);
}

static bool exists_at(int dir_fd, const char *path)
{
	struct stat status;
	return fstatat(dir_fd, path, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool failed_to_create(int result)
{
	return result < 0 && errno != EEXIST;
}

int build_add_bookkeeping(const struct site *site, int dir_fd, struct error *err)
{
	if (exists_at(dir_fd, TREE_LOCK) && exists_at(dir_fd, TREE_STATE) &&
	    exists_at(dir_fd, TREE_HOSTS))
		return 0;
	if (!exists_at(dir_fd, TREE_PRIVATE) &&
	    (fchmodat(dir_fd, ".", 0700, 0) < 0 ||
	     failed_to_create(mkdirat(dir_fd, TREE_PRIVATE, 0755))))
		return fail_to_write(err);
	const struct bundle *bundle = site->bundle;
	cleanup_free char *hosts = xformat("../../../" CACHE_HOSTS "/%s", site->name.text);
	cleanup_free char *description =
		xformat("%" PRIu64 " %s", bundle->manifest.tree_size, bundle->launch.name);
	if (fchmodat(dir_fd, TREE_PRIVATE, 0755, 0) < 0 ||
	    failed_to_create(create_with_text_at(dir_fd, TREE_LOCK, description)) ||
	    failed_to_create(create_with_text_at(dir_fd, TREE_STATE, "")) ||
	    failed_to_create(symlinkat(hosts, dir_fd, TREE_HOSTS)))
		return fail_to_write(err);
	return 0;
}

static int publish_from(const struct site *site, const char *work, struct error *err)
{
	cleanup_fd int dir_fd = unpack_into(site, work, NULL, err);
	if (dir_fd < 0 || build_add_bookkeeping(site, dir_fd, err) < 0)
		return -1;
	if (rename(work, site->root) == 0)
		return 1;
	/* Another process can publish first, and NFS can report a rename as failed after doing it.
	 */
	int cause = errno;
	if (access(site->root, F_OK) == 0)
		return 0;
	error_set_errno(err, cause, NO_CURE, "cannot move the unpacked files into place");
	return -1;
}

int build_publish(const struct site *site, struct error *err)
{
	cleanup_free char *work = work_folder_path(site->place, site->name.text);
	int result = publish_from(site, work, err);
	remove_tree(work);
	return result;
}

static int rescue_foreign_files(const struct site *site, const struct tree_damage *damage,
				struct error *err)
{
	cleanup_free char *stem = xformat("%s/" CACHE_RESCUED "/%s", site->place, site->name.text);
	cleanup_free char *rescued = unique_name(stem);
	int count =
		repair_rescue_foreign(&site->bundle->manifest, damage, site->root, rescued, err);
	if (count > 0)
		warn("saved-in-cache", cure("move them to a permanent location"),
		     "files were saved in the cached copy of %s, and are now in %s",
		     site->bundle->launch.name, rescued);
	return count < 0 ? -1 : 0;
}

static int replace_from(const struct site *site, const struct tree_damage *damage, const char *work,
			struct error *err)
{
	const struct manifest *manifest = &site->bundle->manifest;
	cleanup_free bool *wanted = repair_wanted_entries(manifest, damage);
	cleanup_fd int work_fd = unpack_into(site, work, wanted, err);
	if (work_fd < 0)
		return -1;
	return repair_replace_damaged(manifest, damage, work, site->root, err);
}

int build_repair(const struct site *site, const struct tree_damage *damage, int dir_fd,
		 struct error *err)
{
	if (tree_is_damaged(damage))
		tree_state_forget(dir_fd);
	if (rescue_foreign_files(site, damage, err) < 0)
		return -1;
	if (damage->damaged_count) {
		cleanup_free char *work = work_folder_path(site->place, site->name.text);
		int result = replace_from(site, damage, work, err);
		remove_tree(work);
		if (result < 0)
			return -1;
	}
	const struct tree_style style = site_style(site);
	if (repair_file_attributes(&site->bundle->manifest, &style, dir_fd) < 0)
		return fail_to_write(err);
	return 0;
}

static void spare_bookkeeping(const struct tree_style *style, int dir_fd)
{
	const char *const paths[] = { TREE_LOCK, TREE_STATE, TREE_GROUPS, TREE_HOSTS,
				      TREE_HOSTS "/." };
	for (size_t i = 0; style->accessed && i < COUNT(paths); i++)
		spare_from_cleaners_at(dir_fd, paths[i]);
}

int build_seal(const struct site *site, int dir_fd, struct error *err)
{
	const struct manifest *manifest = &site->bundle->manifest;
	const struct tree_style style = site_style(site);
	mode_t root_mode = site->kind == TREE_OPEN_TO_OTHERS ? 0555 : 0500;
	if (site_make_hosts_folder(site) < 0)
		return fail_to_write(err);
	if (style_seal_tree(&style, manifest, dir_fd, root_mode, err) < 0)
		return -1;
	spare_bookkeeping(&style, dir_fd);
	cleanup_vector string_list watched = { 0 };
	site_list_watched(site, &watched);
	tree_state_record(manifest, &watched, dir_fd);
	return 0;
}
