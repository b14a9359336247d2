/* Takes the programs that a Python package runs to compile code while it runs.
 *
 * They are large, and many programs that have such a package never compile anything. So they come
 * only if the program's own code or its traced run uses the package for that, or if the first of
 * them is packed anyway. Otherwise a warning names that one. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/gather/gatherers/jit_tools.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fnmatch.h>

struct jit {
	const char *name;
	const char *marker; /* a file of the package that only compiling uses */
	const char *words[3]; /* one of which a script that compiles holds */
	const char *programs[4]; /* the compiler, and others from its folder */
	bool builds_modules; /* for Python; otherwise it builds only GPU code */
	bool is_on_request; /* it counts only if an option or the trace names the compiler */
};

static const struct jit jits[] = {
	{ .name = "torch.compile",
	  .marker = "*/torch/_inductor/*compile_fx.*", /* or its bytecode */
	  .words = { "torch.compile", ".compile()" },
	  /* It runs Triton on a GPU, and hashes its headers with openssl. */
	  .programs = { "g++", "gcc", "openssl" },
	  .builds_modules = true },
	{ .name = "Triton",
	  .marker = "*/triton/backends/*/driver.c",
	  .words = { "import triton", "from triton" },
	  .programs = { "gcc" },
	  .builds_modules = true },
	{ .name = "JAX",
	  .marker = "*/jax_plugins/xla_cuda*/xla_cuda_plugin.so",
	  .words = { "import jax", "from jax" },
	  .programs = { "ptxas", "nvlink", "fatbinary" } },
	/* Any other package that builds modules, such as cffi. */
	{ .name = "Python",
	  .marker = "*/python3.*/os.py",
	  .programs = { "gcc" },
	  .builds_modules = true,
	  .is_on_request = true },
};

struct progress {
	const struct source_path *marker; /* null until the package is met */
	const struct source_path *program; /* the first of its programs; null if not installed */
	bool is_used, has_asked, is_complete;
};

struct state {
	size_t next_file, next_part, next_mention;
	struct progress of[COUNT(jits)];
};

static bool is_marker(const struct jit *jit, const struct source_path *path)
{
	return fnmatch(jit->marker, path->text, 0) == 0;
}

static void note_package(const struct gathering *so_far, const struct jit *jit,
			 struct progress *progress, struct wants *wants)
{
	vector_each (path, &so_far->facts.traced)
		if (is_marker(jit, *path))
			progress->is_used = true;
	vector_each (file, &so_far->facts.traced_others)
		if (is_marker(jit, file->path))
			progress->is_used = true;
	progress->program = jit_find_program(so_far, progress->marker, jit->programs[0]);
	if (progress->program)
		vector_push(&wants->facts.omissions, (struct omission){ .kind = OMITTED_COMPILER,
									.path = progress->program,
									.user = jit->name });
}

static bool was_requested(const struct gathering *so_far, const char *program)
{
	vector_each (given, &so_far->request->additions)
		if (text_equal(path_name(*given), program))
			return true;
	vector_each (path, &so_far->facts.traced)
		if (text_equal((*path)->name, program))
			return true;
	return string_list_has(&so_far->request->packages, program);
}

static void find_packages(struct state *state, const struct gathering *so_far, struct wants *wants)
{
	for (; state->next_file < so_far->files.count; state->next_file++) {
		const struct source_path *place = so_far->files.items[state->next_file]->place;
		for (size_t i = 0; i < COUNT(jits); i++) {
			if (state->of[i].marker || !is_marker(&jits[i], place))
				continue;
			if (jits[i].is_on_request && !was_requested(so_far, jits[i].programs[0]))
				continue;
			state->of[i].marker = place;
			note_package(so_far, &jits[i], &state->of[i], wants);
		}
	}
}

static void read_own_code(struct state *state, const struct gathering *so_far)
{
	for (; state->next_part < so_far->parts.count; state->next_part++) {
		const struct part *part = &so_far->parts.items[state->next_part];
		if (!jit_is_own_script(so_far, part))
			continue;
		for (size_t i = 0; i < COUNT(jits); i++)
			for (const char *const *word = jits[i].words; *word; word++)
				if (source_contains(part->place, *word))
					state->of[i].is_used = true;
	}
}

static struct jit_tools tools_of(const struct gathering *so_far, const struct jit *jit,
				 const struct progress *progress, struct wants *wants)
{
	return (struct jit_tools){
		.so_far = so_far,
		.wants = wants,
		.user = jit->name,
		.reason = wants_reason(wants, REASON_OTHER, progress->marker,
				       "used by %s to compile code", jit->name),
	};
}

/* It comes alone at first, since it may be excluded. */
static void want_first_program(const struct gathering *so_far, const struct jit *jit,
			       const struct progress *progress, struct wants *wants)
{
	const struct jit_tools tools = tools_of(so_far, jit, progress, wants);
	if (progress->program)
		jit_want_program(&tools, progress->program);
	else
		warn("left-out-program", cure("install it and pack again"),
		     "%s compiles code with %s, which is not installed", jit->name,
		     jit->programs[0]);
}

static void want_the_rest(const struct gathering *so_far, const struct jit *jit,
			  const struct progress *progress, struct wants *wants)
{
	const struct jit_tools tools = tools_of(so_far, jit, progress, wants);
	for (const char *const *name = jit->programs; *name; name++) {
		const struct source_path *program = source_join(progress->program->folder, *name);
		if (source_is_file(program))
			jit_want_program(&tools, program);
	}
	if (jit->builds_modules)
		jit_want_headers(&tools, progress->program);
	else
		jit_want_libdevice(&tools, progress->program);
}

static void advance(const struct gathering *so_far, const struct jit *jit,
		    struct progress *progress, struct wants *wants)
{
	if (gathering_find(so_far, source_real(progress->program))) {
		want_the_rest(so_far, jit, progress, wants);
		progress->is_complete = true;
	} else if (progress->is_used && !progress->has_asked) {
		want_first_program(so_far, jit, progress, wants);
		progress->has_asked = true;
	}
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	if (!gathering_is_thorough(so_far))
		return 0;
	find_packages(state, so_far, wants);
	read_own_code(state, so_far);
	bool has_linker = false;
	for (size_t i = 0; i < COUNT(jits); i++) {
		struct progress *progress = &state->of[i];
		if (progress->marker && !progress->is_complete)
			advance(so_far, &jits[i], progress, wants);
		if (progress->is_complete && jits[i].builds_modules)
			has_linker = true;
	}
	if (has_linker)
		for (; state->next_mention < so_far->facts.mentions.count; state->next_mention++)
			jit_serve_to_linker(
				so_far, &so_far->facts.mentions.items[state->next_mention], wants);
	return 0;
}

const struct gatherer jit_gatherer = { .state_size = sizeof(struct state), .run = run };
