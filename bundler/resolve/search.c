#include "bundler/resolve/search.h"

#include "bundler/elf/dynamic_section.h"
#include "bundler/source/glob.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/elf/ld_cache.h"
#include "common/format/launch.h"
#include "common/system/driver_names.h"
#include "common/system/machines.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

static bool is_musl(const struct process *process)
{
	return process->loader->libc == LIBC_MUSL;
}

/* If `text` starts with $NAME or ${NAME}, what follows. */
static const char *after_token(const char *text, const char *name)
{
	const char *rest = text_after(text + 1 + (text[1] == '{'), name);
	if (!rest || text[1] != '{')
		return rest && !isalnum((unsigned char)*rest) && *rest != '_' ? rest : NULL;
	return text_after(rest, "}");
}

/* Expands the loader's tokens and makes the path absolute; null if the loader would drop it. */
static const char *expand(const struct process *process, const struct object *object,
			  const char *text)
{
	cleanup_free char *origin = path_folder(object->path);
	/* The baseline stands in for $PLATFORM, which depends on the processor. */
	const char *const tokens[][2] = {
		{ "ORIGIN", origin },
		{ "LIB", process->loader->lib_token },
		{ "PLATFORM", object->elf->machine == EM_386	 ? "i686" :
			      machine_name(object->elf->machine) ?:
								   "" },
	};
	size_t known = is_musl(process) ? 1 : COUNT(tokens);
	cleanup_vector byte_buffer result = { 0 };
	while (*text) {
		const char *rest = NULL;
		for (size_t i = 0; *text == '$' && i < known && !rest; i++)
			if ((rest = after_token(text, tokens[i][0])))
				byte_buffer_append(&result, tokens[i][1], strlen(tokens[i][1]));
		if (!rest && *text == '$' && is_musl(process))
			return NULL;
		if (!rest)
			byte_buffer_append(&result, text, 1);
		text = rest ?: text + 1;
	}
	byte_buffer_append(&result, "", 1);
	const char *path = (const char *)result.items;
	if (path[0] == '/')
		return pool_copy(&process->resolver->pool, path);
	return source_user_path(process->resolver->source, *path ? path : ".");
}

static void pass_over(struct search *search, const char *path, const char *why)
{
	if (!search->passed_over)
		search->passed_over =
			pool_format(&search->process->resolver->pool, "%s %s", path, why);
}

/* Returns true if the search ends here, for better or worse. */
static bool try_path(struct search *search, const char *path, enum found_by found_by)
{
	struct resolver *resolver = search->process->resolver;
	const char *real = path ? source_real_path(resolver->source, path) : NULL;
	if (!real)
		return false;
	if (is_link_stub(real)) {
		pass_over(search, path, "is only a stub for linking");
		return false;
	}
	const struct elf_facts *elf = resolver_elf(resolver, real);
	if (!elf && errno == EACCES) {
		pass_over(search, path, "is not readable");
		return false;
	}
	if (elf && elf->machine && !elf_same_machine(elf, search->process->program->elf) &&
	    !is_musl(search->process)) {
		search->met_other_machine = true;
		pass_over(search, path,
			  pool_format(&resolver->pool, "is for %s", elf_machine_text(elf)));
		return false;
	}
	search->path = path;
	search->real = real;
	search->elf = elf;
	search->found_by = found_by;
	return true;
}

static bool try_folder(struct search *search, const char *folder, enum found_by found_by)
{
	if (!folder || !string_list_add_once(&search->sought, folder))
		return false;
	return try_path(
		search,
		pool_keep(&search->process->resolver->pool, path_join(folder, search->name)),
		found_by);
}

static bool try_folders(struct search *search, const string_list *folders, enum found_by found_by)
{
	vector_each (folder, folders)
		if (try_folder(search, *folder, found_by))
			return true;
	return false;
}

static void split_list(const struct process *process, const char *list, const char *separators,
		       string_list *parts)
{
	cleanup_vector string_list all = { 0 };
	if (list && *list)
		pool_split(&process->resolver->pool, list, is_musl(process) ? ":\n" : separators,
			   &all);
	/* To glibc an empty element is the working directory; musl skips it. */
	vector_each (part, &all)
		if (**part || !is_musl(process))
			vector_push(parts, *part);
}

static bool try_own_list(struct search *search, const struct object *object, const char *list)
{
	const struct process *process = search->process;
	cleanup_vector string_list parts = { 0 };
	/* One token that musl does not know voids the whole list. */
	if (list && (!is_musl(process) || expand(process, object, list)))
		split_list(process, list, ":", &parts);
	vector_each (part, &parts)
		if (try_folder(search, expand(process, object, *part),
			       after_origin(*part) ? FOUND_BY_ORIGIN : FOUND_BY_SYSTEM))
			return true;
	return false;
}

void search_own_folders(const struct process *process, const struct object *object,
			string_list *folders)
{
	cleanup_vector string_list parts = { 0 };
	split_list(process, object->elf->runpath ?: object->elf->rpath, ":", &parts);
	vector_each (part, &parts) {
		const char *folder = expand(process, object, *part);
		if (folder)
			vector_push(folders, folder);
	}
}

static void list_library_path(const struct process *process, string_list *folders)
{
	cleanup_vector string_list parts = { 0 };
	split_list(process, process->resolver->library_path, ":;", &parts);
	vector_each (part, &parts) {
		const char *folder = is_musl(process) ?
					     source_user_path(process->resolver->source, *part) :
					     expand(process, process->program, *part);
		if (folder)
			vector_push(folders, folder);
	}
}

