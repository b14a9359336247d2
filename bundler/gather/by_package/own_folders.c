/* Serves the files that were taken unasked under their original paths.
 *
 * A folder that holds nothing of other packages is the program's own. It is served as a whole, so
 * that another version's plug-ins on the host stay unseen, and it brings along what install scripts
 * made in it, such as caches and bytecode. Files in other folders are served one by one. */
#include "bundler/gather/by_package/by_package.h"

#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/system/host_paths.h"

enum ownership { OWNERSHIP_UNKNOWN, OWNERSHIP_OWN, OWNERSHIP_SHARED };

struct state {
	size_t next;
	struct table served;
};

static bool is_setting(const struct gathering *so_far, const struct source_path *place)
{
	return layout_use(layout_path(so_far->packages, place)) == USE_AS_SETTING;
}

/* `known` keeps each folder's answer. */
static bool is_own(const struct gathering *so_far, const struct source_path *folder,
		   struct table *known)
{
	enum ownership ownership = (enum ownership)(uintptr_t)table_get(known, folder->key);
	if (ownership != OWNERSHIP_UNKNOWN)
		return ownership == OWNERSHIP_OWN;
	cleanup_vector source_path_list children = { 0 };
	const char *path = layout_path(so_far->packages, folder);
	bool result = !layout_is_common_folder(path) && source_list(folder, &children) == 0;
	for (size_t i = 0; result && i < children.count; i++) {
		const struct source_path *child = children.items[i];
		const struct source_status *status = source_status(child);
		if (status && S_ISDIR(status->mode)) {
			result = is_own(so_far, child, known);
		} else if (!gathering_find(so_far, child)) {
			const struct installed_package *owner =
				packages_owner(so_far->packages, child);
			result = !owner || gathering_role_of(so_far, owner) != ROLE_NONE;
		}
	}
	table_put(known, folder->key,
		  (void *)(uintptr_t)(result ? OWNERSHIP_OWN : OWNERSHIP_SHARED));
	return result;
}

/* Only installed software is judged by its packages. Elsewhere a folder may hold anything. */
static bool is_among_packages(const struct gathering *so_far, const struct source_path *place)
{
	return packages_owner(so_far->packages, place) &&
	       (unasked_is_software(so_far, place) || is_setting(so_far, place));
}

/* The highest folder above the file that is the program's own, or else the file. */
static const struct source_path *unit_of(const struct gathering *so_far,
					 const struct source_path *place, struct table *known)
{
	if (!is_among_packages(so_far, place))
		return place;
	/* What lies around an environment is the user's. */
	const struct source_path *top = packages_owner(so_far->packages, place)->top;
	while (place->folder && place->folder != top && is_own(so_far, place->folder, known))
		place = place->folder;
	return place;
}

/* For a file of no package. People keep no files among libraries, but they do beside data. */
static bool looks_generated(const struct gathering *so_far, const struct source_path *place)
{
	static const char *const names[] = { "*.cache", "*.compiled", "*.py[co]", "*.elc",
					     "*.idx",	"*.index",    "fonts.*",  "encodings.dir",
					     "ls-R",	NULL };
	static const char *const library_folders[] = { "/lib*", "/usr/lib*", NULL };
	if (source_is_folder(place) && !source_link_text(place))
		return true;
	if (is_setting(so_far, place))
		return gathering_find(so_far, source_real(place));
	return source_link_text(place) || path_matches_any(place->name, names) ||
	       path_matches_any(layout_path(so_far->packages, place), library_folders);
}

static void take_generated(const struct gathering *so_far, const struct source_path *folder,
			   const struct gathered_file *beside, struct wants *wants)
{
	struct unasked unasked = { .so_far = so_far, .wants = wants };
	cleanup_vector source_path_list places = { 0 };
	unasked_list(so_far, folder, &places);
	vector_each (place, &places) {
		if (gathering_find(so_far, *place) || packages_owner(so_far->packages, *place))
			continue;
		if (!looks_generated(so_far, *place) ||
		    source_status(*place)->owner != beside->status.owner) {
			/* The host's settings count in any case. */
			if (!is_setting(so_far, *place))
				unasked_omit(&unasked, OMITTED_PRIVATE, *place, NULL);
			continue;
		}
		if (!unasked.reason)
			unasked.reason = wants_reason(wants, REASON_OTHER, beside->reason->parent,
						      "generated in %s at installation",
						      gathering_tree_path(so_far, folder));
		unasked_take(&unasked, *place);
	}
}

static enum reach reach_for(const struct gathering *so_far, const struct source_path *unit)
{
	const struct source_path *real = source_real(unit);
	if (is_setting(so_far, unit) ||
	    host_path_is(unit->text, HOST_SETTING | HOST_DESKTOP_DATA) ||
	    host_path_is(real->text, HOST_SETTING | HOST_DESKTOP_DATA))
		return REACH_IF_HOST_LACKS;
	enum file_use use = layout_use(layout_path(so_far->packages, unit));
	return use == USE_AS_PROGRAM || use == USE_AS_LIBRARY ? REACH_TO_RUN : REACH_ALWAYS;
}

static bool lies_in_served_folder(const struct state *state, const struct source_path *place)
{
	for (; place; place = place->folder)
		if (table_get(&state->served, place->key))
			return true;
	return false;
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	cleanup(table_free) struct table known = { 0 };
	for (; state->next < so_far->served_later.count; state->next++) {
		const struct source_path *place = so_far->served_later.items[state->next];
		if (lies_in_served_folder(state, place))
			continue;
		const struct source_path *unit = unit_of(so_far, place, &known);
		table_add(&state->served, unit->key);
		if (unit != place)
			take_generated(so_far, unit, gathering_find(so_far, place), wants);
		vector_push(&wants->facts.directives,
			    (struct directive){ .kind = DIRECTIVE_SERVE_AS,
						.path = unit,
						.text = gathering_tree_path(so_far, unit),
						.reach = reach_for(so_far, unit) });
	}
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->served);
}

const struct gatherer own_folders_gatherer = { .state_size = sizeof(struct state),
					       .release = release,
					       .run = run };
