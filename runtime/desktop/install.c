#include "runtime/desktop/install.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "runtime/desktop/indexes.h"
#include "runtime/desktop/plan.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Whether the receipt is this file's, or that of a bundle that has been moved or removed since. */
static bool may_take_over(const struct receipt *receipt, const struct call *call)
{
	return !receipt->bundle || is_file_at(call->bundle.fd, receipt->bundle) ||
	       access(receipt->bundle, F_OK) < 0;
}

static int fail_as_taken(const struct receipt *receipt, const struct call *call, struct error *err)
{
	return fail(err, cure("run that bundle with --holdall-uninstall"),
		    "%s is already installed from another bundle, %s", call->bundle.launch.name,
		    receipt->bundle);
}

/* Removing */

/* Leaves the items that `kept` has. */
static int remove_files(const struct receipt *receipt, const item_list *kept, struct error *err)
{
	vector_each (item, &receipt->items) {
		if (item->kind == ITEM_FOLDER || items_find(kept, item->path) ||
		    !name_exists(item->path))
			continue;
		if (!receipt_owns(receipt, item->path))
			warn("changed-since", cure("remove it yourself if you no longer want it"),
			     "kept %s, which has changed since it was installed", item->path);
		else if (unlink(item->path) < 0)
			return fail_errno(err, cure("check its directory's permissions"),
					  "cannot remove %s", item->path);
		else
			print_line_safely("removed %s", item->path);
	}
	return 0;
}

/* Only those that are empty. */
static void remove_folders(const item_list *items)
{
	for (size_t i = items->count; i-- > 0;)
		if (items->items[i].kind == ITEM_FOLDER)
			rmdir(items->items[i].path);
}

int desktop_uninstall(const struct call *call, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	struct user_folders folders;
	cleanup(receipt_free) struct receipt receipt = { 0 };
	if (user_folders_find(call->bundle.launch.name, &pool, &folders, err) < 0 ||
	    receipt_read(folders.receipt, &receipt, err) < 0)
		return -1;
	if (!receipt.bundle) {
		print_line_safely("%s is not installed", call->bundle.launch.name);
		return 0;
	}
	if (!may_take_over(&receipt, call))
		return fail_as_taken(&receipt, call, err);
	if (remove_files(&receipt, &(item_list){ 0 }, err) < 0)
		return -1;
	indexes_renew(folders.data, &receipt.items);
	unlink(folders.receipt);
	remove_folders(&receipt.items);
	return 0;
}

/* Installing */

static int check_places(const plan *items, const struct receipt *earlier, struct error *err)
{
	vector_each (planned, items) {
		const char *path = planned->item.path;
		if (name_exists(path) && !receipt_owns(earlier, path))
			return fail(err,
				    cure("move that file away if this bundle should replace it"),
				    "%s exists and does not belong to this bundle, so nothing was "
				    "installed",
				    path);
	}
	return 0;
}

/* Makes the folders above `path`, and appends those that were missing. */
static int make_folders_for(const char *path, struct pool *pool, item_list *made, struct error *err)
{
	const char *folder = pool_keep(pool, path_folder(path));
	if (name_exists(folder))
		return 0;
	if (make_folders_for(folder, pool, made, err) < 0)
		return -1;
	if (mkdir(folder, 0755) < 0)
		return fail_errno(err, cure("check its parent directory"), "cannot create %s",
				  folder);
	vector_push(made, (struct item){ .kind = ITEM_FOLDER, .path = folder });
	return 0;
}

/* Bundles share the folders that any of them made, so that the last one to go removes them. */
static void list_folders_made_before(const char *receipt_path, struct pool *pool, item_list *made)
{
	cleanup_free char *folder = path_folder(receipt_path);
	cleanup_vector string_list names = { 0 };
	list_folder(folder, pool, &names);
	vector_each (name, &names) {
		cleanup(receipt_free) struct receipt other = { 0 };
		struct error ignored;
		if (receipt_read(pool_keep(pool, path_join(folder, *name)), &other, &ignored) < 0)
			continue;
		vector_each (item, &other.items)
			if (item->kind == ITEM_FOLDER && !items_find(made, item->path))
				vector_push(made,
					    (struct item){ .kind = ITEM_FOLDER,
							   .path = pool_copy(pool, item->path) });
	}
}

