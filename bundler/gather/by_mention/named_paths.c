/* Takes the files and folders whose paths parts hold, if they are installed software. Of others,
 * which may be the user's own, it only warns. */
#include "bundler/gather/by_mention/by_mention.h"

#include "bundler/gather/by_mention/named_folders.h"
#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "bundler/resolve/toolkits.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <string.h>

struct state {
	size_t next_mention;
	bool has_visited_homes;
	struct table role_by_folder; /* of the closest holder for which each has been taken */
};

/* A rule has chosen what comes from there. */
static bool is_hidden(const struct gathering *so_far, const struct source_path *real)
{
	vector_each (directive, &so_far->facts.directives)
		if (directive->kind == DIRECTIVE_HIDE && directive->path &&
		    source_under(real, source_real(directive->path) ?: directive->path))
			return true;
	return false;
}

static bool holds_a_file(const struct gathering *so_far, const struct source_path *real)
{
	if (source_is_file(real))
		return true;
	cleanup_vector source_path_list children = { 0 };
	source_list(real, &children);
	vector_each (child, &children)
		if (!source_link_text(*child) && holds_a_file(so_far, *child))
			return true;
	return false;
}

/* Compilers leave these names in a program, for its messages. */
static bool is_source_code(const struct source_path *path)
{
	static const char *const names[] = { "*.[cho]", "*.cc", "*.[ch]pp", "*.cxx",	"*.cu",
					     "*.cuh",	"*.rs", "*.go",	    "*.[fF]90", NULL };
	return path_matches_any(path->name, names);
}

static bool is_worth_a_warning(const struct gathering *so_far, const struct mention *mention,
			       const struct source_path *real)
{
	const struct part *holder = &mention->holder;
	if (holder->role != ROLE_APPLICATION || mention->form == FORM_WORD ||
	    source_under(holder->place, real) || is_source_code(real) ||
	    host_path_is(real->text, HOST_SECRET | HOST_DEVICE | HOST_SETTING))
		return false;
	if (holder->package) {
		/* Its install script or its users have filled this. */
		const struct installed_package *owner = packages_owner(so_far->packages, real);
		return path_under(real->text, "/var/lib") && owner &&
		       gathering_role_of(so_far, owner) >= ROLE_HELPER && !owner->is_essential &&
		       holds_a_file(so_far, real);
	}
	if (mention->kind == MENTION_PATH && host_path_is(real->text, HOST_STATE) &&
	    !strstr(real->text, holder->place->name))
		return false;
	return path_depth(real->text) > 1 && holds_a_file(so_far, real);
}

static bool is_installed(const struct gathering *so_far, const struct mention *mention,
			 const struct source_path *real)
{
	if (mention->holder_kind == HOLDER_LINK)
		return true;
	if (layout_use(layout_path(so_far->packages, real)) == USE_AS_STATE)
		return false;
	/* Only a package can tell a default from an administrator's own setting. */
	if (strstr(real->text, "/etc/") || text_equal(real->name, "etc"))
		return packages_owner(so_far->packages, real);
	if (mention->kind != MENTION_PATH)
		return false;
	return unasked_is_software(so_far, real);
}

static bool may_take_file(const struct gathering *so_far, const struct mention *mention,
			  const struct source_path *real)
{
	const struct part *holder = &mention->holder;
	const struct installed_package *owner = packages_owner(so_far->packages, real);
	if (!owner)
		return !holder->package && !is_source_code(real);
	if (holder->package && (owner == holder->package ||
				package_relation(holder->package, owner) == RELATION_DEPENDS))
		return !owner->is_essential || package_is_libc(owner);
	return holder->role >= ROLE_HELPER && mention->form != FORM_WORD && !owner->is_essential &&
	       !is_source_code(real);
}

static void omit(const struct mention *mention, const struct source_path *real, struct wants *wants)
{
	vector_push(&wants->facts.omissions, (struct omission){ .kind = OMITTED_PATH,
								.path = real,
								.holder = mention->holder.place });
}

static void take_file(const struct gathering *so_far, const struct mention *mention,
		      const struct source_path *real, struct wants *wants)
{
	uint64_t price = source_status(real)->size;
	if (resolver_elf(so_far->resolver, real))
		price = unasked_price_of_file(so_far, real);
	if (price > LIMIT_ON_RECOMMENDED && !gathering_find(so_far, real)) {
		omit(mention, real, wants);
		return;
	}
	const struct unasked unasked = { .so_far = so_far,
					 .wants = wants,
					 .reason = mention_reason(so_far, mention, wants) };
	unasked_take_way(&unasked, mention->path);
	unasked_take(&unasked, real);
}

