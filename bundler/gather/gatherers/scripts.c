/* A script needs its interpreter to be started from inside the bundle. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/environments/environment.h"
#include "bundler/resolve/script.h"
#include "common/base/path.h"
#include "common/base/warnings.h"

#include <string.h>

struct state {
	size_t next_code;
	struct table seen; /* interpreters, by the name that a script gives */
};

static void want_interpreter(struct state *state, const struct gathering *so_far,
			     const struct source_path *script, const char *name,
			     struct wants *wants)
{
	struct error missing;
	const struct source_path *path =
		script_find_program(so_far->source, script, name, &missing);
	if (!path) {
		warn_of_error("missing-interpreter", &missing);
		return;
	}
	name = pool_copy(wants->pool, name);
	if (!table_add(&state->seen, name))
		return;
	vector_push(&wants->files,
		    (struct want){
			    .path = path,
			    .reason = wants_reason(wants, REASON_OTHER, script, "interpreter of %s",
						   gathering_tree_path(so_far, script)),
			    .need = NEED_EXPECTED,
			    .role = ROLE_LIBRARY,
			    .reach = REACH_TO_RUN,
			    .is_program_name = true,
		    });
	if (!strchr(name, '/'))
		vector_push(&wants->facts.directives,
			    (struct directive){
				    .kind = DIRECTIVE_PROGRAM_NAME, .path = path, .text = name });
}

/* Many modules of an environment start with #!/usr/bin/python3, and are only imported. */
static bool has_stray_first_line(const struct gathering *so_far, const struct want *want,
				 const struct shebang *shebang)
{
	return want->need == NEED_EXPECTED &&
	       gathering_is_in_environment(so_far, source_real(want->path)) &&
	       interpreter_rank(path_name(shebang->run_by_env ?: shebang->interpreter));
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	for (; state->next_code < so_far->code.count; state->next_code++) {
		const struct want *want = &so_far->code.items[state->next_code];
		const struct source_path *real = source_real(want->path);
		struct script script;
		if (!real || resolver_elf(so_far->resolver, real) || !script_read(real, &script))
			continue;
		if (has_stray_first_line(so_far, want, &script.shebang))
			continue;
		want_interpreter(state, so_far, real, script.shebang.interpreter, wants);
		if (script.shebang.run_by_env)
			want_interpreter(state, so_far, real, script.shebang.run_by_env, wants);
	}
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->seen);
}

const struct gatherer scripts_gatherer = { .state_size = sizeof(struct state),
					   .release = release,
					   .run = run };
