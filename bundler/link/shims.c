#include "bundler/link/shims.h"

#include "bundler/elf/interpreter_slot.h"
#include "bundler/embedded/embedded.h"
#include "bundler/link/redirect_library.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "runtime/shim/settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Of the settings' text, for all but the library folders. */
enum { RESERVED_ROOM = 4096 };

struct shims {
	struct tree *tree;
	const added_need_list *added_needs;
	struct search_changes *changes;
	struct table by_settings;
	struct table link_folders; /* by their links */
	unsigned count;
	struct table plugins_by_host; /* the requirements of each plug-in host, by its program */
};

/* The process whose plug-ins this one may open too: one with the same loader. */
static const struct process *plugin_host_for(const struct gathering *gathering,
					     const struct process *process)
{
	const struct process *host = gathering_plugin_host(gathering, process->program->elf);
	return host->interpreter->real == process->interpreter->real ? host : process;
}

bool process_loads_drivers(const struct gathering *gathering, const struct process *process)
{
	const struct elf_facts *elf = process->program->elf;
	return process->interpreter && process->loader->libc == LIBC_GLIBC &&
	       elf->machine == gathering_drivers(gathering).machine &&
	       process->interpreter->real ==
		       gathering_plugin_host(gathering, elf)->interpreter->real;
}

static const struct requirements *plugin_requirements(struct shims *shims,
						      const struct process *process)
{
	const struct process *host = plugin_host_for(shims->tree->gathering, process);
	struct requirements *requirements =
		table_get(&shims->plugins_by_host, host->program->real->key);
	if (!requirements) {
		requirements = pool_new(&shims->tree->pool, struct requirements);
		requirements_of_plugins(shims->tree, host, shims->added_needs, requirements);
		table_put(&shims->plugins_by_host, host->program->real->key, requirements);
	}
	return requirements;
}

/* The folder that holds these links; null on failure. Programs with the same links share one. */
static const char *find_or_make_links(struct shims *shims, const struct library_path *path,
				      struct error *err)
{
	struct tree *tree = shims->tree;
	cleanup_vector string_list parts = { 0 };
	vector_each (link, &path->links) {
		vector_push(&parts, link->name);
		vector_push(&parts, link->file->path);
	}
	cleanup_free char *key = string_list_join(&parts, "\n");
	const char *folder = table_get(&shims->link_folders, key);
	if (folder)
		return folder;

	folder = pool_format(&tree->pool, "/" TREE_PRIVATE "/%u/lib", shims->count);
	table_put(&shims->link_folders, pool_keep(&tree->pool, steal(key)), folder);
	vector_each (link, &path->links) {
		cleanup_free char *place = path_join(folder, link->name);
		if (!tree_add_link(tree, place, link->file->path, &runtime_reason, err))
			return NULL;
	}
	return folder;
}

/* The library path as the shim reads it, for the caller to free; null on failure. */
static char *join_folders(struct shims *shims, const struct library_path *path, struct error *err)
{
	cleanup_vector string_list folders = { 0 };
	if (path->links.count) {
		const char *links = find_or_make_links(shims, path, err);
		if (!links)
			return NULL;
		vector_push(&folders, links);
	}
	vector_each (folder, &path->folders)
		vector_push(&folders, *folder);
	return string_list_join(&folders, ":");
}

static struct shim_settings settings_for(struct tree *tree, const struct process *process,
					 const char *folders)
{
	struct preload preload = redirect_library_preload(tree, process);

	struct shim_settings settings = { .mark = SHIM_MARK };
	if (process->loader->libc == LIBC_GLIBC)
		settings.flags |= SHIM_GLIBC;
	if (gathering_takes_from_host(tree->gathering))
		settings.flags |= SHIM_HOST_LIBRARIES;
	if (process_loads_drivers(tree->gathering, process))
		settings.flags |= SHIM_DRIVERS;
	if (preload.is_only_for_root)
		settings.flags |= SHIM_PRELOAD_ONLY_FOR_ROOT;
	char *end = stpcpy(settings.text, tree_of(tree, process->interpreter->real)->path);
	end = stpcpy(end + 1, folders);
	stpcpy(end + 1, preload.path);
	return settings;
}

/* `image` is a program with the shim's settings in it. */
static struct tree_node *add_with_settings(struct tree *tree, const char *path,
					   struct embedded image,
					   const struct shim_settings *settings, struct error *err)
{
	struct tree_node *node =
		tree_add_file(tree, path, image.data, image.size, &runtime_reason, err);
	if (!node)
		return NULL;
	uint64_t offset = embedded_find(image, SHIM_MARK);
	edits_patch(tree_edits(tree, node), offset, settings, sizeof *settings);
	struct slot *root = pool_new(&tree->pool, struct slot);
	*root = (struct slot){ .offset = offset + offsetof(struct shim_settings, root),
			       .size = sizeof settings->root };
	node->slot = root;
	node->flags = ENTRY_EXECUTABLE;
	return node;
}

