#include "bundler/install/install.h"

#include <fnmatch.h>

static bool has_unpacked(const struct source *source, const char *pattern)
{
	vector_each (package, source_unpacked_packages(source))
		vector_each (file, &(*package)->files)
			if (fnmatch(pattern, *file, 0) == 0)
				return true;
	return false;
}

/* Vendors built for the Linux Standard Base, whose package has left the distributions. All that
 * such a program needs of it is another name for the loader. */
static int install_lsb_loaders(struct source *source, struct error *err)
{
	static const char *const links[][2] = {
		{ "/lib/ld-lsb.so.3", "ld-linux.so.2" },
		{ "/lib64/ld-lsb-x86-64.so.3", "ld-linux-x86-64.so.2" },
	};
	for (size_t i = 0; i < COUNT(links); i++) {
		const struct source_path *link = source_at(source, links[i][0]);
		if (!source_status(link) &&
		    source_is_file(source_join(link->folder, links[i][1])) &&
		    source_write_link(source, link->text, links[i][1], err) < 0)
			return -1;
	}
	return 0;
}

int install_finish(struct source *source, struct error *err)
{
	/* As with dpkg's triggers, a step is taken if some package has a file that it is about. */
	static const struct {
		const char *pattern;
		int (*run)(struct source *source, struct error *err);
	} steps[] = {
		{ "*", install_script_results },
		{ "*", install_note_generators },
		{ "*", install_dpkg_database },
		{ "*/ld-linux*", install_lsb_loaders },
		{ "/usr/share/mime/packages/*", install_mime_database },
		{ "*/gdk-pixbuf-2.0/*/loaders/*", install_image_loaders },
		{ "/usr/share/glib-2.0/schemas/*", install_schemas },
	};
	for (size_t i = 0; i < COUNT(steps); i++)
		if (has_unpacked(source, steps[i].pattern) && steps[i].run(source, err) < 0)
			return -1;
	return 0;
}
