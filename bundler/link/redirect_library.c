#include "bundler/link/redirect_library.h"

#include "bundler/embedded/embedded.h"
#include "bundler/resolve/uses.h"
#include "common/base/text.h"
#include "common/elf/symbol_table.h"
#include "runtime/redirect/table.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* The groups of runtime/redirect/wrapper.h, each with the jobs that call for it. */
static const struct group {
	const char *section;
	unsigned jobs;
} groups[] = {
	{ .section = "wrappers.opens", .jobs = JOB_GUARD_TREE },
	{ .section = "wrappers.writes", .jobs = JOB_GUARD_TREE },
	{ .section = "wrappers.attributes", .jobs = JOB_GUARD_TREE },
	{ .section = "wrappers.reads", .jobs = JOB_PATHS },
	{ .section = "wrappers.starts", .jobs = JOB_PATHS },
	{ .section = "wrappers.loads", .jobs = JOB_PATHS },
	{ .section = "wrappers.shell", .jobs = JOB_SHELL },
	{ .section = "wrappers.charsets", .jobs = JOB_CHARSETS },
	{ .section = "wrappers.locales", .jobs = JOB_LOCALES | JOB_CHARSETS | JOB_CATALOGUES },
	{ .section = "wrappers.catalogues", .jobs = JOB_PATHS | JOB_CATALOGUES },
	{ .section = "wrappers.time-zones", .jobs = JOB_TIME_ZONES },
	{ .section = "wrappers.names", .jobs = JOB_NAME_SERVICES },
};

/* The bundle's code for one machine. */
struct code {
	struct table imports;
	VECTOR(struct elf_image) libcs; /* each file of each libc */
};

static void code_free(struct code *code)
{
	table_free(&code->imports);
	vector_each (image, &code->libcs)
		elf_image_close(image);
	free(code->libcs.items);
}

/* musl is its loader. Before 2.34, glibc had dlopen in a file of its own. */
static bool is_wrapped_libc(const struct loaded_object *loaded)
{
	const char *soname = loaded->object->elf->soname;
	if (loaded->object == loaded->process->interpreter)
		return true;
	return soname && (text_equal(soname, "libc.so.6") || text_equal(soname, "libdl.so.2"));
}

static void read_code(const struct gathering *gathering, uint32_t machine, struct code *code)
{
	cleanup(table_free) struct table seen = { 0 };
	vector_each (loaded, &gathering->facts.objects) {
		const struct object *object = loaded->object;
		if (object->elf->machine != machine || !table_add(&seen, object->real->key))
			continue;
		vector_each (name, &resolver_uses(gathering->resolver, object->real)->imports)
			table_add(&code->imports, *name);
		if (is_wrapped_libc(loaded)) {
			vector_push(&code->libcs, (struct elf_image){ .fd = -1 });
			open_elf_image(object->real, vector_last(&code->libcs));
		}
	}
}

/* Otherwise a program that looks for the function would find a wrapper with nothing behind it. */
static bool libc_defines(const struct code *code, const char *name)
{
	vector_each (image, &code->libcs) {
		struct symbol_table symbols = symbol_table_find(&image->file);
		if (symbol_table_defines(&symbols, name))
			return true;
	}
	return false;
}

static bool may_call_anything(const struct gathering *gathering, const struct code *code)
{
	return gathering_takes_from_host(gathering) || table_get(&code->imports, "dlopen") ||
	       table_get(&code->imports, "dlmopen") || table_get(&code->imports, "dlsym");
}

struct wrapper {
	const char *name;
	size_t group;
	uint64_t offset; /* of its symbol in the file */
};
typedef VECTOR(struct wrapper) wrapper_list;

static void list_wrappers(const struct elf_file *library, wrapper_list *wrappers)
{
	struct symbol_table symbols = symbol_table_find(library);
	size_t section_field = offsetof(Elf64_Sym, st_shndx);
	if (library->word_size == 4)
		section_field = offsetof(Elf32_Sym, st_shndx);
	for (size_t group = 0; group < COUNT(groups); group++) {
		Elf64_Shdr section = { 0 };
		elf_find_section(library, groups[group].section, &section);
		for (uint64_t i = 1, count = symbol_table_count(&symbols); i < count; i++) {
			struct cursor entry = cursor_at(symbols.symbols,
							i * ELF_SIZE_OF(library->word_size, Sym));
			struct cursor field = cursor_at(entry, section_field);
			uint64_t number = cursor_number(&field, 2);
			struct elf_symbol symbol;
			if (number < library->section_count &&
			    elf_section_at(library, number).sh_name == section.sh_name &&
			    symbol_table_get(&symbols, i, &symbol))
				vector_push(wrappers, (struct wrapper){ .name = symbol.name,
									.group = group,
									.offset = elf_offset_of(
										library, entry) });
		}
	}
}

