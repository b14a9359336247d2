#include "bundler/plan/gpu.h"

#include "bundler/elf/interpreter_slot.h"
#include "bundler/embedded/embedded.h"
#include "bundler/resolve/cuda.h"
#include "common/base/files.h"
#include "common/format/layout.h"
#include "common/system/driver_names.h"

#include <sys/mman.h>

void gpu_want_drivers(struct plan *plan, const struct process *process, uint32_t kinds)
{
	struct drivers *drivers = &plan->launch.drivers;
	uint32_t machine = process->program->elf->machine;
	if (!kinds || !process->interpreter || (drivers->kinds && drivers->machine != machine))
		return;
	drivers->machine = machine;
	drivers->kinds |= kinds;
}

static bool was_named_by_user(struct plan *plan, const struct object *object)
{
	vector_each (given, &plan->request->additions) {
		const char *path = source_user_path(&plan->source, *given);
		const char *real = path ? source_real_path(&plan->source, path) : NULL;
		if ((real && text_equal(real, object->real)) ||
		    string_list_has(&object->names, *given))
			return true;
	}
	return false;
}

void gpu_note_object(struct plan *plan, const struct process *process, const struct object *object)
{
	const struct node *node = contents_of(&plan->contents, object->real);
	if (!node)
		return;
	vector_each (known, &plan->launch.cuda_files)
		if (text_equal(known->path, node->path + 1))
			return;
	struct cuda_file file;
	bool has_code = cuda_describe(&plan->resolver, object, &file);
	if (has_code) {
		file.path = node->path + 1;
		file.is_vital = (file.is_vital && process == plan->processes.items[0]) ||
				was_named_by_user(plan, object);
		vector_push(&plan->launch.cuda_files, file);
	}
	if (has_code || (!(plan->launch.drivers.kinds & DRIVER_CUDA) &&
			 cuda_names_driver(&plan->resolver, object)))
		gpu_want_drivers(plan, process, DRIVER_CUDA);
}

int gpu_note_needs(struct plan *plan, struct error *err)
{
	struct drivers *drivers = &plan->launch.drivers;
	vector_each (process, &plan->processes) {
		vector_each (need, &(*process)->host_needs)
			gpu_want_drivers(plan, *process, driver_kind_of(need->name));
		vector_each (name, &plan->request->host_libraries)
			gpu_want_drivers(plan, *process, driver_kind_of(*name));
		gpu_want_drivers(plan, *process,
				 plan->met_drivers |
					 (plan->request->require_gpu ? DRIVER_CUDA : 0));
	}
	drivers->requires_gpu =
		plan->request->require_gpu || cuda_is_linked(plan->processes.items[0]);
	if (drivers->requires_gpu && !drivers->kinds)
		return fail(
			err, cure("drop the option"),
			"--require-gpu: %s is a static program, which cannot load NVIDIA's driver",
			plan->launch.name);
	return 0;
}

int gpu_add_probe(struct plan *plan, const struct node *shim, struct error *err)
{
	struct drivers *drivers = &plan->launch.drivers;
	struct embedded probe = embedded_runtime(drivers->machine)->probe;
	if (drivers->has_probe || !(drivers->kinds & DRIVER_CUDA) || !probe.size)
		return 0;
	struct contents *contents = &plan->contents;
	struct node *node = contents_make_file(contents, "/" TREE_PROBE, probe.data, probe.size,
					       contents_why_runtime(contents), err);
	if (!node)
		return -1;
	cleanup_fd int fd = memfd_create("probe", MFD_CLOEXEC);
	if (write_exactly(fd, probe.data, probe.size, 0) < 0)
		return fail_errno(err, cure("free some memory"), "cannot prepare the CUDA probe");
	cleanup(elf_image_close) struct elf_image image;
	elf_image_open(steal_fd(&fd), &image);
	node->flags = ENTRY_EXECUTABLE;
	node->slot = pool_new(&contents->pool, struct node_slot);
	*node->slot = (struct node_slot){ interpreter_slot_find(&image), shim };
	drivers->has_probe = true;
	return 0;
}
