#include "bundler/resolve/search.h"

#include "bundler/elf/dynamic_section.h"
#include "bundler/resolve/toolkits.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/elf/ld_cache.h"
#include "common/system/driver_names.h"
#include "common/system/machines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { PLACES_NAMED = 40, LONG_LIST = 32 };

static bool is_musl(const struct process *process)
{
	return process->loader->libc == LIBC_MUSL;
}

/* If `text` starts with $NAME or ${NAME}, what follows. */
static const char *after_token(const char *text, const char *name)
{
	bool has_braces = text[1] == '{';
	const char *rest = text_after(text + (has_braces ? 2 : 1), name);
	if (!rest)
		return NULL;
	if (has_braces)
		return text_after(rest, "}");
	return isalnum((unsigned char)*rest) || *rest == '_' ? NULL : rest;
}

/* Appends the value of the token at `text`, and returns what follows; null if it is no token. */
static const char *expand_token(const struct process *process, const struct object *object,
				const char *text, byte_buffer *result)
{
	const struct machine *machine = machine_find(object->elf->machine);
	const char *const tokens[][2] = {
		{ "ORIGIN", object->path->folder->text },
		{ "LIB", process->loader->lib_token },
		{ "PLATFORM", machine ? machine->platform : "" },
	};
	size_t known = is_musl(process) ? 1 : COUNT(tokens);
	for (size_t i = 0; i < known; i++) {
		const char *rest = after_token(text, tokens[i][0]);
		if (rest) {
			byte_buffer_append(result, tokens[i][1], strlen(tokens[i][1]));
			return rest;
		}
	}
	return NULL;
}

/* Expands the loader's tokens; null if the loader would drop the path. */
static const struct source_path *expand(const struct process *process, const struct object *object,
					const char *text)
{
	cleanup_vector byte_buffer result = { 0 };
	for (const char *at = text; *at;) {
		const char *rest = *at == '$' ? expand_token(process, object, at, &result) : NULL;
		if (rest)
			at = rest;
		else if (*at == '$' && is_musl(process))
			return NULL;
		else
			byte_buffer_append(&result, at++, 1);
	}
	byte_buffer_append(&result, "", 1);
	const char *path = (const char *)result.items;
	if (after_origin(text))
		return source_join(object->path, path);
	return source_given(process->resolver->source, *path ? path : ".");
}

/* Lists of folders */

static void split_list(const struct process *process, const char *list,
		       const char *glibc_separators, struct pool *pool, string_list *parts)
{
	cleanup_vector string_list all = { 0 };
	if (list && *list)
		pool_split(pool, list, is_musl(process) ? ":\n" : glibc_separators, &all);
	/* To glibc an empty element is the working directory; musl skips it. */
	vector_each (part, &all)
		if (**part || !is_musl(process))
			vector_push(parts, *part);
}

static void add_folder(search_folder_list *folders, const struct source_path *path,
		       enum found_by found_by)
{
	if (path)
		vector_push(folders, (struct search_folder){ .path = path, .found_by = found_by });
}

void search_own_folders(const struct process *process, const struct object *object,
			search_folder_list *folders)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list parts = { 0 };
	split_list(process, object->elf->runpath ?: object->elf->rpath, ":", &pool, &parts);
	size_t count = folders->count;
	vector_each (part, &parts) {
		const struct source_path *folder = expand(process, object, *part);
		/* One token that musl does not know voids the whole list. */
		if (!folder && is_musl(process)) {
			folders->count = count;
			return;
		}
		add_folder(folders, folder,
			   after_origin(*part) ? FOUND_BY_ORIGIN : FOUND_BY_SYSTEM);
	}
}

static void list_first_folders(const struct process *process, search_folder_list *folders)
{
	vector_each (folder, &process->resolver->first_folders)
		add_folder(folders, *folder, FOUND_BY_USER);
}

