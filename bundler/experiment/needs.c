#include "bundler/experiment/needs.h"

#include "bundler/environments/models.h"
#include "bundler/experiment/pack_command.h"
#include "bundler/trace/units.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <stdlib.h>
#include <string.h>

/* So many lone files under one folder of software are added as that folder. */
enum { MANY_FILES = 8 };

struct need_listing {
	const struct run *hidden, *visible;
	struct origin *origin;
	struct judge judge;
	struct units units;
	struct table needed_libraries; /* by name: `pack` finds these by itself */
	struct table used_counts; /* of the real paths under each folder */
	struct table needs; /* by path */
	struct pool *pool;
};

static size_t count_under(const struct need_listing *listing, const struct source_path *folder)
{
	const size_t *count = table_get(&listing->used_counts, folder->key);
	return count ? *count : 0;
}

static void survey(struct need_listing *listing, const struct used_file *file)
{
	const struct elf_facts *elf = resolver_elf(&listing->origin->resolver, file->real);
	for (size_t i = 0; elf && i < elf->needs.count; i++)
		table_add(&listing->needed_libraries, elf->needs.items[i].name);
	if (file->use == USE_LOOKED && source_is_folder(file->real))
		return;
	for (const struct source_path *at = file->real->folder; at; at = at->folder) {
		if (!count_under(listing, at))
			table_put(&listing->used_counts, at->key, pool_new(listing->pool, size_t));
		++*(size_t *)table_get(&listing->used_counts, at->key);
	}
}

static bool was_missed(const struct need_listing *listing, const struct used_file *file)
{
	return table_get(&listing->hidden->sought.by_path, file->path->key);
}

static const struct entry *find_packed(const struct need_listing *listing,
				       const struct used_file *file)
{
	return origin_find_packed(listing->origin, &listing->hidden->subject->bundle, file->real);
}

static bool was_used_in_tree(const struct need_listing *listing, const struct used_file *file)
{
	const struct entry *packed = find_packed(listing, file);
	return packed && table_get(&listing->hidden->used_in_tree, packed->path);
}

/* Whether the bundle takes the host's on purpose, and does without on a host that has none. */
static bool is_optional(const struct need_listing *listing, const struct used_file *file)
{
	/* It is asked about users whom the bundle's libc does not know. */
	if (text_equal(file->path->name, "getent"))
		return true;
	/* The loader's use of a library does not show that the program can open it by its path. */
	return was_missed(listing, file) && was_used_in_tree(listing, file) &&
	       source_is_file(file->real) && !resolver_elf(&listing->origin->resolver, file->real);
}

static bool comes_with_another(const struct need_listing *listing, const struct used_file *file)
{
	return !was_missed(listing, file) &&
	       table_get(&listing->needed_libraries, file->path->name);
}

static bool seems_provided(const struct need_listing *listing, const struct used_file *file)
{
	if (source_is_folder(file->real))
		return file->use == USE_LOOKED &&
		       (count_under(listing, file->real) || was_used_in_tree(listing, file));
	return !was_missed(listing, file) && find_packed(listing, file);
}

/* For a file of no package, or of one that has no folder of its own. */
static const struct source_path *folder_for_lone_file(struct need_listing *listing,
						      const struct source_path *place)
{
	const struct source_path *folder = place->folder;
	if (folder_is_shared(folder))
		return NULL;
	cleanup_vector source_path_list children = { 0 };
	source_list(folder, &children);
	bool is_mostly_used = count_under(listing, folder) * 2 > children.count;
	if (!host_path_is(folder->text, HOST_SOFTWARE)) {
		/* Nothing of the user's that the run has not used goes along. */
		vector_each (child, &children)
			if (!table_get(&listing->visible->sought.by_path, (*child)->key))
				return NULL;
	} else if (!is_mostly_used && count_under(listing, folder) < MANY_FILES &&
		   packages_owner(listing->judge.packages, place)) {
		return NULL;
	}
	return units_may_take_whole(&listing->units, folder) ? folder : NULL;
}

static const struct source_path *unit_of(struct need_listing *listing, const struct used_file *file,
					 enum verdict verdict)
{
	const struct source_path *place = source_place(file->path);
	if (!place)
		return file->real;
	const struct source_path *model = model_around(file->real);
	if (model)
		return model;
	if (source_is_folder(file->real))
		return units_folder_of(&listing->units, file->real, false) ?: file->real;
	/* A program is asked for by a path with links in it, such as /bin/sh. */
	const struct source_path *alone = strstr(file->path->text, "/..") ? place : file->path;
	if (verdict != VERDICT_PART && verdict != VERDICT_DEFAULT && verdict != VERDICT_USERS)
		return alone;
	bool is_plugin = usage_loaded(&listing->visible->sought, file) && file->use != USE_RUN;
	const struct source_path *folder = units_folder_of(&listing->units, place, is_plugin);
	if (!folder && !is_plugin && file->use != USE_RUN)
		folder = folder_for_lone_file(listing, place);
	/* A link on the way to the folder would not be packed with it. */
	if (!folder)
		return alone;
	size_t levels = path_depth(place->text) - path_depth(folder->text);
	const struct source_path *as_asked = alone;
	for (size_t i = 0; i < levels && as_asked->folder; i++)
		as_asked = as_asked->folder;
	return source_real(as_asked) == folder ? as_asked : folder;
}

