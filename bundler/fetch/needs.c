#include "bundler/fetch/needs.h"

#include "bundler/base/jar_name.h"
#include "bundler/packages/control.h"
#include "bundler/packages/layout.h"
#include "bundler/resolve/resolver.h"
#include "bundler/resolve/script.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/elf/dynamic.h"
#include "common/system/driver_names.h"

#include <stdlib.h>
#include <string.h>

/* The resolver cannot work before there is a loader, so this follows the files' needs by itself. It
 * takes any library of the right name among the program's own for the one that will be loaded. */
struct finder {
	const struct request *request;
	const struct source *own;
	struct needs *needs;
	struct resolver resolver;
	struct table own_libraries; /* by name */
	struct table libraries; /* the needs, by name */
	struct table visited; /* by real path */
	source_path_list plug_ins; /* ELF files that come along, and may never be loaded */
};

static void finder_free(struct finder *finder)
{
	resolver_free(&finder->resolver);
	table_free(&finder->own_libraries);
	table_free(&finder->libraries);
	table_free(&finder->visited);
	free(finder->plug_ins.items);
}

/* The program's own files */

static void note_own_file(struct finder *finder, const struct source_path *path, bool comes_along)
{
	bool is_library = strstr(path->name, ".so");
	if (!source_is_file(path) ||
	    !(is_library || (source_status(source_real(path))->mode & 0111)))
		return;
	if (is_library && !table_get(&finder->own_libraries, path->name))
		table_put(&finder->own_libraries, path->name, path);
	if (comes_along)
		vector_push(&finder->plug_ins, path);
}

static void note_own_folder(struct finder *finder, const struct source_path *folder, int depth,
			    bool comes_along)
{
	cleanup_vector source_path_list children = { 0 };
	source_list(folder, &children);
	vector_each (child, &children) {
		if (depth > 0 && source_is_folder(*child) && !source_link_text(*child))
			note_own_folder(finder, *child, depth - 1, comes_along);
		else
			note_own_file(finder, *child, comes_along);
	}
}

enum { ANY_DEPTH = 64, DEEPEST_LIBRARY = 4 };

static void note_own_files(struct finder *finder, const struct unpacked_package *package)
{
	const struct request *request = finder->request;
	vector_each (folder, &request->library_folders)
		note_own_folder(finder, source_given(finder->own, *folder), 0, false);
	vector_each (given, &request->additions) {
		const struct source_path *path = source_given(finder->own, *given);
		if (source_is_folder(path))
			note_own_folder(finder, path, ANY_DEPTH, true);
		else if (path)
			note_own_file(finder, path, false);
	}
	if (package)
		vector_each (file, &package->files)
			note_own_file(finder, source_at(finder->own, *file), true);
	static const char *const library_folders[] = { "/lib", "/lib64", "/usr/lib", "/usr/lib64",
						       "/usr/local/lib" };
	for (size_t i = 0; i < COUNT(library_folders); i++)
		note_own_folder(finder, source_at(finder->own, library_folders[i]), 1, false);
}

/* A program in PREFIX/bin brings PREFIX/lib; see bundler/gather/gatherers/vendor.c. */
static void note_prefix(struct finder *finder, const struct source_path *program)
{
	static const char *const names[] = { "../lib", "../lib32", "../lib64", "../libexec" };
	const struct source_path *folder = source_real(program)->folder;
	if (!layout_is_program_folder(folder->name) || !source_is_at_hand(folder) ||
	    layout_is_shared_prefix(finder->own, folder->folder))
		return;
	for (size_t i = 0; i < COUNT(names); i++)
		note_own_folder(finder, source_join(folder, names[i]), DEEPEST_LIBRARY, true);
}

/* Following their needs */

static const struct source_path *find_on_own_path(const struct source_path *real,
						  const struct elf_facts *elf, const char *name)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list folders = { 0 };
	pool_split(&pool, (elf->runpath ?: elf->rpath) ?: "", ":", &folders);
	vector_each (folder, &folders) {
		const char *rest = after_origin(*folder);
		if (!rest && **folder != '/')
			continue;
		const char *way = rest ? pool_format(&pool, ".%s", rest) : *folder;
		/* An absolute one of a file at hand means the root too. */
		if (!rest && source_is_at_hand(real))
			continue;
		const struct source_path *path = source_join(source_join(real->folder, way), name);
		if (source_is_file(path))
			return path;
	}
	return NULL;
}

