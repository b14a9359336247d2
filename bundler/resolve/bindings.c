#include "bundler/resolve/bindings.h"

#include "bundler/elf/symbols.h"
#include "common/base/text.h"

#include <search.h>
#include <stdlib.h>
#include <sys/param.h>

/* A name that some file asks for. */
struct wanted {
	const char *name;
	VECTOR(size_t) definers; /* in load order */
};

struct import {
	size_t user;
	const char *name;
	struct wanted *wanted;
};

struct survey {
	const struct process *process;
	size_t count, current;
	bool *reaches; /* [a * count + b]: whether b is among a's needs, directly or not */
	VECTOR(struct import) imports;
	struct hsearch_data names;
	struct pool pool;
};

bool is_part_of_libc(const struct object *object)
{
	vector_each (version, &object->elf->versions)
		if (text_after(*version, "GLIBC_2."))
			return true;
	return text_equal(object->elf->soname ?: "", "libc.so") ||
	       text_after(object->elf->soname ?: "", "libc.musl");
}

static size_t index_of(const struct survey *survey, const struct object *object)
{
	size_t index = 0;
	while (index < survey->count && survey->process->objects.items[index] != object)
		index++;
	return index;
}

static void mark_reach(struct survey *survey, size_t from, size_t index)
{
	if (index == survey->count || survey->reaches[from * survey->count + index])
		return;
	survey->reaches[from * survey->count + index] = true;
	vector_each (need, &survey->process->objects.items[index]->needs)
		mark_reach(survey, from, index_of(survey, *need));
}

static void note_import(void *context, const struct elf_symbol *symbol)
{
	struct survey *survey = context;
	if (!symbol->is_defined && !symbol->is_weak)
		vector_push(&survey->imports,
			    (struct import){ survey->current,
					     pool_copy(&survey->pool, symbol->name), NULL });
}

static void note_definition(void *context, const struct elf_symbol *symbol)
{
	struct survey *survey = context;
	ENTRY *entry;
	if (symbol->is_defined &&
	    hsearch_r((ENTRY){ (char *)symbol->name, NULL }, FIND, &entry, &survey->names))
		vector_push(&((struct wanted *)entry->data)->definers, survey->current);
}

static void read_symbols(struct survey *survey, symbol_visitor *visit)
{
	for (survey->current = 0; survey->current < survey->count; survey->current++) {
		cleanup(elf_image_close) struct elf_image image;
		if (resolver_open_image(survey->process->resolver,
					survey->process->objects.items[survey->current]->real,
					&image) == 0)
			elf_each_symbol(&image, visit, survey);
	}
}

static void index_imports(struct survey *survey)
{
	must_exist(hcreate_r(4 * survey->imports.count + 16, &survey->names) ? survey : NULL);
	vector_each (import, &survey->imports) {
		ENTRY *entry;
		hsearch_r((ENTRY){ (char *)import->name, NULL }, ENTER, &entry, &survey->names);
		if (!entry->data) {
			struct wanted *wanted = entry->data =
				pool_new(&survey->pool, struct wanted);
			pool_adopt(&survey->pool, &wanted->definers);
		}
		import->wanted = entry->data;
	}
}

static bool would_rebind(const struct survey *survey, size_t user, size_t provider)
{
	/* Loading is breadth first: all up to here is in place before the user's new need is read.
	 */
	size_t loaded = 0;
	for (size_t i = 0; i < survey->count; i++)
		if (i == 0 ||
		    index_of(survey, survey->process->objects.items[i]->requester) <= user)
			loaded = i;
	const bool *moves = &survey->reaches[provider * survey->count];
	vector_each (import, &survey->imports)
		vector_each (definer, &import->wanted->definers) {
			size_t first = import->wanted->definers.items[0];
			if (provider > loaded && first > loaded && *definer != first &&
			    moves[*definer])
				return true;
		}
	return false;
}

/* Before main, only a constructor can reach the provider: the user's own, or that of a library
 * which calls the user while the provider's side is not ready. */
static bool order_matters(const struct survey *survey, size_t user, size_t provider)
{
	bool may_call_early = false, may_be_unready = false;
	for (size_t i = 1; i < survey->count; i++) {
		const struct object *object = survey->process->objects.items[i];
		if (!object->elf->has_constructors || is_part_of_libc(object))
			continue;
		if (i == user)
			return true;
		vector_each (need, &object->needs)
			may_call_early |= index_of(survey, *need) == user;
		may_be_unready |= survey->reaches[provider * survey->count + i] &&
				  !survey->reaches[user * survey->count + i];
	}
	return may_call_early && may_be_unready;
}

static void judge_import(struct survey *survey, const struct import *import,
			 loose_symbol_list *loose)
{
	struct object *const *objects = survey->process->objects.items;
	bool *reached = &survey->reaches[import->user * survey->count];
	struct loose_symbol symbol = { .user = objects[import->user] };
	vector_each (definer, &import->wanted->definers)
		if (reached[*definer])
			return;
	if (import->wanted->definers.count) {
		size_t provider = import->wanted->definers.items[0];
		if (provider == 0 || is_part_of_libc(objects[provider]) ||
		    survey->reaches[provider * survey->count + import->user])
			return;
		symbol.provider = objects[provider];
		symbol.order_matters = order_matters(survey, import->user, provider);
		symbol.would_rebind = would_rebind(survey, import->user, provider);
		/* From here on it counts as listed, so that no later finding closes a circle. */
		for (size_t from = 0; from < survey->count; from++)
			if (survey->reaches[from * survey->count + import->user])
				mark_reach(survey, from, provider);
	}
	symbol.name = pool_copy(&survey->process->resolver->pool, import->name);
	vector_push(loose, symbol);
}

void bindings_find_loose(const struct process *process, loose_symbol_list *loose)
{
	struct survey survey = { process, .count = process->start_count };
	survey.reaches = pool_keep(&survey.pool, xcalloc(survey.count, survey.count));
	for (size_t i = 0; i < survey.count; i++)
		mark_reach(&survey, i, i);
	read_symbols(&survey, note_import);
	index_imports(&survey);
	read_symbols(&survey, note_definition);
	vector_each (import, &survey.imports)
		judge_import(&survey, import, loose);
	hdestroy_r(&survey.names);
	free(survey.imports.items);
	pool_free(&survey.pool);
}