static int put_in_place(const struct planned_item *planned, struct error *err)
{
	const struct item *item = &planned->item;
	int result = item->kind == ITEM_LINK ?
			     replace_link(planned->content, item->path) :
			     replace_file(item->path, planned->content, planned->size, 0644);
	if (result < 0)
		return fail_errno(err,
				  cure("free some space, or check its directory's permissions"),
				  "cannot write %s", item->path);
	return 0;
}

/* Until all is in place, the receipt lists the earlier items too, so that it is right at any time.
 */
static int write_items(const plan *items, const struct receipt *earlier, struct receipt *receipt,
		       const char *receipt_path, struct pool *pool, struct error *err)
{
	list_folders_made_before(receipt_path, pool, &receipt->items);
	if (make_folders_for(receipt_path, pool, &receipt->items, err) < 0)
		return -1;
	vector_each (planned, items) {
		if (make_folders_for(planned->item.path, pool, &receipt->items, err) < 0)
			return -1;
		vector_push(&receipt->items, planned->item);
	}
	cleanup(receipt_free) struct receipt both = { .bundle = receipt->bundle,
						      .program = receipt->program };
	vector_each (item, &receipt->items)
		vector_push(&both.items, *item);
	vector_each (item, &earlier->items)
		vector_push(&both.items, *item);
	if (receipt_write(receipt_path, &both, err) < 0)
		return -1;
	vector_each (planned, items)
		if (put_in_place(planned, err) < 0)
			return -1;
	if (remove_files(earlier, &receipt->items, err) < 0)
		return -1;
	return receipt_write(receipt_path, receipt, err);
}

static void undo_first_installation(const struct receipt *receipt, const char *receipt_path)
{
	vector_each (item, &receipt->items)
		if (receipt_owns(receipt, item->path))
			unlink(item->path);
	unlink(receipt_path);
	remove_folders(&receipt->items);
}

static void warn_unless_on_path(const char *folder)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list searched = { 0 };
	pool_split(&pool, getenv("PATH") ?: "", ":", &searched);
	cleanup_fd int fd = open(folder, O_PATH | O_CLOEXEC);
	vector_each (other, &searched)
		if (is_file_at(fd, *other))
			return;
	warn("not-on-path", cure("log in again, or add it to PATH in your shell's profile"),
	     "%s is not on your PATH", folder);
}

static int plan_for(struct call *call, const struct user_folders *folders, struct pool *pool,
		    plan *items, struct error *err)
{
	cleanup_free char *root = NULL;
	if (bundle_load_manifest(&call->bundle, err) < 0 ||
	    (plan_has_menu_files(&call->bundle.manifest) &&
	     call_prepare_tree(call, &root, err) < 0))
		return -1;
	const struct plan_order order = {
		.bundle = &call->bundle, .path = call->self, .root = root, .folders = folders
	};
	return plan_make(&order, pool, items, err);
}

int desktop_install(struct call *call, struct error *err)
{
	const struct launch *launch = &call->bundle.launch;
	cleanup(pool_free) struct pool pool = { 0 };
	struct user_folders folders;
	cleanup(receipt_free) struct receipt earlier = { 0 };
	cleanup(receipt_free) struct receipt receipt = {
		.bundle = call->self, .program = launch->commands.items[0].program
	};
	if (user_folders_find(launch->name, &pool, &folders, err) < 0 ||
	    receipt_read(folders.receipt, &earlier, err) < 0)
		return -1;
	if (!may_take_over(&earlier, call) && !text_equal(earlier.program, receipt.program))
		return fail_as_taken(&earlier, call, err);
	cleanup_vector plan items = { 0 };
	if (plan_for(call, &folders, &pool, &items, err) < 0 ||
	    check_places(&items, &earlier, err) < 0)
		return -1;
	if (write_items(&items, &earlier, &receipt, folders.receipt, &pool, err) < 0) {
		if (!earlier.bundle)
			undo_first_installation(&receipt, folders.receipt);
		return -1;
	}

	vector_each (planned, &items)
		print_line_safely("installed %s", planned->item.path);
	/* An index must also forget what only the earlier version had. */
	vector_each (item, &earlier.items)
		vector_push(&receipt.items, *item);
	indexes_renew(folders.data, &receipt.items);
	warn_unless_on_path(folders.commands);
	return 0;
}
