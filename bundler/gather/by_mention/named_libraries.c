/* Takes the libraries that parts name and do not link to, since they may open them later. */
#include "bundler/gather/by_mention/by_mention.h"

#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "bundler/resolve/search.h"
#include "bundler/resolve/uses.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"

#include <string.h>

static const char *const of_the_host[] = { "libnss_*", "ld-*", NULL };

struct state {
	size_t next_mention;
	struct table taken;
};

/* "libz.so." is the start of a name whose version is added at run time. */
static bool name_fits(const char *name, const char *mentioned)
{
	return text_ends_with(mentioned, ".") ? text_after(name, mentioned) != NULL :
						text_equal(name, mentioned);
}

static const struct source_path *find_in_package(const struct installed_package *package,
						 const char *name)
{
	const struct source_path *shortest = NULL;
	if (!package_contents_of(package)->has_libraries)
		return NULL;
	vector_each (listed, &package->files)
		if (name_fits(path_name(*listed), name) &&
		    package_file_use(package, *listed) == USE_AS_LIBRARY &&
		    (!shortest || strlen(path_name(*listed)) < strlen(shortest->name)))
			shortest = package_file(package, *listed);
	return shortest;
}

static const struct source_path *find_in_dependencies(const struct installed_package *package,
						      const char *name)
{
	const struct source_path *path = find_in_package(package, name);
	for (size_t i = 0; !path && i < package->related[RELATION_DEPENDS].count; i++)
		path = find_in_package(package->related[RELATION_DEPENDS].items[i], name);
	return path;
}

/* As dlopen would, if the holder called it. */
static const struct source_path *find_as_loader(const struct gathering *so_far,
						const struct mention *mention)
{
	const struct elf_facts *elf = resolver_elf(so_far->resolver, mention->holder.place);
	const struct process *process = gathering_main_process(so_far);
	if (elf)
		process = gathering_plugin_host(so_far, elf);
	if (!process || !process->interpreter)
		return NULL;
	const struct object *requester = process_find_file(process, mention->holder.place);
	const struct process *own =
		table_get(&so_far->process_by_program, mention->holder.place->key);
	if (own && own->interpreter) {
		process = own;
		requester = own->program;
	}
	struct search search = { .process = process,
				 .requester = requester ?: process->program,
				 .name = mention->text };
	search_run(&search);
	search_free(&search);
	return search.path;
}

static bool is_linked_or_own_name(const struct gathering *so_far, const struct mention *mention)
{
	const struct elf_facts *elf = resolver_elf(so_far->resolver, mention->holder.place);
	for (size_t i = 0; elf && i < elf->needs.count; i++)
		if (name_fits(elf->needs.items[i].name, mention->text))
			return true;
	return text_after(mention->holder.place->name, mention->text);
}

/* For a library that no package ties to the holder. */
static bool is_worth_its_size(const struct gathering *so_far, const struct mention *mention,
			      const struct source_path *real, struct wants *wants)
{
	const struct part *holder = &mention->holder;
	const struct installed_package *owner = packages_owner(so_far->packages, real);
	bool is_versioned = !text_ends_with(mention->text, ".so");
	bool is_linkers_name = !is_versioned && !text_equal(real->name, mention->text);
	if (is_linkers_name && (holder->role == ROLE_LIBRARY ||
				(holder->package && mention->holder_kind != HOLDER_COMPILED)))
		return false;
	uint64_t limit =
		holder->role >= ROLE_HELPER ? LIMIT_ON_RECOMMENDED : LIMIT_ON_WEAK_EVIDENCE;
	if (unasked_price_of_file(so_far, real) <= limit)
		return true;
	if (owner && holder->role >= ROLE_HELPER)
		vector_push(&wants->facts.omissions,
			    (struct omission){ .kind = OMITTED_PACKAGE, .package = owner });
	return false;
}

static const struct source_path *choose(const struct gathering *so_far,
					const struct mention *mention, struct wants *wants)
{
	const struct part *holder = &mention->holder;
	const struct source_path *beside = source_join(holder->place->folder, mention->text);
	if (!layout_is_common_folder(layout_path(so_far->packages, beside->folder)) &&
	    source_real(beside))
		return beside;
	const struct source_path *path =
		holder->package ? find_in_dependencies(holder->package, mention->text) : NULL;
	/* A package's modules also hold the names of libraries that they were built with. */
	if (path || (holder->package && mention->holder_kind == HOLDER_TEXT))
		return path;
	path = find_as_loader(so_far, mention);
	if (!path || gathering_find(so_far, source_real(path)) ||
	    is_worth_its_size(so_far, mention, source_real(path), wants))
		return path;
	return NULL;
}

/* A linker script, such as libgcc_s.so, names libraries that the linker will read. */
static bool is_for_the_linker(const struct mention *mention)
{
	return mention->holder_kind == HOLDER_TEXT &&
	       text_ends_with(mention->holder.place->name, ".so");
}

static void want_for_the_linker(const struct gathering *so_far, const struct mention *mention,
				struct wants *wants)
{
	const struct source_path *path = find_as_loader(so_far, mention);
	if (path)
		vector_push(&wants->files,
			    (struct want){ .path = path,
					   .reason = mention_reason(so_far, mention, wants),
					   .need = NEED_OPTIONAL,
					   .reach = REACH_TO_RUN });
}

static void consider(struct state *state, const struct gathering *so_far,
		     const struct mention *mention, struct wants *wants)
{
	const char *name = mention->text;
	if (mention->holder_kind == HOLDER_TEXT && mention->form == FORM_WORD)
		return;
	if (is_linked_or_own_name(so_far, mention) || path_matches_any(name, glibc_parts) ||
	    path_matches_any(name, of_the_host) || driver_kind_of(name) == DRIVER_INFINIBAND)
		return;
	const struct source_path *path = choose(so_far, mention, wants);
	const struct source_path *real = source_real(path);
	const struct elf_facts *elf = resolver_elf(so_far->resolver, real);
	/* Asking whether a driver is there is no reason to load the host's drivers. */
	if (!elf || !elf_is_library(elf) || resolver_driver_kind(so_far->resolver, path) ||
	    !unasked_may_take(so_far, real) || !table_add(&state->taken, path->key))
		return;
	vector_push(&wants->files, (struct want){ .path = source_place(path),
						  .reason = mention_reason(so_far, mention, wants),
						  .need = NEED_OPTIONAL,
						  .by_name = text_after(name, "lib") != NULL });
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	for (; state->next_mention < so_far->facts.mentions.count; state->next_mention++) {
		const struct mention *mention = &so_far->facts.mentions.items[state->next_mention];
		if (mention->kind != MENTION_LIBRARY)
			continue;
		if (is_for_the_linker(mention))
			want_for_the_linker(so_far, mention, wants);
		else
			consider(state, so_far, mention, wants);
	}
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->taken);
}

const struct gatherer named_libraries_gatherer = { .state_size = sizeof(struct state),
						   .release = release,
						   .run = run };
