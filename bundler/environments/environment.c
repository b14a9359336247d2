#include "bundler/environments/environment.h"

#include "common/base/text.h"

#include <string.h>

enum { LONGEST_SETTINGS = 64 << 10 };

enum environment_kind environment_kind(const struct source_path *top)
{
	if (!top || !top->folder)
		return ENVIRONMENT_NONE;
	if (source_is_file(source_join(top, "pyvenv.cfg")))
		return ENVIRONMENT_VIRTUAL;
	if (source_is_folder(source_join(top, "conda-meta")))
		return ENVIRONMENT_CONDA;
	if (text_equal(top->folder->name, "versions") &&
	    source_is_file(source_join(top, "bin/python")))
		return ENVIRONMENT_PYENV;
	return ENVIRONMENT_NONE;
}

static const struct source_path *environment_around(const struct source_path *place)
{
	const struct source_path *bin = place ? place->folder : NULL;
	if (!bin || !text_equal(bin->name, "bin") ||
	    environment_kind(bin->folder) == ENVIRONMENT_NONE)
		return NULL;
	return bin->folder;
}

const struct source_path *environment_of_program(const struct source_path *path)
{
	return environment_around(source_place(path)) ?: environment_around(source_real(path));
}

bool interpreter_is_python(const char *name)
{
	const char *version = text_after(name, "python") ?: text_after(name, "pypy");
	return version && version[strspn(version, "0123456789.tm")] == '\0';
}

size_t interpreter_rank(const char *name)
{
	static const char *const rising[] = { "perl", "ruby", "node", "Rscript", "R", "julia" };
	for (size_t i = 0; i < COUNT(rising); i++)
		if (text_equal(name, rising[i]))
			return i + 1;
	return interpreter_is_python(name) ? COUNT(rising) + 1 : 0;
}

bool is_python_package(const struct source_path *path)
{
	return source_is_file(source_join(path, "__init__.py"));
}

char *environment_setting(const struct source_path *top, const char *key)
{
	cleanup_free char *text =
		source_read_start(source_join(top, "pyvenv.cfg"), LONGEST_SETTINGS);
	for (char *rest = text; rest;) {
		const char *after = text_after(strsep(&rest, "\r\n"), key);
		if (after && after[strspn(after, " ")] == '=')
			return xstrdup(after + strspn(after, " ="));
	}
	return NULL;
}

void environment_list_sites(const struct source_path *top, source_path_list *sites)
{
	cleanup_vector source_path_list found = { 0 };
	source_glob(top, "lib*/py*/*-packages", &found);
	/* Links such as lib64 and python3.1 give other names for one folder. */
	vector_each (site, &found)
		if (source_real(*site) == *site)
			vector_push(sites, *site);
}
