/* Finds the GPU code in a bundle, and which of the host's drivers its programs may load. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/resolve/uses.h"

struct state {
	size_t next_object;
	struct table seen; /* by real path */
	uint32_t reported_kinds;
};

static void use_drivers(struct state *state, const struct process *process, uint32_t kinds,
			struct wants *wants)
{
	if (!process->interpreter || !(kinds & ~state->reported_kinds))
		return;
	state->reported_kinds |= kinds;
	vector_push(&wants->facts.driver_uses,
		    (struct driver_use){ .process = process, .kinds = kinds });
}

static bool was_named_by_user(const struct gathering *so_far, const struct object *object)
{
	vector_each (given, &so_far->request->additions)
		if (source_real(source_given(so_far->source, *given)) == object->real ||
		    string_list_has(&object->names, *given))
			return true;
	return false;
}

static void examine(struct state *state, const struct gathering *so_far,
		    struct loaded_object loaded, struct wants *wants)
{
	const struct object *object = loaded.object;
	const struct elf_uses *uses = resolver_uses(so_far->resolver, object->real);
	if (uses->has_cuda || uses->names_cuda_driver)
		use_drivers(state, loaded.process, DRIVER_CUDA, wants);
	if (uses->names_verbs || is_verbs_library(object->path->name))
		use_drivers(state, loaded.process, DRIVER_INFINIBAND, wants);
	if (!uses->has_cuda)
		return;
	struct cuda_file file = uses->cuda;
	file.path = gathering_tree_path(so_far, object->real) + 1;
	file.is_vital = (object->at_start && loaded.process == gathering_main_process(so_far)) ||
			was_named_by_user(so_far, object);
	vector_push(&wants->facts.cuda_files, file);
}

/* The kinds that the request names, or that were met and left out. */
static uint32_t kinds_for_all(const struct gathering *so_far)
{
	uint32_t kinds = so_far->request->require_gpu ? DRIVER_CUDA : 0;
	vector_each (name, &so_far->request->host_libraries)
		kinds |= driver_kind_of(*name);
	vector_each (kind, &so_far->facts.drivers_left_out)
		kinds |= *kind;
	return kinds;
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	for (; state->next_object < so_far->facts.objects.count; state->next_object++) {
		struct loaded_object loaded = so_far->facts.objects.items[state->next_object];
		if (table_add(&state->seen, loaded.object->real->key))
			examine(state, so_far, loaded, wants);
	}

	uint32_t for_all = kinds_for_all(so_far);
	vector_each (process, &so_far->facts.processes) {
		uint32_t kinds = for_all;
		vector_each (need, &(*process)->host_needs)
			kinds |= driver_kind_of(need->name);
		use_drivers(state, *process, kinds, wants);
	}
	if (so_far->request->require_gpu && !state->reported_kinds)
		return fail(
			err, cure("remove the option"),
			"--require-gpu: %s is a static program, which cannot load NVIDIA's driver",
			so_far->facts.commands.items[0].name);
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->seen);
}

const struct gatherer gpu_gatherer = { .state_size = sizeof(struct state),
				       .release = release,
				       .run = run };
