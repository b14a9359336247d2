/* Takes the programs that parts name. Many words happen to be a program's name, so the looser the
 * tie between the two packages, the more the mention has to look like a command. */
#include "bundler/gather/by_mention/by_mention.h"

#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <string.h>

enum decision { IGNORE, TAKE, TAKE_IF_SMALL, TAKE_IF_NOT_LARGE, ONLY_WARN };

struct state {
	size_t next_mention;
	struct table taken;
};

struct named_program {
	const struct gathering *so_far;
	const struct mention *mention;
	const struct source_path *real;
	const struct installed_package *package; /* or null */
};

/* A package such as python3 only depends on the one that has the program. */
static bool leads_to_candidate(const struct installed_package *package,
			       const struct named_program *candidate)
{
	const struct installed_package *named =
		packages_owner(candidate->so_far->packages, source_place(candidate->mention->path));
	if (package == candidate->package || package == named)
		return true;
	return named && packages_are_siblings(package, named) &&
	       package_relation(package, named) == RELATION_DEPENDS;
}

/* The strongest tie from any member that was made with the holder's package. */
static enum relation relation_to(const struct named_program *candidate)
{
	const struct installed_package *holder = candidate->mention->holder.package;
	enum relation best = RELATION_NONE;
	vector_each (member, &candidate->so_far->facts.members) {
		if (!packages_are_siblings(member->package, holder))
			continue;
		for (enum relation relation = 0; relation < best; relation++)
			vector_each (other, &member->package->related[relation])
				if (leads_to_candidate(*other, candidate))
					best = relation;
	}
	return best;
}

/* Debian counts Perl as essential, but it comes with a large library. */
static bool is_basic_tool(const struct named_program *candidate)
{
	if (!candidate->package)
		return is_shell_name(candidate->real->name);
	return candidate->package->is_essential && !text_after(candidate->real->name, "perl");
}

/* "gzip" and "xz" are no ordinary words, as their packages' names show. */
static bool is_named_like_its_package(const struct named_program *candidate)
{
	const char *name = candidate->mention->text;
	if (!candidate->package || is_shell_name(name) || text_equal(name, "hostname"))
		return false;
	const char *rest = text_after(candidate->package->id.name, name);
	return rest && (!*rest || text_equal(rest, "-utils"));
}

static bool looks_like_command(const struct named_program *candidate)
{
	const struct mention *mention = candidate->mention;
	if (!part_can_start_programs(candidate->so_far, &mention->holder))
		return false;
	if (mention->form == FORM_COMMAND)
		return true;
	if (mention->form == FORM_STRING && mention->holder_kind == HOLDER_SHELL_SCRIPT)
		return true;
	if (mention->holder_kind != HOLDER_COMPILED)
		return false;
	if (mention->kind == MENTION_PATH)
		return mention->form == FORM_STRING;
	return is_named_like_its_package(candidate);
}

static enum decision judge_for_library(const struct named_program *candidate)
{
	const struct mention *mention = candidate->mention;
	if (!mention->holder.package || !candidate->package || mention->form == FORM_WORD)
		return IGNORE;
	bool is_tied =
		candidate->package == mention->holder.package ||
		package_relation(mention->holder.package, candidate->package) == RELATION_DEPENDS;
	return is_tied ? TAKE : IGNORE;
}

static enum decision judge_for_package(const struct named_program *candidate)
{
	const struct mention *mention = candidate->mention;
	const struct installed_package *holder = mention->holder.package;
	if (!candidate->package)
		return IGNORE;
	bool is_marked = mention->form >= FORM_STRING || mention->holder_kind == HOLDER_SETTING;
	if (packages_are_siblings(holder, candidate->package)) {
		bool is_private_neighbour =
			mention->path->folder == mention->holder.place->folder &&
			layout_use(layout_path(candidate->so_far->packages, mention->path)) ==
				USE_AS_DATA;
		if (is_private_neighbour && mention->holder_kind == HOLDER_SHELL_SCRIPT)
			return TAKE;
		if (holder->is_essential)
			return is_marked && looks_like_command(candidate) ? TAKE : IGNORE;
		/* A table of the program's, such as groff's list of output drivers. */
		if (candidate->package == holder && mention->holder_kind == HOLDER_TEXT &&
		    !strchr(mention->holder.place->name, '.'))
			return TAKE;
		if (is_marked && part_can_start_programs(candidate->so_far, &mention->holder))
			return candidate->package == holder ? TAKE : TAKE_IF_NOT_LARGE;
	}
	if (is_basic_tool(candidate))
		return is_marked && looks_like_command(candidate) ? TAKE : IGNORE;

