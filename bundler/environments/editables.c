#include "bundler/environments/editables.h"

#include "bundler/environments/environment.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

enum { LONGEST_POINTER = 1 << 20 };

bool editable_is_pointer(const char *name)
{
	static const char *const names[] = { "*.pth", "_*editable*.py", NULL };
	return path_matches_any(name, names);
}

static void add(const struct source_path *top, struct editable editable, editable_list *editables)
{
	const struct source_path *real = source_real(editable.path);
	if (real && !source_under(real, top) && path_depth(real->text) > 1)
		vector_push(editables, editable);
}

/* Each line is a folder, a comment or an import statement. */
static void read_folders(const struct source_path *top, const struct source_path *pointer,
			 char *text, editable_list *editables)
{
	while (text) {
		const char *line = strsep(&text, "\r\n");
		if (*line && *line != '#' && !text_after(line, "import "))
			add(top,
			    (struct editable){ .pointer = pointer,
					       .path = source_join(pointer->folder, line) },
			    editables);
	}
}

/* Build back ends write an import hook with a table of quoted paths. */
static void read_hook(const struct source_path *top, const struct source_path *pointer, char *text,
		      editable_list *editables)
{
	while (text) {
		const char *quoted = strsep(&text, "'\"");
		if (*quoted != '/' || strchr(quoted, '\n'))
			continue;
		struct editable editable = { .pointer = pointer,
					     .path = source_join(pointer, quoted) };
		/* setuptools leaves out a single module's ending. */
		cleanup_free char *with_ending = xformat("%s.py", quoted);
		if (!source_real(editable.path))
			editable.path = source_join(pointer, with_ending);
		else if (text_equal(editable.path->name, "__init__.py"))
			editable.path = editable.path->folder;
		add(top, editable, editables);
	}
}

void editables_list(const struct source_path *top, editable_list *editables)
{
	cleanup_vector source_path_list sites = { 0 }, files = { 0 };
	environment_list_sites(top, &sites);
	vector_each (site, &sites)
		source_list(*site, &files);
	vector_each (file, &files) {
		if (!editable_is_pointer((*file)->name))
			continue;
		cleanup_free char *text = source_read_start(*file, LONGEST_POINTER);
		if (text_ends_with((*file)->name, ".pth"))
			read_folders(top, *file, text, editables);
		else
			read_hook(top, *file, text, editables);
	}
}