static void list_library_path(const struct process *process, search_folder_list *folders)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list parts = { 0 };
	split_list(process, process->resolver->library_path, ":;", &pool, &parts);
	vector_each (part, &parts) {
		if (is_musl(process))
			add_folder(folders, source_given(process->resolver->source, *part),
				   FOUND_BY_USER);
		else
			add_folder(folders, expand(process, process->program, *part),
				   FOUND_BY_USER);
	}
}

static void list_configured_folders(const struct process *process, search_folder_list *folders)
{
	vector_each (folder, &process->resolver->configured_folders)
		add_folder(folders, *folder, FOUND_BY_SYSTEM);
}

/* PREFIX/lib/ld-musl-ARCH.so.1 reads PREFIX/etc/ld-musl-ARCH.path instead of its defaults. */
static char *read_musl_path_file(const struct process *process)
{
	const struct source_path *loader = process->interpreter->path;
	const struct source_path *prefix = loader->folder->folder ?: loader->folder;
	cleanup_free char *name =
		xformat("etc/%.*s.path", (int)strcspn(loader->name, "."), loader->name);
	return source_read_start(source_join(prefix, name), 1 << 16);
}

static void list_default_folders(const struct process *process, search_folder_list *folders)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list own = { 0 };
	cleanup_free char *path_file = is_musl(process) ? read_musl_path_file(process) : NULL;
	split_list(process, path_file, ":", &pool, &own);
	const string_list *texts = path_file ? &own : &process->loader->default_folders;
	vector_each (text, texts)
		add_folder(folders, source_at(process->resolver->source, *text), FOUND_BY_SYSTEM);
}

void search_common_folders(const struct process *process, search_folder_list *folders)
{
	list_first_folders(process, folders);
	list_library_path(process, folders);
	list_default_folders(process, folders);
}

const struct source_path *search_ld_cache(const struct process *process, const char *name)
{
	const struct mapping *file = &process->resolver->ld_cache;
	struct ld_cache cache =
		ld_cache_parse((struct cursor){ .at = file->data, .left = file->size });
	const char *path = ld_cache_find(cache, process->program->elf->machine, name);
	return path ? source_at(process->resolver->source, path) : NULL;
}

/* Trying candidates. Each function returns true if it ends the search, with a library or a problem.
 */

static void pass_over(struct search *search, const struct source_path *path, const char *why)
{
	if (!search->passed_over)
		search->passed_over =
			pool_format(&search->process->resolver->pool, "%s %s", path->text, why);
}

static bool try_path(struct search *search, const struct source_path *path, enum found_by found_by)
{
	const struct source_path *real = source_real(path);
	if (!real)
		return false;
	if (is_link_stub(real->text)) {
		pass_over(search, path, "is only a stub for linking");
		return false;
	}
	const struct elf_facts *elf = resolver_elf(search->process->resolver, real);
	if (!elf && errno == EACCES) {
		pass_over(search, path, "is not readable");
		return false;
	}
	bool is_foreign =
		elf && elf->machine && !elf_same_machine(elf, search->process->program->elf);
	if (is_foreign && !is_musl(search->process)) {
		cleanup_free char *why = xformat("is for %s", elf_machine_text(elf));
		pass_over(search, path, why);
		search->met_other_machine = true;
		return false;
	}
	search->path = path;
	search->found_by = found_by;
	return true;
}

static void note_sought(struct search *search, const char *place)
{
	if (search->sought.count < PLACES_NAMED)
		string_list_add_once(&search->sought, place);
}

/* A list of folders to search. A long one has an index of what is in them, so that a thousand
 * libraries in a thousand folders do not take a million tries. */
struct search_list {
	search_folder_list folders;
	struct table folders_by_name; /* each a search_folder_list */
};

