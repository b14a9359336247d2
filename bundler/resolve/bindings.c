/* An example. The program lists libui and then libcore. libui calls core_init from its
 * constructor, but does not list libcore:
 *
 *     index  file      lists           defines     imports
 *     0      app       libui, libcore
 *     1      libui                                 core_init
 *     2      libcore                   core_init
 *
 * The symbol binds, since the loader searches all files. But it orders constructors only by what
 * each file lists, so libui's may run before libcore's.
 *
 * The analysis first notes which files each file reaches through its needs: here 0 reaches all,
 * and 1 and 2 only themselves. Then it looks at each import. No file that 1 reaches defines
 * core_init, so its first definer, 2, is an unlisted provider. The order matters because 1 has a
 * constructor. Listing 2 in 1 rebinds nothing, because 2 is loaded before 1's needs are read. */
#include "bundler/resolve/bindings.h"

#include "bundler/elf/symbols.h"
#include "common/base/text.h"

#include <search.h>
#include <stdlib.h>

/* The indexes of the files that define one name, in load order. */
typedef VECTOR(size_t) definer_list;

struct import {
	size_t user;
	const char *name;
	const definer_list *definers;
};

struct analysis {
	const struct process *process;
	size_t count; /* of the files at start */
	size_t current; /* the file whose symbols are being read */
	bool *reach_matrix;
	VECTOR(struct import) imports;
	struct hsearch_data definers_by_name;
	struct pool pool;
};

bool is_part_of_libc(const struct object *object)
{
	const char *soname = object->elf->soname;
	/* These two define versions of glibc's for what they have taken over from it. */
	if (soname && (text_after(soname, "libgcc_s.") || text_after(soname, "libcrypt.")))
		return false;
	vector_each (version, &object->elf->versions)
		if (text_after(*version, "GLIBC_2."))
			return true;
	return soname && (text_equal(soname, "libc.so") || text_after(soname, "libc.musl"));
}

static const struct object *object_at(const struct analysis *analysis, size_t index)
{
	return analysis->process->objects.items[index];
}

/* Whether `to` is `from` or among its needs, directly or not. */
static bool reaches(const struct analysis *analysis, size_t from, size_t to)
{
	return analysis->reach_matrix[from * analysis->count + to];
}

static void mark_reached(struct analysis *analysis, size_t from, const struct object *object)
{
	if (!object || reaches(analysis, from, object->index))
		return;
	analysis->reach_matrix[from * analysis->count + object->index] = true;
	vector_each (need, &object->needs)
		mark_reached(analysis, from, *need);
}

static void note_import(void *context, const struct elf_symbol *symbol)
{
	struct analysis *analysis = context;
	if (!symbol->is_defined && !symbol->is_weak)
		vector_push(&analysis->imports,
			    (struct import){ .user = analysis->current,
					     .name = pool_copy(&analysis->pool, symbol->name) });
}

static void note_definition(void *context, const struct elf_symbol *symbol)
{
	struct analysis *analysis = context;
	ENTRY *entry;
	if (symbol->is_defined && hsearch_r((ENTRY){ .key = (char *)symbol->name }, FIND, &entry,
					    &analysis->definers_by_name))
		vector_push((definer_list *)entry->data, analysis->current);
}

static void read_symbols(struct analysis *analysis, symbol_visitor *visit)
{
	for (analysis->current = 0; analysis->current < analysis->count; analysis->current++) {
		cleanup(elf_image_close) struct elf_image image;
		if (open_elf_image(object_at(analysis, analysis->current)->real, &image) == 0)
			elf_each_symbol(&image, visit, analysis);
	}
}

static void index_imports(struct analysis *analysis)
{
	if (!hcreate_r(4 * analysis->imports.count + 16, &analysis->definers_by_name))
		must_exist(NULL);
	vector_each (import, &analysis->imports) {
		ENTRY *entry;
		hsearch_r((ENTRY){ .key = (char *)import->name }, ENTER, &entry,
			  &analysis->definers_by_name);
		if (!entry->data) {
			entry->data = pool_new(&analysis->pool, definer_list);
			pool_adopt(&analysis->pool, entry->data);
		}
		import->definers = entry->data;
	}
}

/* A symbol binds to its first definer. Listing the provider moves it and its needs forward, where
 * they could overtake the first definer of some other symbol. */
static bool would_rebind(const struct analysis *analysis, size_t user, size_t provider)
{
	/* Loading is breadth first: all up to here is in place before the user's new need is read.
	 */
	size_t last_loaded = 0;
	for (size_t i = 1; i < analysis->count; i++)
		if (object_at(analysis, i)->requester->index <= user)
			last_loaded = i;
	if (provider <= last_loaded)
		return false;

	vector_each (import, &analysis->imports) {
		const definer_list *definers = import->definers;
		for (size_t i = 1; i < definers->count && definers->items[0] > last_loaded; i++)
			if (definers->items[i] != definers->items[0] &&
			    reaches(analysis, provider, definers->items[i]))
				return true;
	}
	return false;
}

/* Before main, only a constructor can reach the provider: the user's own, or that of a library
 * which calls the user while the provider's side is not ready. */
static bool order_matters(const struct analysis *analysis, size_t user, size_t provider)
{
	bool may_call_early = false, may_be_unready = false;
	for (size_t i = 1; i < analysis->count; i++) {
		const struct object *object = object_at(analysis, i);
		if (!object->elf->has_constructors || is_part_of_libc(object))
			continue;
		if (i == user)
			return true;
		vector_each (need, &object->needs)
			may_call_early |= *need == object_at(analysis, user);
		may_be_unready |= reaches(analysis, provider, i) && !reaches(analysis, user, i);
	}
	return may_call_early && may_be_unready;
}

static void judge_import(struct analysis *analysis, const struct import *import,
			 unlisted_symbol_list *unlisted)
{
	vector_each (definer, import->definers)
		if (reaches(analysis, import->user, *definer))
			return;

	struct unlisted_symbol symbol = { .user = object_at(analysis, import->user) };
	if (import->definers->count) {
		size_t provider = import->definers->items[0];
		symbol.provider = object_at(analysis, provider);
		if (provider == 0 || is_part_of_libc(symbol.provider) ||
		    reaches(analysis, provider, import->user))
			return;
		symbol.order_matters = order_matters(analysis, import->user, provider);
		symbol.would_rebind = would_rebind(analysis, import->user, provider);
		/* From here on it counts as listed, so that no later finding closes a circle. */
		for (size_t from = 0; from < analysis->count; from++)
			if (reaches(analysis, from, import->user))
				mark_reached(analysis, from, symbol.provider);
	}
	symbol.name = pool_copy(&analysis->process->resolver->pool, import->name);
	vector_push(unlisted, symbol);
}

void bindings_find_unlisted(const struct process *process, unlisted_symbol_list *unlisted)
{
	struct analysis analysis = { .process = process, .count = process->start_count };
	analysis.reach_matrix = pool_keep(&analysis.pool, xcalloc(analysis.count, analysis.count));
	for (size_t i = 0; i < analysis.count; i++)
		mark_reached(&analysis, i, object_at(&analysis, i));

	read_symbols(&analysis, note_import);
	index_imports(&analysis);
	read_symbols(&analysis, note_definition);
	vector_each (import, &analysis.imports)
		judge_import(&analysis, import, unlisted);

	hdestroy_r(&analysis.definers_by_name);
	free(analysis.imports.items);
	pool_free(&analysis.pool);
}