/* PREFIX/lib/ld-musl-ARCH.so.1 reads PREFIX/etc/ld-musl-ARCH.path instead of its defaults. */
static char *read_musl_path_file(const struct process *process)
{
	struct source *source = process->resolver->source;
	const char *loader = process->interpreter->path, *name = path_name(loader);
	cleanup_free char *lib = path_folder(loader);
	cleanup_free char *prefix = path_folder(lib);
	cleanup_free char *path =
		xformat("%s/etc/%.*s.path", prefix, (int)strcspn(name, "."), name);
	const char *real = source_real_path(source, path);
	cleanup_free char *host_path = real ? source_host_path(source, real) : NULL;
	return host_path ? read_text_at(AT_FDCWD, host_path, 1 << 16) : NULL;
}

static void list_default_folders(const struct process *process, string_list *folders)
{
	cleanup_free char *own = is_musl(process) ? read_musl_path_file(process) : NULL;
	if (own)
		split_list(process, own, ":", folders);
	else
		vector_each (folder, &process->loader->default_folders)
			vector_push(folders, *folder);
}

void search_common_folders(const struct process *process, string_list *folders)
{
	vector_each (folder, &process->resolver->first_folders)
		vector_push(folders, *folder);
	list_library_path(process, folders);
	list_default_folders(process, folders);
}

static bool try_listed(struct search *search, void (*list)(const struct process *, string_list *),
		       enum found_by found_by)
{
	cleanup_vector string_list folders = { 0 };
	list(search->process, &folders);
	return try_folders(search, &folders, found_by);
}

static bool try_ld_cache(struct search *search)
{
	const struct process *process = search->process;
	const struct mapping *file = &process->resolver->ld_cache;
	if (!file->data)
		return false;
	vector_push(&search->sought, LD_CACHE_PATH);
	struct ld_cache cache =
		ld_cache_parse((struct cursor){ .at = file->data, .left = file->size });
	const char *path = ld_cache_find(cache, process->program->elf->machine, search->name);
	vector_each (folder, &process->loader->default_folders)
		if (path && search->requester->elf->no_default_folders && path_under(path, *folder))
			return false;
	return try_path(search, path, FOUND_BY_SYSTEM);
}

static bool search_as_glibc(struct search *search)
{
	const struct object *requester = search->requester;
	for (const struct object *at = requester->elf->runpath ? NULL : requester; at;
	     at = at->requester)
		if (try_own_list(search, at, at->elf->rpath))
			return true;
	return try_listed(search, list_library_path, FOUND_BY_USER) ||
	       try_own_list(search, requester, requester->elf->runpath) || try_ld_cache(search) ||
	       try_folders(search, &search->process->resolver->configured_folders,
			   FOUND_BY_SYSTEM) ||
	       (!requester->elf->no_default_folders &&
		try_listed(search, list_default_folders, FOUND_BY_SYSTEM));
}

static bool search_as_musl(struct search *search)
{
	if (try_listed(search, list_library_path, FOUND_BY_USER))
		return true;
	for (const struct object *at = search->requester; at; at = at->requester)
		if (try_own_list(search, at, at->elf->runpath ?: at->elf->rpath))
			return true;
	return try_listed(search, list_default_folders, FOUND_BY_SYSTEM);
}

static bool try_as_path(struct search *search)
{
	const struct process *process = search->process;
	const char *name = search->name;
	const char *path = is_musl(process) ? source_user_path(process->resolver->source, name) :
					      expand(process, search->requester, name);
	/* A file that the planner names is that file, whatever its name holds. */
	if (name[0] == '/' && source_real_path(process->resolver->source, name))
		path = name;
	vector_push(&search->sought, path ?: name);
	if (try_path(search, path, after_origin(name) ? FOUND_BY_ORIGIN : FOUND_BY_SYSTEM))
		return true;
	/* A path from the build machine: the repair turns it into a name anyway. */
	search->name = path_name(name);
	return !after_origin(name) &&
	       try_folders(search, &process->resolver->first_folders, FOUND_BY_USER);
}

/* An install script would have linked one of a root's alternatives, such as blas/libblas.so.3. */
static bool try_alternatives(struct search *search)
{
	struct resolver *resolver = search->process->resolver;
	cleanup_vector string_list paths = { 0 };
	vector_each (folder, &search->process->loader->default_folders)
		if (resolver->source->root && !strpbrk(search->name, "*?[\\"))
			source_glob(resolver->source,
				    pool_format(&resolver->pool, "%s/*/%s", *folder, search->name),
				    &paths);
	vector_each (path, &paths)
		if (try_path(search, *path, FOUND_BY_SYSTEM))
			return true;
	return false;
}

static bool search_by_name(struct search *search)
{
	return try_folders(search, &search->process->resolver->first_folders, FOUND_BY_USER) ||
	       (is_musl(search->process) ? search_as_musl(search) : search_as_glibc(search)) ||
	       try_alternatives(search);
}

void search_run(struct search *search)
{
	struct resolver *resolver = search->process->resolver;
	bool is_found = strchr(search->name, '/') ? try_as_path(search) : search_by_name(search);
	const char *traced = resolver_traced(resolver, search->name);
	const char *real = traced ? source_real_path(resolver->source, traced) : NULL;
	if (real && !(is_found && text_equal(real, search->real)))
		is_found |= try_path(search, traced, FOUND_BY_USER);
	if (is_found)
		return;
	const string_list *spares = resolver_spares(resolver, search->name);
	for (size_t i = 0; spares && i < spares->count && !search->path; i++)
		try_path(search, spares->items[i], FOUND_BY_USER);
}