static void index_folders(struct resolver *resolver, struct search_list *list)
{
	vector_push(&resolver->tables, &list->folders_by_name);
	vector_each (folder, &list->folders) {
		cleanup_vector source_path_list children = { 0 };
		source_list(folder->path, &children);
		vector_each (child, &children) {
			search_folder_list *holders =
				table_get(&list->folders_by_name, (*child)->name);
			if (!holders) {
				holders = pool_new(&resolver->pool, search_folder_list);
				pool_adopt(&resolver->pool, holders);
				table_put(&list->folders_by_name, (*child)->name, holders);
			}
			vector_push(holders, *folder);
		}
	}
}

/* Null if the list is not known yet; `key` names it. */
static const struct search_list *known_list(const struct search *search, const char *key)
{
	return table_get(&search->process->resolver->search_lists, key);
}

/* Takes over the folders. */
static const struct search_list *remember_list(const struct search *search, const char *key,
					       search_folder_list folders)
{
	struct resolver *resolver = search->process->resolver;
	struct search_list *list = pool_new(&resolver->pool, struct search_list);
	list->folders = folders;
	pool_adopt(&resolver->pool, &list->folders);
	if (folders.count > LONG_LIST)
		index_folders(resolver, list);
	table_put(&resolver->search_lists, pool_copy(&resolver->pool, key), list);
	return list;
}

static bool try_folders(struct search *search, const struct search_list *list)
{
	const search_folder_list *folders = &list->folders;
	for (size_t i = 0; i < folders->count && search->sought.count < PLACES_NAMED; i++)
		note_sought(search, folders->items[i].path->text);
	if (folders->count > LONG_LIST)
		folders = table_get(&list->folders_by_name, search->name);
	for (size_t i = 0; folders && i < folders->count; i++) {
		const struct search_folder *folder = &folders->items[i];
		if (try_path(search, source_join(folder->path, search->name), folder->found_by))
			return true;
	}
	return false;
}

static bool try_listed(struct search *search,
		       void (*make_list)(const struct process *, search_folder_list *))
{
	cleanup_free char *key = xformat("%p %p", (const void *)search->process, (void *)make_list);
	const struct search_list *list = known_list(search, key);
	if (!list) {
		search_folder_list folders = { 0 };
		make_list(search->process, &folders);
		list = remember_list(search, key, folders);
	}
	return try_folders(search, list);
}

static bool try_own_folders(struct search *search, const struct object *object)
{
	cleanup_free char *key = xformat("%p", (const void *)object);
	const struct search_list *list = known_list(search, key);
	if (!list) {
		search_folder_list folders = { 0 };
		search_own_folders(search->process, object, &folders);
		list = remember_list(search, key, folders);
	}
	return try_folders(search, list);
}

static bool try_ld_cache(struct search *search)
{
	const struct process *process = search->process;
	if (!process->resolver->ld_cache.data)
		return false;
	note_sought(search, LD_CACHE_PATH);
	const struct source_path *path = search_ld_cache(process, search->name);
	vector_each (folder, &process->loader->default_folders)
		if (path && search->requester->elf->no_default_folders &&
		    path_under(path->text, *folder))
			return false;
	return try_path(search, path, FOUND_BY_SYSTEM);
}

static bool search_as_glibc(struct search *search)
{
	const struct object *requester = search->requester;
	bool has_runpath = requester->elf->runpath != NULL;
	for (const struct object *at = requester; at && !has_runpath; at = at->requester)
		if (at->elf->rpath && try_own_folders(search, at))
			return true;
	return try_listed(search, list_library_path) ||
	       (has_runpath && try_own_folders(search, requester)) || try_ld_cache(search) ||
	       try_listed(search, list_configured_folders) ||
	       (!requester->elf->no_default_folders && try_listed(search, list_default_folders));
}

static bool search_as_musl(struct search *search)
{
	if (try_listed(search, list_library_path))
		return true;
	for (const struct object *at = search->requester; at; at = at->requester)
		if (try_own_folders(search, at))
			return true;
	return try_listed(search, list_default_folders);
}

