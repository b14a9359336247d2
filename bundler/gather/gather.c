#include "bundler/gather/gather.h"

#include "bundler/gather/missing_modules.h"
#include "bundler/gather/missing_toolkit.h"
#include "bundler/gather/omissions.h"
#include "bundler/gather/take.h"

#include <stdlib.h>

static int begin(const struct gather_call *call, struct gathering *gathering, struct error *err)
{
	const struct request *request = call->request;
	*gathering = (struct gathering){ .request = request,
					 .source = call->source,
					 .locked_paths = call->locked_paths };
	gathering->packages = packages_new(call->source);
	gathering->resolver = pool_new(&gathering->pool, struct resolver);
	resolver_init(gathering->resolver, call->source);
	vector_each (name, &request->host_libraries)
		vector_push(&gathering->resolver->host_libraries, *name);
	vector_each (given, &request->library_folders)
		if (resolver_add_folder(gathering->resolver, *given, err) < 0)
			return request_blame(request, *given, err);
	if (placement_init(&gathering->placement, request, call->source, &gathering->pool, err) < 0)
		return -1;
	exclusions_init(&gathering->exclusions, request, call->source, &gathering->placement);
	return 0;
}

/* Returns 1 if the gatherer had anything to say. */
static int ask(const struct gather_call *call, const struct gatherer *gatherer, void *state,
	       struct gathering *gathering, struct error *err)
{
	struct wants wants = { .pool = &gathering->pool };
	int result = gatherer->run(state, gathering, &wants, err);
	if (result == 0)
		result = take_wants(call, gathering, &wants, err);
	free(wants.files.items);
	facts_free(&wants.facts);
	return result;
}

/* After each change the first gatherer is asked again. So a gatherer runs only when all those
 * before it are content, and the loop ends when the last one is. */
static int run_gatherers(const struct gather_call *call, void *const *states,
			 struct gathering *gathering, struct error *err)
{
	for (size_t i = 0; call->gatherers[i];) {
		int has_changed = ask(call, call->gatherers[i], states[i], gathering, err);
		if (has_changed < 0)
			return -1;
		i = has_changed ? 0 : i + 1;
	}
	return 0;
}

static int check_exclusions(const struct gathering *gathering, struct error *err)
{
	cleanup_vector source_path_list places = { 0 };
	vector_each (file, &gathering->files)
		vector_push(&places, (*file)->place);
	return exclusions_check(&gathering->exclusions, gathering->request, &places, err);
}

int gather(const struct gather_call *call, struct gathering *gathering, struct error *err)
{
	if (begin(call, gathering, err) < 0)
		return -1;
	cleanup_vector VECTOR(void *) states = { 0 };
	for (size_t i = 0; call->gatherers[i]; i++)
		vector_push(&states, xcalloc(call->gatherers[i]->state_size, 1));

	int result = run_gatherers(call, states.items, gathering, err);

	for (size_t i = 0; call->gatherers[i]; i++) {
		if (call->gatherers[i]->release)
			call->gatherers[i]->release(states.items[i]);
		free(states.items[i]);
	}
	if (result < 0)
		return -1;
	omissions_warn(gathering);
	missing_modules_warn(gathering);
	missing_toolkit_warn(gathering);
	return check_exclusions(gathering, err);
}
