#include "bundler/link/unserved_code.h"

#include "bundler/elf/deep_binding.h"
#include "bundler/resolve/uses.h"
#include "common/base/warnings.h"
#include "common/system/host_paths.h"

#include <stdlib.h>
#include <string.h>

struct served_paths {
	string_list all; /* in the tree */
	const char *added; /* the first that the user added; may be null */
};

static void served_paths_free(struct served_paths *paths)
{
	free(paths->all.items);
}

static void list_additions(const struct gathering *gathering, struct table *by_real_path)
{
	vector_each (given, &gathering->request->additions) {
		const struct source_path *real =
			source_real(source_given(gathering->source, *given));
		if (real)
			table_add(by_real_path, real->key);
	}
}

static void list_served_paths(const struct tree *tree, struct served_paths *paths)
{
	const struct gathering *gathering = tree->gathering;
	cleanup(table_free) struct table additions = { 0 };
	list_additions(gathering, &additions);
	vector_each (directive, &gathering->facts.directives) {
		bool serves =
			directive->kind == DIRECTIVE_SERVE || directive->kind == DIRECTIVE_SERVE_AS;
		if (!serves || directive->reach != REACH_ALWAYS)
			continue;
		const struct source_path *real = source_real(directive->path);
		const struct tree_node *node = tree_of(tree, source_place(directive->path));
		if (!node || host_path_is(node->path, HOST_SETTING))
			continue;
		if (!paths->added && real && table_get(&additions, real->key))
			paths->added = node->path;
		/* Every static libc names the folders of locales and conversion modules. */
		if (!host_path_is(node->path, HOST_STATE))
			vector_push(&paths->all, directive->text ?: node->path);
	}
}

/* The first of the paths that the file holds as a text, or null. */
static const char *find_named_path(const struct source_path *file, const string_list *paths)
{
	cleanup(mapping_close) struct mapping bytes = { 0 };
	if (source_map(file, &bytes) < 0)
		return NULL;
	vector_each (path, paths)
		if (memmem(bytes.data, bytes.size, *path, strlen(*path)))
			return *path;
	return NULL;
}

static bool is_pointed_at_tree(const struct request *request)
{
	const string_list *lists[] = { &request->arguments, &request->variables };
	for (size_t i = 0; i < COUNT(lists); i++)
		vector_each (text, lists[i])
			if (strstr(*text, "${ROOT}"))
				return true;
	return false;
}

/* Why the library cannot serve the program; null if it can. */
static const char *find_obstacle(const struct process *process)
{
	cleanup(elf_image_close) struct elf_image image;
	Elf64_Shdr section;
	if (open_elf_image(process->program->real, &image) == 0 &&
	    (elf_find_section(&image.file, ".go.buildinfo", &section) ||
	     elf_find_section(&image.file, ".gopclntab", &section)))
		return "is a Go program";
	return process->interpreter ? NULL : "is a static program";
}

static bool binds_deeply(const struct gathering *gathering, const struct process *process)
{
	vector_each (object, &process->objects) {
		const struct source_path *real = (*object)->real;
		if (!(*object)->at_start ||
		    !string_list_has(&resolver_uses(gathering->resolver, real)->imports, "dlopen"))
			continue;
		cleanup(elf_image_close) struct elf_image image;
		if (open_elf_image(real, &image) == 0 && elf_opens_with_deep_binding(&image.file))
			return true;
	}
	return false;
}

static void warn_of(const struct source_path *file, const char *obstacle, const char *path)
{
	warn("unserved-paths",
	     cure("pack with --paths mount, or with --paths library if the program does not use "
		  "that path"),
	     "%s %s, and will not find the packed %s at that path", file->name, obstacle, path);
}

static bool warn_of_program(const struct gathering *gathering, const struct process *process,
			    const struct served_paths *paths)
{
	const char *obstacle = find_obstacle(process);
	if (!obstacle)
		return false;
	const char *path = find_named_path(process->program->real, &paths->all);
	if (!path && process == gathering_main_process(gathering))
		path = paths->added;
	if (path)
		warn_of(process->program->real, obstacle, path);
	return path;
}

static void warn_of_plugins(const struct gathering *gathering, const struct served_paths *paths)
{
	const struct process *process = gathering_main_process(gathering);
	if (!binds_deeply(gathering, process))
		return;
	vector_each (object, &process->objects) {
		/* Distributions' libraries are opened in the usual way. */
		if ((*object)->at_start || packages_owner(gathering->packages, (*object)->real))
			continue;
		const char *path = find_named_path((*object)->real, &paths->all);
		if (path) {
			warn_of((*object)->real, "may be loaded with RTLD_DEEPBIND", path);
			return;
		}
	}
}

void unserved_code_warn(const struct tree *tree)
{
	const struct gathering *gathering = tree->gathering;
	if (gathering->request->paths != PATHS_UNCHOSEN || is_pointed_at_tree(gathering->request))
		return;
	cleanup(served_paths_free) struct served_paths paths = { 0 };
	list_served_paths(tree, &paths);
	if (paths.all.count == 0 && !paths.added)
		return;
	vector_each (process, &gathering->facts.processes)
		if (warn_of_program(gathering, *process, &paths))
			return;
	warn_of_plugins(gathering, &paths);
}