static void take_folder(struct state *state, const struct gathering *so_far,
			const struct mention *mention, const struct source_path *real,
			struct wants *wants)
{
	const struct part *holder = &mention->holder;
	/* Whether a package extends the holder depends on the holder's package. */
	const char *key = pool_format(wants->pool, "%s\n%s", real->key,
				      holder->package ? holder->package->built_from : "");
	uintptr_t closeness = mention->holder_kind == HOLDER_LINK ? ROLE_HELPER : holder->role;
	if (is_hidden(so_far, real) ||
	    (uintptr_t)table_get(&state->role_by_folder, key) >= closeness)
		return;
	table_put(&state->role_by_folder, key, (void *)closeness);
	const struct unasked unasked = { .so_far = so_far,
					 .wants = wants,
					 .reason = mention_reason(so_far, mention, wants) };
	if (named_folder_take(so_far, mention, real, wants))
		unasked_take_way(&unasked, mention->path);
}

/* A library or plug-in is no document of the user's, wherever it lies. */
static bool is_loaded_by_path(const struct gathering *so_far, const struct mention *mention,
			      const struct source_path *real)
{
	const struct elf_facts *elf = resolver_elf(so_far->resolver, real);
	return elf && elf_is_library(elf) && !mention->holder.package &&
	       mention->holder.role >= ROLE_HELPER;
}

/* Modules are full of paths in comments, in manuals, and in records of how they were built. */
static bool is_meant_in_text(const struct gathering *so_far, const struct mention *mention,
			     const struct source_path *real)
{
	const struct part *holder = &mention->holder;
	if (holder->package && package_contents_of(holder->package)->is_for_building)
		return true;
	if (mention->form == FORM_WORD ||
	    layout_use(layout_path(so_far->packages, real)) == USE_TO_BUILD)
		return false;
	bool is_script = source_status(holder->place)->mode & 0111;
	return !holder->package || is_script ||
	       (source_is_file(real) && !resolver_elf(so_far->resolver, real));
}

/* Such as the locales and the fonts, which differ from host to host. */
static bool is_hosts_affair(const struct mention *mention, const struct source_path *real)
{
	if (mention->holder_kind == HOLDER_LINK)
		return false;
	if (source_is_folder(real) && host_path_is(real->text, HOST_SETTING))
		return true;
	return !path_under(real->text, "/etc") && host_path_is(real->text, HOST_STATE);
}

static void consider(struct state *state, const struct gathering *so_far,
		     const struct mention *mention, struct wants *wants)
{
	const struct source_path *real = source_real(mention->path);
	const char *path = layout_path(so_far->packages, real);
	if (host_path_is(real->text, HOST_DEVICE | HOST_NETWORK_FILE) ||
	    layout_is_common_folder(path) || layout_use(path) == USE_BY_OTHERS)
		return;
	if (mention->holder_kind == HOLDER_TEXT && !is_meant_in_text(so_far, mention, real))
		return;
	if (is_loaded_by_path(so_far, mention, real)) {
		take_file(so_far, mention, real, wants);
		return;
	}
	if (!is_installed(so_far, mention, real)) {
		if (is_worth_a_warning(so_far, mention, real))
			omit(mention, real, wants);
		return;
	}
	if (is_hosts_affair(mention, real))
		return;
	if (source_is_folder(real) && toolkits_is_hosts_folder(so_far->resolver, real))
		omit(mention, real, wants);
	else if (source_is_folder(real))
		take_folder(state, so_far, mention, real, wants);
	else if (may_take_file(so_far, mention, real))
		take_file(so_far, mention, real, wants);
}

/* A program in a private folder, such as /usr/lib/office/bin, finds the rest from its own path. */
static void visit_homes(struct state *state, const struct gathering *so_far, struct wants *wants)
{
	vector_each (command, &so_far->facts.commands) {
		const struct source_path *real = source_real(command->path), *home = NULL;
		const struct installed_package *package = packages_owner(so_far->packages, real);
		if (!package)
			continue;
		for (const struct source_path *folder = real->folder;
		     folder && folder != package->top &&
		     !layout_is_common_folder(layout_path(so_far->packages, folder));
		     folder = folder->folder)
			home = folder;
		const struct mention mention = {
			.holder = { .place = real, .package = package, .role = ROLE_APPLICATION },
			.kind = MENTION_PATH,
			.path = home
		};
		if (home)
			take_folder(state, so_far, &mention, home, wants);
	}
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	if (!state->has_visited_homes && gathering_is_thorough(so_far))
		visit_homes(state, so_far, wants);
	state->has_visited_homes = true;
	for (; state->next_mention < so_far->facts.mentions.count; state->next_mention++) {
		const struct mention *mention = &so_far->facts.mentions.items[state->next_mention];
		if (mention->path && !mention_is_of_program(so_far, mention))
			consider(state, so_far, mention, wants);
	}
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->role_by_folder);
}

const struct gatherer named_paths_gatherer = { .state_size = sizeof(struct state),
					       .release = release,
					       .run = run };