static enum obstacle obstacle_of(struct need_listing *listing, const struct used_file *file,
				 enum verdict verdict)
{
	if (verdict == VERDICT_SECRET)
		return OBSTACLE_SECRET;
	if (verdict == VERDICT_DRIVER)
		return OBSTACLE_DRIVER;
	if (file->use == USE_WROTE)
		return OBSTACLE_WRITTEN;
	if (!source_is_folder(file->real))
		return source_is_file(file->real) ? OBSTACLE_NONE : OBSTACLE_NOT_A_FILE;
	bool is_software = host_path_is(file->real->text, HOST_SOFTWARE);
	if (is_software && host_path_is(file->real->text, HOST_SETTING))
		return OBSTACLE_NONE;
	if ((is_software || file->use != USE_LOOKED) &&
	    units_may_take_whole(&listing->units, file->real))
		return OBSTACLE_NONE;
	return OBSTACLE_NOT_A_FILE;
}

static struct missing_need *need_at(struct need_listing *listing, const struct source_path *path)
{
	struct missing_need *need = table_get(&listing->needs, path->key);
	if (!need) {
		need = pool_new(listing->pool, struct missing_need);
		need->path = path;
		pool_adopt(listing->pool, &need->files);
		table_put(&listing->needs, path->key, need);
	}
	return need;
}

static bool bundle_has_package_of(const struct need_listing *listing, const struct used_file *file)
{
	const struct installed_package *owner = judge_owner(&listing->judge, file->path);
	vector_each (package, &listing->hidden->subject->bundle.manifest.packages)
		if (owner && text_equal(package->name, owner->id.name))
			return true;
	return false;
}

static enum need_rank rank_of(const struct need_listing *listing, const struct used_file *file,
			      enum verdict verdict)
{
	if (seems_provided(listing, file))
		return RANK_PROVIDED;
	/* A window's looks depend on settings too, and cannot be compared. */
	bool is_part = verdict == VERDICT_PART ||
		       (verdict == VERDICT_DEFAULT && listing->hidden->used_display &&
			bundle_has_package_of(listing, file));
	if (!is_part || was_used_in_tree(listing, file))
		return RANK_OTHER;
	/* A run that found nothing there had no chance to do more than look. */
	bool found_nothing =
		!listing->visible->sight.sees_host || listing->visible->was_kept_from_host;
	return file->use >= USE_READ || found_nothing ? RANK_PART : RANK_OTHER;
}

static void add_use(struct need_listing *listing, const struct used_file *file,
		    const struct table *added)
{
	enum verdict verdict = judge_file(&listing->judge, &listing->visible->sought, file);
	enum need_rank rank = rank_of(listing, file, verdict);
	const struct source_path *unit =
		rank == RANK_PROVIDED ? file->path : unit_of(listing, file, verdict);
	/* The folder did not help, as when a link leads out of it. */
	bool is_packed_there = find_packed(listing, file) && source_under(file->path, unit);
	if (table_get(added, unit->key) && !is_packed_there)
		unit = file->path;
	struct missing_need *need = need_at(listing, unit);
	vector_push(&need->files, file->real);
	need->package = need->package ?: judge_owner(&listing->judge, file->path);
	if ((unit == file->real || !source_is_folder(unit)) && !model_around(unit))
		need->obstacle = obstacle_of(listing, file, verdict);
	if (table_get(added, unit->key))
		need->obstacle = OBSTACLE_ADDED;
	if (rank == RANK_PART && need->obstacle)
		rank = RANK_OTHER;
	if (rank > need->rank)
		need->rank = rank;
	need->is_users |= verdict == VERDICT_USERS;
}

static void begin(struct need_listing *listing)
{
	const struct subject *subject = listing->hidden->subject;
	struct origin *origin = listing->origin;
	const char *program = command_own_path(subject->bundle.launch.commands.items, listing->pool,
					       &(size_t){ 0 });
	const char *unpacked = pool_format(listing->pool, "%s%s", subject->root, program);
	const struct source_path *here = source_real(source_given(origin->source, "."));
	listing->judge = (struct judge){
		.resolver = &origin->resolver,
		.packages = origin->packages,
		.program = origin_of(origin, program),
		.program_file = source_real(source_at_hand(origin->source, unpacked)),
		.working_folder = here ?: source_at_hand(origin->source, "/"),
	};
	listing->units.judge = &listing->judge;
}

void needs_list(struct run *hidden, struct run *visible, const struct table *added,
		struct pool *pool, need_list *needs)
{
	struct need_listing listing = { .hidden = hidden,
					.visible = visible,
					.origin = hidden->subject->setup->origin,
					.pool = pool };
	source_forget(listing.origin->source);
	usage_resolve(&visible->sought);
	begin(&listing);
	vector_each (file, &visible->sought.files)
		if ((*file)->real)
			survey(&listing, *file);
	vector_each (file, &visible->sought.files)
		if ((*file)->real && !is_optional(&listing, *file) &&
		    !comes_with_another(&listing, *file))
			add_use(&listing, *file, added);
	table_list(&listing.needs, needs);

	units_free(&listing.units);
	table_free(&listing.needed_libraries);
	table_free(&listing.used_counts);
	table_free(&listing.needs);
}