/* Empties the symbols of the wrappers that are not needed, so that no loader finds them. Returns
 * whether any is left. A group stays whole, as a caller's preload may turn one of its functions
 * into another. */
static bool hide_unneeded(const struct gathering *gathering, uint32_t machine, unsigned jobs,
			  uint8_t *copy)
{
	struct embedded image = embedded_runtime(machine)->redirect;
	struct elf_file library =
		elf_file_parse((struct cursor){ .at = image.data, .left = image.size });
	cleanup_vector wrapper_list wrappers = { 0 };
	list_wrappers(&library, &wrappers);
	cleanup(code_free) struct code code = { 0 };
	read_code(gathering, machine, &code);

	bool is_called[COUNT(groups)] = { false };
	vector_each (wrapper, &wrappers)
		if (may_call_anything(gathering, &code) || table_get(&code.imports, wrapper->name))
			is_called[wrapper->group] = true;
	/* Its constructor keeps the host's modules out, also for lookups that have no wrapper. */
	bool is_needed = jobs & JOB_NAME_SERVICES;
	vector_each (wrapper, &wrappers) {
		if ((groups[wrapper->group].jobs & jobs) && is_called[wrapper->group] &&
		    libc_defines(&code, wrapper->name))
			is_needed = true;
		else
			memset(copy + wrapper->offset, 0, ELF_SIZE_OF(library.word_size, Sym));
	}
	return is_needed;
}

static char *library_path(uint32_t machine)
{
	return xformat("/" TREE_PRIVATE "/redirect-%s.so", machine_name(machine));
}

const struct tree_node *redirect_library_find(const struct tree *tree, uint32_t machine)
{
	cleanup_free char *path = library_path(machine);
	return tree_at(tree, path);
}

static int add_library(struct tree *tree, uint32_t machine, unsigned jobs, struct error *err)
{
	struct embedded image = embedded_runtime(machine)->redirect;
	uint8_t *copy = pool_keep(&tree->pool, memcpy(xmalloc(image.size), image.data, image.size));
	/* With paths, its constructor has to give the loader's variables back. */
	if (!hide_unneeded(tree->gathering, machine, jobs, copy) && !(jobs & JOB_PATHS))
		return 0;
	cleanup_free char *path = library_path(machine);
	return tree_add_file(tree, path, copy, image.size, &runtime_reason, err) ? 0 : -1;
}

int redirect_libraries_add(struct tree *tree, unsigned jobs, struct error *err)
{
	cleanup(table_free) struct table machines = { 0 };
	vector_each (process, &tree->gathering->facts.processes) {
		uint32_t machine = (*process)->program->elf->machine;
		if ((*process)->interpreter && table_add(&machines, machine_name(machine)) &&
		    add_library(tree, machine, jobs, err) < 0)
			return -1;
	}
	return 0;
}

/* gcc's ASan refuses to start unless it is the first library, and its kin wrap as much. */
static const struct tree_node *find_sanitizer(const struct tree *tree,
					      const struct process *process)
{
	const object_list *needs = &process->program->needs;
	const struct object *first = needs->count ? needs->items[0] : NULL;
	if (!first || !first->elf->soname)
		return NULL;
	if (fnmatch("lib*san.so*", first->elf->soname, 0) != 0 &&
	    fnmatch("libclang_rt.*san*.so", first->elf->soname, 0) != 0)
		return NULL;
	return tree_of(tree, first->real);
}

static bool wraps_chmod(const struct tree_node *library)
{
	struct elf_file file =
		elf_file_parse((struct cursor){ .at = library->data, .left = library->size });
	struct symbol_table symbols = symbol_table_find(&file);
	return symbol_table_defines(&symbols, "chmod");
}

struct preload redirect_library_preload(struct tree *tree, const struct process *process)
{
	const struct tree_node *library =
		redirect_library_find(tree, process->program->elf->machine);
	if (!library)
		return (struct preload){ .path = "" };
	/* File modes keep any other user from writing into the tree, but not from changing them. */
	struct preload preload = {
		.path = library->path,
		.is_only_for_root = !tree_at(tree, "/" REDIRECT_TABLE) && !wraps_chmod(library),
	};
	const struct tree_node *sanitizer = find_sanitizer(tree, process);
	if (sanitizer)
		preload.path = pool_format(&tree->pool, "%s:%s", sanitizer->path, library->path);
	return preload;
}
