#include "runtime/desktop/indexes.h"

#include "common/base/child.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fcntl.h>
#include <unistd.h>

static bool has_file_under(const item_list *items, const char *folder)
{
	vector_each (item, items)
		if (item->kind == ITEM_FILE && path_under(item->path, folder))
			return true;
	return false;
}

static bool holds_more_than(const char *folder, const char *name)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	list_folder(folder, &pool, &names);
	return names.count > (string_list_has(&names, name) ? 1 : 0);
}

static void run_tool(const char *tool, const char *folder)
{
	cleanup_free char *complaints = NULL;
	int status = child_run(
		&(struct child){ .arguments = (const char *const[]){ tool, folder, NULL } },
		&complaints);
	if (status != 0)
		warn("desktop-index", cure("once that works, run it on %s", folder),
		     "%s %s, so the desktop may not know which files the program opens", tool,
		     status < 0 ? "is not installed" : "failed");
}

static void renew_applications(const char *folder)
{
	cleanup_free char *index = path_join(folder, "mimeinfo.cache");
	if (holds_more_than(folder, path_name(index)))
		run_tool("update-desktop-database", folder);
	else
		unlink(index);
}

/* What update-mime-database leaves behind when there is no list, and the folders of its types. */
static void remove_empty_mime_database(const char *folder)
{
	static const char *const generated[] = { "aliases",    "generic-icons", "globs",
						 "globs2",     "icons",		"magic",
						 "mime.cache", "subclasses",	"treemagic",
						 "types",      "version",	"XMLnamespaces",
						 NULL };
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	list_folder(folder, &pool, &names);
	vector_each (name, &names) {
		const char *path = pool_keep(&pool, path_join(folder, *name));
		if (path_matches_any(*name, generated))
			unlink(path);
		else
			rmdir(path);
	}
}

static void renew_mime_types(const char *folder, const item_list *items)
{
	cleanup_free char *lists = path_join(folder, "packages");
	cleanup_free char *index = path_join(folder, "mime.cache");
	bool is_unused = items_find(items, folder) && !holds_more_than(lists, "");
	if (!is_unused || name_exists(index))
		run_tool("update-mime-database", folder);
	if (is_unused)
		remove_empty_mime_database(folder);
}

void indexes_renew(const char *data_folder, const item_list *items)
{
	cleanup_free char *applications = path_join(data_folder, "applications");
	cleanup_free char *mime = path_join(data_folder, "mime");
	cleanup_free char *icons = path_join(data_folder, "icons/hicolor");
	if (has_file_under(items, mime))
		renew_mime_types(mime, items);
	if (has_file_under(items, applications))
		renew_applications(applications);
	/* A theme's cache counts only while it is newer than this folder. */
	if (has_file_under(items, icons))
		utimensat(AT_FDCWD, icons, NULL, 0);
}