/* The stand-in for ldconfig takes its library path from the program that has the plug-ins. */
static bool needs_ldconfig(const struct tree *tree, const struct process *process)
{
	const struct elf_facts *elf = process->program->elf;
	if (tree_at(tree, "/" TREE_LDCONFIG) ||
	    process != gathering_plugin_host(tree->gathering, elf))
		return false;
	vector_each (directive, &tree->gathering->facts.directives)
		if (directive->kind == DIRECTIVE_SETTING && directive->machine == elf->machine &&
		    text_equal(directive->text, "ldconfig"))
			return true;
	return false;
}

static struct tree_node *make_shim(struct shims *shims, const struct process *process,
				   const char *folders, struct error *err)
{
	struct tree *tree = shims->tree;
	const struct runtime *runtime = embedded_runtime(process->program->elf->machine);
	const struct shim_settings settings = settings_for(tree, process, folders);
	if (needs_ldconfig(tree, process) &&
	    !add_with_settings(tree, "/" TREE_LDCONFIG, runtime->ldconfig, &settings, err))
		return NULL;
	cleanup_free char *path = xformat("/" TREE_PRIVATE "/%u/shim", shims->count++);
	return add_with_settings(tree, path, runtime->shim, &settings, err);
}

static const struct tree_node *find_or_make_shim(struct shims *shims, const struct process *process,
						 struct error *err)
{
	cleanup(requirements_free) struct requirements start = { 0 };
	requirements_of_start(shims->tree, process, shims->added_needs, &start);
	const struct library_path_call call = {
		.tree = shims->tree,
		.process = process,
		.start = &start,
		.plugins = plugin_requirements(shims, process),
		.room = sizeof((struct shim_settings){ .flags = 0 }.text) - RESERVED_ROOM,
	};
	cleanup(library_path_free) struct library_path path = { 0 };
	if (library_path_make(&call, &path, shims->changes, err) < 0)
		return NULL;

	cleanup_free char *folders = join_folders(shims, &path, err);
	if (!folders)
		return NULL;
	cleanup_free char *key = xformat("%s\n%s\n%s", process->interpreter->real->key, folders,
					 redirect_library_preload(shims->tree, process).path);
	const struct tree_node *shim = table_get(&shims->by_settings, key);
	if (!shim) {
		shim = make_shim(shims, process, folders, err);
		table_put(&shims->by_settings, pool_keep(&shims->tree->pool, steal(key)), shim);
	}
	return shim;
}

static void point_at_shim(struct tree *tree, struct tree_node *program,
			  const struct elf_image *image, const struct tree_node *shim)
{
	struct slot *slot = pool_new(&tree->pool, struct slot);
	*slot = interpreter_slot_find(image);
	program->slot = slot;
	program->shim = shim;
}

/* The probe asks the CUDA driver what it can do, so it starts as the program does. */
static int add_probe(struct tree *tree, const struct tree_node *shim, struct error *err)
{
	struct drivers drivers = gathering_drivers(tree->gathering);
	struct embedded probe = embedded_runtime(drivers.machine)->probe;
	if (!(drivers.kinds & DRIVER_CUDA) || !probe.size || tree_at(tree, "/" TREE_PROBE))
		return 0;
	struct tree_node *node =
		tree_add_file(tree, "/" TREE_PROBE, probe.data, probe.size, &runtime_reason, err);
	if (!node)
		return -1;
	cleanup_fd int fd = memfd_create("probe", MFD_CLOEXEC);
	if (write_exactly(fd, probe.data, probe.size, 0) < 0)
		return fail_errno(err, cure("free some memory"), "cannot prepare the CUDA probe");
	cleanup(elf_image_close) struct elf_image image;
	elf_image_open(steal_fd(&fd), &image);
	node->flags = ENTRY_EXECUTABLE;
	point_at_shim(tree, node, &image, shim);
	return 0;
}

static int attach_shim(struct shims *shims, const struct process *process, struct error *err)
{
	const struct tree_node *shim = find_or_make_shim(shims, process, err);
	if (!shim)
		return -1;
	const struct source_path *program = process->program->real;
	cleanup(elf_image_close) struct elf_image image;
	if (open_elf_image(program, &image) < 0 || !elf_image_segment(&image, PT_INTERP))
		return fail(err, cure("pack again"), "%s changed while it was packed",
			    program->text);
	point_at_shim(shims->tree, tree_of(shims->tree, program), &image, shim);
	return process_loads_drivers(shims->tree->gathering, process) ?
		       add_probe(shims->tree, shim, err) :
		       0;
}

int shims_add(struct tree *tree, const added_need_list *added_needs, struct search_changes *changes,
	      struct error *err)
{
	struct shims shims = { .tree = tree, .added_needs = added_needs, .changes = changes };
	int result = 0;
	vector_each (process, &tree->gathering->facts.processes)
		if (result == 0 && (*process)->interpreter)
			result = attach_shim(&shims, *process, err);

	cleanup_vector VECTOR(struct requirements *) all = { 0 };
	table_list(&shims.plugins_by_host, &all);
	vector_each (requirements, &all)
		requirements_free(*requirements);
	table_free(&shims.plugins_by_host);
	table_free(&shims.by_settings);
	table_free(&shims.link_folders);
	return result;
}
