#include "bundler/link/redirect_library.h"

#include "bundler/embedded/embedded.h"
#include "runtime/redirect/table.h"

static char *library_path(uint32_t machine)
{
	return xformat("/" TREE_PRIVATE "/redirect-%s.so", machine_name(machine));
}

const struct tree_node *redirect_library_find(const struct tree *tree, uint32_t machine)
{
	cleanup_free char *path = library_path(machine);
	return tree_at(tree, path);
}

int redirect_library_add(struct tree *tree, const struct process *process, struct preload *preload,
			 struct error *err)
{
	uint32_t machine = process->program->elf->machine;
	const struct tree_node *library = redirect_library_find(tree, machine);
	if (!library) {
		cleanup_free char *path = library_path(machine);
		struct embedded image = embedded_runtime(machine)->redirect;
		library = tree_add_file(tree, path, image.data, image.size, &runtime_reason, err);
	}
	if (!library)
		return -1;
	*preload = (struct preload){ .path = library->path,
				     .is_only_for_root = !tree_at(tree, "/" REDIRECT_TABLE) };
	return 0;
}
