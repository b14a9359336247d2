#include "runtime/desktop/plan.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/format/menu_entry.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static const char *choose_folder(const char *variable, const char *in_home, struct pool *pool)
{
	const char *home = path_in_variable("HOME"), *given = path_in_variable(variable);
	return pool_keep(pool, given ? xstrdup(given) : path_join(home, in_home));
}

int user_folders_find(const char *name, struct pool *pool, struct user_folders *folders,
		      struct error *err)
{
	if (!path_in_variable("HOME"))
		return fail(err, cure("set HOME to an absolute path"),
			    "you have no home directory to install into");
	folders->commands = choose_folder("XDG_BIN_HOME", ".local/bin", pool);
	folders->data = choose_folder("XDG_DATA_HOME", ".local/share", pool);
	folders->receipt = pool_format(pool, "%s/holdall/.installed/%s", folders->data, name);
	return 0;
}

/* Its path under the data folder; null if it is nothing that may be put there. */
static const char *menu_path_of(const struct entry *entry)
{
	static const char *const kinds[] = {
		"applications/*.desktop", "icons/*.png", "icons/*.svg", "icons/*.xpm",
		"mime/packages/*.xml",	  NULL
	};
	const char *path = text_after(entry->path, TREE_DESKTOP "/");
	return path && entry_has_content(entry) && path_matches_any(path, kinds) ? path : NULL;
}

bool plan_has_menu_files(const struct manifest *manifest)
{
	return manifest_find(manifest, TREE_DESKTOP) != NULL;
}

/* The words of an Exec line that start the bundle. */
static const char *command_for(const char *path, struct pool *pool)
{
	const char *word = pool_keep(pool, menu_entry_word(path));
	/* A program's path may not hold "=", and GLib looks for it before it has turned "%%" back
	 * into "%". As another program's argument it may hold both, which rules out env. */
	return strpbrk(path, "%=") ? pool_format(pool, "nice -n 0 %s", word) : word;
}

static const char *fill_in_bundle(const char *entry, const char *path, struct pool *pool)
{
	cleanup_vector string_list lines = { 0 };
	pool_split(pool, entry, "\n", &lines);
	vector_each (line, &lines) {
		const char *mark = strstr(*line, MENU_BUNDLE_MARK), *filling = NULL;
		if (mark && text_after(*line, "Exec="))
			filling = command_for(path, pool);
		else if (mark && text_after(*line, "TryExec="))
			filling = pool_keep(pool, menu_entry_escape(path));
		if (filling)
			*line = pool_format(pool, "%.*s%s%s", (int)(mark - *line), *line, filling,
					    mark + strlen(MENU_BUNDLE_MARK));
	}
	return pool_keep(pool, string_list_join(&lines, "\n"));
}

static void add_item(plan *items, enum item_kind kind, const char *path, const char *content,
		     size_t size)
{
	vector_push(items, (struct planned_item){ .item = { kind, path, checksum(content, size) },
						  .content = content,
						  .size = size });
}

static int add_menu_file(const struct plan_order *order, const struct entry *entry,
			 struct pool *pool, plan *items, struct error *err)
{
	cleanup_free char *packed = path_join(order->root, entry->path);
	size_t size;
	const char *content = read_whole_file_at(AT_FDCWD, packed, entry->size, &size);
	if (!content)
		return fail_errno(err, cure("run the bundle with --holdall-doctor"),
				  "cannot read %s", packed);
	pool_keep(pool, (char *)content);
	if (text_ends_with(entry->path, ".desktop")) {
		cleanup_free char *printable = text_printable(order->path);
		if (!text_equal(printable, order->path))
			return fail(err, cure("move or rename the bundle"),
				    "a menu entry cannot contain the bundle's path, which is not "
				    "printable UTF-8");
		content = fill_in_bundle(content, order->path, pool);
		size = strlen(content);
	}
	add_item(items, ITEM_FILE,
		 pool_keep(pool, path_join(order->folders->data, menu_path_of(entry))), content,
		 size);
	return 0;
}

int plan_make(const struct plan_order *order, struct pool *pool, plan *items, struct error *err)
{
	vector_each (command, &order->bundle->launch.commands) {
		const char *link =
			pool_keep(pool, path_join(order->folders->commands, command->name));
		/* The bundle itself may lie there. */
		cleanup_free char *target = read_link_at(AT_FDCWD, link);
		if (target || !is_file_at(order->bundle->fd, link))
			add_item(items, ITEM_LINK, link, order->path, strlen(order->path));
	}
	vector_each (entry, &order->bundle->manifest.entries)
		if (menu_path_of(entry) && add_menu_file(order, entry, pool, items, err) < 0)
			return -1;
	return 0;
}