	switch (relation_to(candidate)) {
	case RELATION_DEPENDS:
		return is_marked || mention->holder_kind != HOLDER_TEXT ? TAKE : IGNORE;
	case RELATION_RECOMMENDS:
		return is_marked ? TAKE_IF_NOT_LARGE : IGNORE;
	case RELATION_SUGGESTS:
		return looks_like_command(candidate) ? TAKE_IF_SMALL : IGNORE;
	case RELATION_NONE:
		break;
	}
	return IGNORE;
}

/* On a system whose packages are not known, all its programs lie side by side there. */
static bool is_in_systems_folder(const struct source_path *place)
{
	return layout_is_common_folder(place->folder->text) &&
	       !path_under(place->text, "/usr/local");
}

/* Nothing declares what such a holder needs, so any installed program counts. */
static enum decision judge_without_package(const struct named_program *candidate)
{
	const struct mention *mention = candidate->mention;
	const struct part *holder = &mention->holder;
	bool is_neighbour = mention->kind == MENTION_RELATIVE_PATH ||
			    (mention->path->folder == holder->place->folder &&
			     !is_in_systems_folder(holder->place));
	if (!part_can_start_programs(candidate->so_far, holder))
		return IGNORE;
	if (is_neighbour)
		return mention->form >= FORM_STRING ? TAKE : IGNORE;
	if (mention->form == FORM_WORD || !looks_like_command(candidate))
		return IGNORE;
	if (is_basic_tool(candidate))
		return TAKE;
	if (mention->holder_kind == HOLDER_COMPILED && mention->kind == MENTION_NAME &&
	    mention->form == FORM_STRING)
		return holder->role == ROLE_APPLICATION ? ONLY_WARN : IGNORE;
	return holder->role == ROLE_APPLICATION ? TAKE : TAKE_IF_NOT_LARGE;
}

static enum decision judge(const struct named_program *candidate)
{
	const struct mention *mention = candidate->mention;
	const struct installed_package *holder = mention->holder.package;
	bool is_holders_own =
		holder && candidate->package && packages_are_siblings(holder, candidate->package);
	if (!unasked_may_take(candidate->so_far, candidate->real) ||
	    (!is_holders_own && host_path_is(mention->path->text, HOST_PROGRAM)))
		return IGNORE;
	if (mention->holder.role == ROLE_LIBRARY)
		return judge_for_library(candidate);
	return holder ? judge_for_package(candidate) : judge_without_package(candidate);
}

static void take(const struct named_program *candidate, struct wants *wants)
{
	const struct mention *mention = candidate->mention;
	/* What a basic tool or a library's helper could run in turn is up to its caller. */
	bool is_plain = (is_basic_tool(candidate) || mention->holder.role == ROLE_LIBRARY) &&
			resolver_elf(candidate->so_far->resolver, candidate->real);
	vector_push(&wants->files,
		    (struct want){ .path = mention->path,
				   .reason = mention_reason(candidate->so_far, mention, wants),
				   .need = NEED_OPTIONAL,
				   .reach = REACH_TO_RUN,
				   .role = is_plain ? ROLE_LIBRARY : ROLE_HELPER,
				   .is_program_name = true });
	if (mention->kind == MENTION_NAME ||
	    layout_use(layout_path(candidate->so_far->packages, mention->path)) == USE_AS_PROGRAM)
		vector_push(&wants->facts.directives,
			    (struct directive){ .kind = DIRECTIVE_PROGRAM_NAME,
						.path = mention->path,
						.text = mention->path->name });
}

/* Returns true if it was taken. */
static bool act(const struct named_program *candidate, enum decision decision, struct wants *wants)
{
	if (decision == IGNORE)
		return false;
	struct omission omission = { .kind = OMITTED_PROGRAM, .path = candidate->mention->path };
	if (decision == TAKE_IF_SMALL || decision == TAKE_IF_NOT_LARGE) {
		uint64_t limit =
			decision == TAKE_IF_SMALL ? LIMIT_ON_WEAK_EVIDENCE : LIMIT_ON_RECOMMENDED;
		if (unasked_price_of_file(candidate->so_far, candidate->real) <= limit)
			decision = TAKE;
	}
	if (decision == TAKE)
		take(candidate, wants);
	else
		vector_push(&wants->facts.omissions, omission);
	return decision == TAKE;
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	for (; state->next_mention < so_far->facts.mentions.count; state->next_mention++) {
		const struct mention *mention = &so_far->facts.mentions.items[state->next_mention];
		if (!mention->path || table_get(&state->taken, mention->path->key) ||
		    !mention_is_of_program(so_far, mention))
			continue;
		const struct source_path *real = source_real(mention->path);
		const struct named_program candidate = { .so_far = so_far,
							 .mention = mention,
							 .real = real,
							 .package = packages_owner(so_far->packages,
										   real) };
		if (real != mention->holder.place && act(&candidate, judge(&candidate), wants))
			table_add(&state->taken, mention->path->key);
	}
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->taken);
}

const struct gatherer named_programs_gatherer = { .state_size = sizeof(struct state),
						  .release = release,
						  .run = run };