static struct library_need *need_library(struct finder *finder, const char *name, bool is_optional)
{
	struct needs *needs = finder->needs;
	struct library_need *need = table_get(&finder->libraries, name);
	if (need)
		return need;
	need = pool_new(&needs->pool, struct library_need);
	*need = (struct library_need){ .name = pool_copy(&needs->pool, name),
				       .is_optional = is_optional };
	pool_adopt(&needs->pool, &need->versions);
	table_put(&finder->libraries, need->name, need);
	vector_push(&needs->libraries, need);
	return need;
}

static bool is_for_host(const struct finder *finder, const char *name)
{
	return string_list_has(&finder->request->host_libraries, name) ||
	       driver_name_is_certain(name);
}

static void visit(struct finder *finder, const struct source_path *path, bool is_optional);

static void follow_need(struct finder *finder, const struct source_path *real,
			const struct elf_facts *elf, const char *given, bool is_optional)
{
	const char *name = path_name(given);
	const struct source_path *own = find_on_own_path(real, elf, name);
	if (own)
		note_own_folder(finder, own->folder, 0, false);
	else
		own = table_get(&finder->own_libraries, name);
	const struct elf_facts *owns = resolver_elf(&finder->resolver, own);
	if (owns && elf_same_machine(owns, elf)) {
		visit(finder, own, is_optional);
		return;
	}
	if (is_for_host(finder, name))
		return;
	struct library_need *need = need_library(finder, name, is_optional);
	/* What only a plug-in asks for must not rule a release out. */
	if (is_optional && !need->is_optional)
		return;
	vector_each (version, &elf->version_needs)
		if (text_equal(version->library, given) && !version->weak)
			string_list_add_once(&need->versions,
					     pool_copy(&finder->needs->pool, version->version));
}

static void need_program(struct finder *finder, const char *given, bool is_optional);

static void visit(struct finder *finder, const struct source_path *path, bool is_optional)
{
	struct needs *needs = finder->needs;
	const struct source_path *real = source_real(path);
	if (!table_add(&finder->visited, real->key))
		return;
	const struct elf_facts *elf = resolver_elf(&finder->resolver, real);
	struct script script;
	if (!elf && !is_optional && script_read(real, &script)) {
		need_program(finder, script.shebang.interpreter, false);
		if (script.shebang.run_by_env)
			need_program(finder, script.shebang.run_by_env, false);
	}
	if (!elf || elf->defect || !elf_is_supported(elf))
		return;
	if (!needs->machine)
		needs->machine = machine_find(elf->machine);
	if (elf->machine != needs->machine->number)
		return;

	/* The distribution's other libraries are built for glibc. */
	if (elf_is_musl_program(elf)) {
		if (!source_is_file(source_at(finder->own, elf->interpreter)))
			string_list_add_once(&needs->dependencies, "musl");
		return;
	}
	vector_each (need, &elf->needs)
		follow_need(finder, real, elf, need->name, is_optional || need->tag != DT_NEEDED);
}

static void need_program(struct finder *finder, const char *given, bool is_optional)
{
	const struct source_path *path = strchr(given, '/') ?
						 source_given(finder->own, given) :
						 source_find_program(finder->own, given);
	if (source_is_file(path)) {
		note_prefix(finder, path);
		visit(finder, path, is_optional);
	} else {
		string_list_add_once(&finder->needs->programs,
				     pool_copy(&finder->needs->pool, given));
	}
}

/* The request */

static bool is_own_package(const struct finder *finder, const char *name)
{
	vector_each (package, source_unpacked_packages(finder->own))
		if ((*package)->control && control_answers_to((*package)->control, name))
			return true;
	return false;
}

static void add_relations(struct finder *finder, const char *control, const char *field,
			  string_list *list)
{
	struct pool *pool = &finder->needs->pool;
	cleanup_vector string_list groups = { 0 };
	control_list_groups(pool_keep(pool, control_field(control, field)), pool, &groups);
	vector_each (group, &groups) {
		cleanup_vector string_list names = { 0 };
		control_list_names(*group, pool, &names);
		bool is_met = false;
		vector_each (name, &names)
			is_met |= is_own_package(finder, *name);
		if (!is_met)
			string_list_add_once(list, *group);
	}
}

