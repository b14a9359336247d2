#include "bundler/plan/repairs.h"

#include "bundler/elf/dynamic_section.h"
#include "common/base/path.h"

static int repair_object(struct plan *plan, const struct process *process,
			 const struct object *object, struct error *err)
{
	struct node *node = contents_of(&plan->contents, object->real);
	if (!node || node->is_repaired)
		return 0;
	node->is_repaired = true;
	if (object == process->interpreter) {
		node->edits = process->loader->closing;
		return 0;
	}
	size_t depth = path_depth(node->path) - 1;
	int64_t new_tag = node->new_search_tag == (object->elf->runpath ? DT_RUNPATH : DT_RPATH) ?
				  0 :
				  node->new_search_tag;
	if (!new_tag && !(node->edits && node->edits->new_needs.count) &&
	    !search_paths_need_repair(object->elf, depth))
		return 0;
	cleanup(elf_image_close) struct elf_image image;
	if (resolver_open_image(&plan->resolver, object->real, &image) < 0)
		return fail_errno(err, cure("check its disk"), "cannot read %s", object->real);
	if (!dynamic_section_repair(&image, depth, new_tag, contents_edits(&plan->contents, node)))
		return fail(err, cure("link it again with all the libraries that it uses"),
			    "%s: its dynamic section has no room for a repair", object->real);
	return 0;
}

int repairs_add(struct plan *plan, struct error *err)
{
	vector_each (process, &plan->processes)
		vector_each (object, &(*process)->objects)
			if ((*process)->interpreter &&
			    repair_object(plan, *process, *object, err) < 0)
				return -1;
	return 0;
}