static bool search_by_path(struct search *search)
{
	const struct process *process = search->process;
	const char *name = search->name;
	const struct source_path *path = is_musl(process) ?
						 source_given(process->resolver->source, name) :
						 expand(process, search->requester, name);
	if (after_origin(name))
		return try_path(search, path, FOUND_BY_ORIGIN);
	/* It may be a path of the build machine. In the bundle it is needed by name anyway. */
	search->name = path_name(name);
	return try_path(search, path, FOUND_BY_SYSTEM) || try_listed(search, list_first_folders);
}

/* An install script would have linked one of a root's alternatives, such as blas/libblas.so.3. */
static bool try_alternatives(struct search *search)
{
	const struct source *source = search->process->resolver->source;
	if (source_is_host(source) || strpbrk(search->name, "*?[\\"))
		return false;
	cleanup_free char *pattern = xformat("*/%s", search->name);
	cleanup_vector source_path_list paths = { 0 };
	vector_each (folder, &search->process->loader->default_folders)
		source_glob(source_at(source, *folder), pattern, &paths);
	vector_each (path, &paths)
		if (try_path(search, *path, FOUND_BY_SYSTEM))
			return true;
	return false;
}

static bool search_by_name(struct search *search)
{
	if (try_listed(search, list_first_folders))
		return true;
	bool is_found = is_musl(search->process) ? search_as_musl(search) : search_as_glibc(search);
	return is_found || try_alternatives(search);
}

/* A program with its own build of a library, or its wrapper script, sees to it that this build is
 * loaded. Firefox, for one, opens each by its path before anything needs it. */
static void prefer_own_build(struct search *search, const source_path_list *spares)
{
	if (!search->path || search->found_by != FOUND_BY_SYSTEM ||
	    path_matches_any(search->name, glibc_parts))
		return;
	const struct source_path *beside = search->requester->real->folder;
	vector_each (spare, spares)
		if ((*spare)->folder == beside && source_real(search->path)->folder != beside &&
		    try_path(search, *spare, FOUND_BY_USER))
			return;
	vector_each (folder, &search->process->resolver->own_folders) {
		if (!source_under(search->requester->real, *folder) ||
		    source_under(source_real(search->path), *folder))
			continue;
		vector_each (spare, spares)
			if (source_under(source_real(*spare), *folder) &&
			    try_path(search, *spare, FOUND_BY_USER))
				return;
	}
}

static bool is_in_own_folder(const struct resolver *resolver, const struct source_path *path)
{
	vector_each (folder, &resolver->own_folders)
		if (source_under(source_real(path), *folder))
			return true;
	return false;
}

/* Python packages open their toolkit's libraries by path before anything needs them. So those win
 * for every requester, also against LD_LIBRARY_PATH. */
static void prefer_own_toolkit(struct search *search, const source_path_list *spares)
{
	const struct resolver *resolver = search->process->resolver;
	if (!search->path || search->found_by == FOUND_BY_ORIGIN ||
	    !toolkits_rival_of(resolver, search->path))
		return;
	for (size_t i = 0; spares && i < spares->count; i++)
		if (is_in_own_folder(resolver, spares->items[i]) &&
		    try_path(search, spares->items[i], FOUND_BY_USER))
			return;
	if (search->at_start)
		return;
	search->in_hosts_toolkit = search->path;
	search->path = NULL;
}

void search_run(struct search *search)
{
	const struct resolver *resolver = search->process->resolver;
	if (strchr(search->name, '/'))
		search_by_path(search);
	else
		search_by_name(search);

	const source_path_list *spares = resolver_spares(resolver, search->name);
	if (spares)
		prefer_own_build(search, spares);
	prefer_own_toolkit(search, spares);

	/* What a real run loaded wins, since a wrapper may have chosen it. */
	const struct source_path *traced = resolver_traced(resolver, search->name);
	if (traced && source_real(traced) != source_real(search->path))
		try_path(search, traced, FOUND_BY_USER);

	for (size_t i = 0; spares && i < spares->count && !search->path; i++)
		try_path(search, spares->items[i], FOUND_BY_USER);
}

void search_free(struct search *search)
{
	free(search->sought.items);
}
