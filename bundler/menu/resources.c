/* The icons and MIME types that go with a menu entry. */
#include "bundler/menu/search.h"

#include "common/base/text.h"
#include "common/base/warnings.h"

#include <string.h>

static const char *const icon_suffixes[] = { ".png", ".svg", ".xpm" };

bool menu_search_owns(const struct menu_search *search, const struct source_path *path)
{
	const struct source_path *place = source_place(path);
	const struct installed_package *owner =
		place ? packages_owner(search->gathering->packages, place) : NULL;
	if (!owner)
		return !search->owner || search->is_entry_certain;
	return search->owner && packages_are_siblings(owner, search->owner);
}

static bool add_file(const struct menu_search *search, const struct source_path *from,
		     const char *path)
{
	if (!source_is_file(from) ||
	    exclusions_cover(&search->gathering->exclusions, source_place(from)))
		return false;
	size_t size;
	char *data = source_read(from, LONGEST_MENU_FILE, &size);
	if (data)
		vector_push(search->files,
			    (struct menu_file){ path, pool_keep(search->pool, data), size });
	return data != NULL;
}

/* Takes NAME with each suffix from a folder into `destination`. */
static bool add_icons_in(const struct menu_search *search, const struct source_path *folder,
			 const char *name, const char *destination)
{
	bool has_added = false;
	for (size_t i = 0; i < COUNT(icon_suffixes); i++) {
		const char *file = pool_format(search->pool, "%s%s", name, icon_suffixes[i]);
		const struct source_path *from = source_join(folder, file);
		if (source_is_file(from) && menu_search_owns(search, from))
			has_added |=
				add_file(search, from,
					 pool_format(search->pool, "%s/%s", destination, file));
	}
	return has_added;
}

/* In each size of the theme that all others fall back on. */
static bool add_themed_icons(const struct menu_search *search, const struct source_path *share,
			     const char *name)
{
	cleanup_vector source_path_list folders = { 0 };
	source_glob(share, "icons/hicolor/*/apps", &folders);
	bool has_added = false;
	vector_each (folder, &folders)
		has_added |= add_icons_in(search, *folder, name,
					  pool_format(search->pool, "icons/hicolor/%s/apps",
						      (*folder)->folder->name));
	return has_added;
}

static bool add_entrys_icon(const struct menu_search *search, const struct source_path *origin,
			    const struct menu_entry *entry)
{
	const char *name = entry->icon_name;
	if (strchr(entry->icon, '/'))
		return add_icons_in(search, source_join(origin->folder, entry->icon)->folder, name,
				    "icons");
	vector_each (share, &search->shares)
		if (add_themed_icons(search, *share, name) ||
		    add_icons_in(search, source_join(*share, "pixmaps"), name, "icons"))
			return true;
	return add_icons_in(search, origin->folder, name, "icons");
}

static bool names_a_type_of(const struct source_path *list, const struct menu_entry *entry)
{
	cleanup_free char *text = source_read(list, LONGEST_MENU_FILE, NULL);
	vector_each (type, &entry->mime_types)
		if (text && **type && strstr(text, *type) && strstr(text, "<mime-info"))
			return true;
	return false;
}

static void add_mime_lists(const struct menu_search *search, const struct source_path *folder,
			   const struct menu_entry *entry)
{
	cleanup_vector source_path_list lists = { 0 };
	source_glob(folder, "*.xml", &lists);
	vector_each (list, &lists)
		if (menu_search_owns(search, *list) && names_a_type_of(*list, entry))
			add_file(search, *list,
				 pool_format(search->pool, "mime/packages/%s", (*list)->name));
}

void menu_add_resources(const struct menu_search *search, const struct source_path *origin,
			const struct menu_entry *entry)
{
	/* A name alone may well be that of an icon which every theme has. */
	if (*entry->icon_name && !add_entrys_icon(search, origin, entry) &&
	    strchr(entry->icon, '/'))
		warn("no-icon", cure("specify a .png, .svg or .xpm file in its Icon line"),
		     "the menu entry %s gets no icon from %s", origin->text, entry->icon);
	add_mime_lists(search, origin->folder, entry);
	vector_each (share, &search->shares)
		add_mime_lists(search, source_join(*share, "mime/packages"), entry);
}
