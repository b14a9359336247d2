/* Gives a role to the packages that a member depends on or recommends.
 *
 * A package may depend on another for any of its programs, or for its install scripts, so a
 * dependency counts by what it holds:
 *
 *   data or plug-ins   at once
 *   modules            once their language's runtime is packed, or if they were made with
 *                      the member
 *   programs           once one of them is named, or at once if they were made with the member
 *   libraries          once one is loaded, or at once if no file of the member links to them, which
 *                      shows that they are opened by name */
#include "bundler/gather/by_package/by_package.h"

#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

struct dependency {
	struct member member;
	const struct installed_package *package;
	enum relation relation;
};

struct state {
	size_t next_member;
	VECTOR(struct dependency) waiting;
};

static bool has_runtime(const struct gathering *so_far, const char *const *names)
{
	vector_each (process, &so_far->facts.processes)
		vector_each (object, &(*process)->objects)
			if (path_matches_any((*object)->real->name, names))
				return true;
	return false;
}

static enum role role_for(const struct dependency *dependency)
{
	const struct member *member = &dependency->member;
	if (packages_are_siblings(member->package, dependency->package))
		return member->role;
	if (member->role == ROLE_LIBRARY || package_contents_of(dependency->package)->has_libraries)
		return ROLE_LIBRARY;
	return ROLE_HELPER;
}

static bool is_ready(const struct gathering *so_far, const struct dependency *dependency)
{
	const struct installed_package *package = dependency->package;
	const struct package_contents *contents = package_contents_of(package);
	if (gathering_role_of(so_far, package) != ROLE_NONE)
		return true;
	if (contents->has_libraries || package->is_essential ||
	    (contents->is_for_building && dependency->member.role == ROLE_LIBRARY))
		return false;
	bool is_sibling = packages_are_siblings(dependency->member.package, package);
	/* The program's own data may share a package with a module for some other tool. */
	if (contents->module_runtime)
		return has_runtime(so_far, contents->module_runtime) ||
		       (is_sibling && dependency->member.role >= ROLE_HELPER);
	return !contents->has_programs || is_sibling;
}

/* Returns false if it has to wait. */
static bool settle(const struct gathering *so_far, const struct dependency *dependency,
		   struct wants *wants)
{
	const struct installed_package *package = dependency->package;
	enum role role = role_for(dependency);
	if (role <= gathering_role_of(so_far, package))
		return true;
	if (!is_ready(so_far, dependency))
		return false;
	vector_each (member, &wants->facts.members)
		if (member->package == package && member->role >= role)
			return true;

	if (dependency->relation == RELATION_RECOMMENDS &&
	    unasked_price(so_far, package) > LIMIT_ON_RECOMMENDED) {
		vector_push(&wants->facts.omissions,
			    (struct omission){ .kind = OMITTED_PACKAGE, .package = package });
		return true;
	}
	const struct member *from = &dependency->member;
	const char *how = dependency->relation == RELATION_DEPENDS ? "depends on" : "recommends";
	vector_push(&wants->facts.members,
		    (struct member){ .package = package,
				     .role = role,
				     .reason = wants_reason(
					     wants, REASON_OTHER, from->reason->parent, "%s %s %s",
					     from->package->id.name, how, package->id.name) });
	return true;
}

/* Adds the names of all the libraries that the package's files link to. */
static void list_linked(const struct gathering *so_far, const struct installed_package *package,
			struct table *names)
{
	vector_each (listed, &package->files) {
		const struct source_path *place = source_place(package_file(package, *listed));
		const struct source_status *status = source_status(place);
		if (!status || !S_ISREG(status->mode) ||
		    !((status->mode & 0111) || strstr(place->name, ".so")))
			continue;
		const struct elf_facts *elf = resolver_elf(so_far->resolver, place);
		for (size_t i = 0; elf && i < elf->needs.count; i++)
			table_add(names, elf->needs.items[i].name);
	}
}

static void want_unless_linked(const struct gathering *so_far, const struct dependency *dependency,
			       const struct table *linked, struct wants *wants)
{
	const struct installed_package *package = dependency->package;
	vector_each (listed, &package->files)
		if (table_get(linked, path_name(*listed)))
			return;
	const struct member *from = &dependency->member;
	const struct file_reason *reason =
		wants_reason(wants, REASON_OTHER, from->reason->parent, "%s depends on %s",
			     from->package->id.name, package->id.name);
	vector_each (listed, &package->files)
		if (package_file_use(package, *listed) == USE_AS_LIBRARY)
			vector_push(&wants->files,
				    (struct want){ .path = package_file(package, *listed),
						   .reason = reason,
						   .need = NEED_OPTIONAL,
						   .by_name = true });
}

static void note_member(struct state *state, const struct gathering *so_far,
			const struct member *member, struct wants *wants)
{
	const struct installed_package *package = member->package;
	cleanup(table_free) struct table linked = { 0 };
	if (member->role >= ROLE_HELPER)
		list_linked(so_far, package, &linked);

	enum relation last =
		member->role == ROLE_APPLICATION ? RELATION_RECOMMENDS : RELATION_DEPENDS;
	for (enum relation relation = RELATION_DEPENDS; relation <= last; relation++)
		vector_each (other, &package->related[relation]) {
			const struct dependency dependency = { .member = *member,
							       .package = *other,
							       .relation = relation };
			if (package_is_libc(*other))
				continue;
			vector_push(&state->waiting, dependency);
			if (member->role >= ROLE_HELPER && relation == RELATION_DEPENDS &&
			    package_contents_of(*other)->has_libraries &&
			    gathering_role_of(so_far, *other) == ROLE_NONE)
				want_unless_linked(so_far, &dependency, &linked, wants);
		}
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	for (; state->next_member < so_far->facts.members.count; state->next_member++) {
		const struct member *member = &so_far->facts.members.items[state->next_member];
		if (!package_is_libc(member->package))
			note_member(state, so_far, member, wants);
	}

	size_t still_waiting = 0;
	vector_each (dependency, &state->waiting)
		if (!settle(so_far, dependency, wants))
			state->waiting.items[still_waiting++] = *dependency;
	state->waiting.count = still_waiting;
	return 0;
}

static void release(void *state)
{
	free(((struct state *)state)->waiting.items);
}

const struct gatherer dependencies_gatherer = { .state_size = sizeof(struct state),
						.release = release,
						.run = run };
