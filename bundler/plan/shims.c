#include "bundler/plan/shims.h"

#include "bundler/elf/interpreter_slot.h"
#include "bundler/embedded/embedded.h"
#include "bundler/plan/gpu.h"
#include "bundler/plan/library_path.h"
#include "common/system/machines.h"
#include "runtime/shim/settings.h"

#include <string.h>

/* Of the settings' text, for all but the library folders. */
enum { RESERVED_ROOM = 4096 };

struct shims {
	struct plan *plan;
	struct table by_settings;
	unsigned count;
};

/* The redirect library's path in the tree, or "" if the bundle does without. */
static const char *add_redirect_library(struct plan *plan, uint32_t machine, struct error *err)
{
	struct contents *contents = &plan->contents;

	const char *path = pool_format(&contents->pool, "/" TREE_PRIVATE "/redirect-%s.so",
				       machine_name(machine));
	struct embedded image = embedded_runtime(machine)->redirect;
	if (!contents_at(contents, path) &&
	    !contents_make_file(contents, path, image.data, image.size,
				contents_why_runtime(contents), err))
		return NULL;
	return path;
}

static struct node *make_shim(struct plan *plan, const struct process *process, const char *folder,
			      const struct library_path *path, struct error *err)
{
	struct contents *contents = &plan->contents;
	struct why *why = contents_why_runtime(contents);
	cleanup_vector string_list folders = { 0 };
	if (path->links.count)
		vector_push(&folders, pool_format(&contents->pool, "%s/lib", folder));
	vector_each (link, &path->links)
		if (!contents_make_link(
			    contents, pool_format(&contents->pool, "%s/lib/%s", folder, link->name),
			    link->file->path, why, err))
			return NULL;
	vector_each (item, &path->folders)
		vector_push(&folders, *item);

	struct shim_settings settings = { .mark = SHIM_MARK };
	settings.flags = (process->loader->libc == LIBC_GLIBC ? SHIM_GLIBC : 0) |
			 (plan->redirects.is_needed ? 0 : SHIM_PRELOAD_ONLY_FOR_ROOT) |
			 (plan_takes_from_host(plan) ? SHIM_HOST_LIBRARIES : 0) |
			 (plan_loads_drivers(plan, process) ? SHIM_DRIVERS : 0);
	cleanup_free char *list = string_list_join(&folders, ":");
	const char *preload = add_redirect_library(plan, process->program->elf->machine, err);
	if (!preload)
		return NULL;
	const char *loader = contents_of(contents, process->interpreter->real)->path;
	stpcpy(stpcpy(stpcpy(settings.text, loader) + 1, list) + 1, preload);

	struct embedded image = embedded_runtime(process->program->elf->machine)->shim;
	struct node *node =
		contents_make_file(contents, pool_format(&contents->pool, "%s/shim", folder),
				   image.data, image.size, why, err);
	if (!node)
		return NULL;
	uint64_t offset = embedded_find(image, SHIM_MARK);
	edits_patch(contents_edits(contents, node), offset, &settings, sizeof settings);
	node->flags = ENTRY_EXECUTABLE;
	node->slot = pool_new(&contents->pool, struct node_slot);
	node->slot->slot = (struct slot){ .offset = offset + offsetof(struct shim_settings, root),
					  .size = sizeof settings.root };
	return node;
}

static const struct node *find_or_make_shim(struct shims *shims, const struct process *process,
					    struct error *err)
{
	struct plan *plan = shims->plan;
	cleanup(library_path_free) struct library_path path = { 0 };
	if (library_path_make(plan, process,
			      sizeof((struct shim_settings){ 0 }.text) - RESERVED_ROOM, &path,
			      err) < 0)
		return NULL;

	cleanup_vector string_list parts = { 0 };
	vector_push(&parts, process->interpreter->real);
	vector_each (folder, &path.folders)
		vector_push(&parts, *folder);
	vector_each (link, &path.links) {
		vector_push(&parts, link->name);
		vector_push(&parts, link->file->path);
	}
	const char *key = pool_keep(&plan->contents.pool, string_list_join(&parts, "\n"));
	struct node *shim = table_get(&shims->by_settings, key);
	if (!shim) {
		const char *folder =
			pool_format(&plan->contents.pool, "/" TREE_PRIVATE "/%u", shims->count++);
		shim = make_shim(plan, process, folder, &path, err);
		table_put(&shims->by_settings, key, shim);
	}
	return shim;
}

static int attach_shim(struct shims *shims, const struct process *process, struct error *err)
{
	struct plan *plan = shims->plan;
	const struct node *shim = find_or_make_shim(shims, process, err);
	if (!shim)
		return -1;
	struct node *program = contents_of(&plan->contents, process->program->real);
	cleanup(elf_image_close) struct elf_image image;
	if (resolver_open_image(&plan->resolver, program->origin, &image) < 0 ||
	    !elf_image_segment(&image, PT_INTERP))
		return fail(err, cure("pack again"), "%s changed while it was packed",
			    program->origin);
	program->slot = pool_new(&plan->contents.pool, struct node_slot);
	*program->slot = (struct node_slot){ interpreter_slot_find(&image), shim };
	return plan_loads_drivers(plan, process) ? gpu_add_probe(plan, shim, err) : 0;
}

int shims_add(struct plan *plan, struct error *err)
{
	struct shims shims = { .plan = plan };
	int result = 0;
	vector_each (process, &plan->processes)
		if (result == 0 && (*process)->interpreter)
			result = attach_shim(&shims, *process, err);
	table_free(&shims.by_settings);
	return result;
}