static void follow_packages(struct finder *finder, const struct unpacked_package *main)
{
	struct needs *needs = finder->needs;
	vector_each (package, source_unpacked_packages(finder->own)) {
		const char *control = (*package)->control ?: "";
		add_relations(finder, control, "Pre-Depends", &needs->dependencies);
		add_relations(finder, control, "Depends", &needs->dependencies);
		if (*package == main)
			add_relations(finder, control, "Recommends", &needs->recommended);
	}
}

/* Those in a bin folder, or else any; see bundler/forms/package.c. */
static void follow_packages_programs(struct finder *finder, const struct unpacked_package *package)
{
	const enum file_use uses[] = { USE_AS_PROGRAM, USE_AS_DATA };
	bool has_any = false;
	for (size_t i = 0; i < COUNT(uses) && !has_any; i++)
		vector_each (file, &package->files) {
			const struct source_path *real = source_real(source_at(finder->own, *file));
			if (layout_use(*file) != uses[i] || !source_is_file(real) ||
			    !(source_status(real)->mode & 0111) || strstr(real->name, ".so"))
				continue;
			has_any = true;
			visit(finder, real, false);
		}
}

static void follow_main_program(struct finder *finder, const struct unpacked_package *package)
{
	const char *given = finder->request->program;
	const struct source_path *path =
		strchr(given, '/') ? source_given(finder->own, given) : NULL;
	if (package) {
		follow_packages_programs(finder, package);
	} else if (source_is_folder(path)) {
		/* Which of its programs is the main one is decided later. */
		note_own_folder(finder, path, ANY_DEPTH, true);
		cleanup_vector source_path_list programs = { 0 };
		layout_list_commands(path, &programs);
		vector_each (program, &programs)
			if (source_is_file(*program) && !strstr((*program)->name, ".so"))
				visit(finder, *program, false);
	} else if (source_is_file(path) && is_jar_name(given)) {
		need_program(finder, "java", false);
	} else {
		need_program(finder, given, false);
		if (!source_is_file(path) && !source_find_program(finder->own, path_name(given)))
			finder->needs->main_program = path_name(given);
	}
}

static void follow_additions(struct finder *finder)
{
	vector_each (given, &finder->request->additions) {
		const struct source_path *path = source_given(finder->own, *given);
		if (!strchr(*given, '/') && strstr(*given, ".so")) {
			const struct source_path *own = table_get(&finder->own_libraries, *given);
			if (own && !source_is_at_hand(own))
				visit(finder, own, false);
			else if (!is_for_host(finder, *given))
				need_library(finder, *given, false);
		} else if (source_is_file(path)) {
			visit(finder, path, false);
		}
	}
}

int needs_find(const struct request *request, const struct source *own,
	       const struct unpacked_package *package, struct needs *needs, struct error *err)
{
	*needs = (struct needs){ 0 };
	cleanup(finder_free) struct finder finder = { .request = request,
						      .own = own,
						      .needs = needs };
	resolver_init(&finder.resolver, own);
	const char *program = request->program;
	if (program && !package && program[0] != '/' && strchr(program, '/') &&
	    !source_locate_program(own, program, err))
		return request_blame(request, program, err);

	note_own_files(&finder, package);
	if (program)
		follow_main_program(&finder, package);
	vector_each (entry, &request->entries)
		need_program(&finder, strchr(*entry, '=') + 1, false);
	follow_additions(&finder);
	/* The list can grow meanwhile. */
	for (size_t i = 0; i < finder.plug_ins.count; i++)
		visit(&finder, finder.plug_ins.items[i], true);

	follow_packages(&finder, package);
	vector_each (name, &request->packages) {
		if (!control_is_package_name(*name)) {
			error_set(err, cure("specify one package, such as fonts-dejavu-core"),
				  "'%s' is not the name of a package", *name);
			return request_blame(request, *name, err);
		}
		if (!is_own_package(&finder, *name))
			string_list_add_once(&needs->dependencies, *name);
	}
	return 0;
}

void needs_free(struct needs *needs)
{
	free(needs->libraries.items);
	free(needs->programs.items);
	free(needs->dependencies.items);
	free(needs->recommended.items);
	pool_free(&needs->pool);
}

bool needs_are_none(const struct needs *needs)
{
	return needs->libraries.count + needs->programs.count + needs->dependencies.count == 0;
}
