/* The interpreter that every bundled program names.
 *
 * It maps the bundled loader, sets LD_LIBRARY_PATH and LD_PRELOAD for it, and restores both before
 * any constructor runs: under glibc from the loader's own constructor, and under musl from the
 * program's entry point, which comes before the constructors there. */
#include "runtime/shim/loader.h"
#include "runtime/shim/paths.h"

#include <linux/fcntl.h>
#include <linux/mman.h>

/* entry.S frees this many words. A multiple of four keeps the stack aligned. */
enum { GAP = 4, TEMPORARY_VARIABLES = 2 };

void shim_resume(void);
word shim_start(word *stack);
word shim_finish(void);
/* gdb looks for this name in a program's interpreter, and reads the list of libraries here. */
__attribute__((visibility("default"), noinline)) void _dl_debug_state(void);

static struct {
	struct {
		const char **slot;
		const char *callers;
	} replaced[TEMPORARY_VARIABLES];
	word *gap;
	word *entry_slot;
	word program_entry;
	const ELF(Dyn) *program_dynamic;
	const char *loader_path;
	struct loader loader;
} state;

void _dl_debug_state(void)
{
	__asm__ volatile("");
}

/* The mapping keeps the lock after the descriptor is closed, until the process ends or execs.
 * On an overlay it does not; runtime/cache/in_use.c finds the program there. */
static void mark_tree_in_use(void)
{
	long fd = SYSTEM_CALL(openat, AT_FDCWD, path_in_tree("/" TREE_LOCK),
			      O_RDONLY | O_CLOEXEC | O_LARGEFILE);
	if (fd < 0)
		return;
	SYSTEM_CALL(flock, fd, LOCK_SH);
	map_memory(0, 1, PROT_NONE, MAP_PRIVATE, fd, 0);
	SYSTEM_CALL(close, fd);
}

/* Gives the environment's end if there is none. */
static const char **find_variable(const char **environment, const char *prefix)
{
	while (environment < (const char **)state.gap && !after_prefix(*environment, prefix))
		environment++;
	return environment;
}

static const char *callers_value(const char **environment, const char *prefix)
{
	const char **slot = find_variable(environment, prefix);
	return slot < (const char **)state.gap ? after_prefix(*slot, prefix) : NULL;
}

/* Of two variables with one name, musl reads the first and glibc the last: so the new value goes
 * both over the caller's first and into the gap at the end. */
static void set_for_loader(int index, const char **environment, const char *prefix,
			   const char *(*make_variable)(const char *callers))
{
	const char **slot = find_variable(environment, prefix), **end = (const char **)state.gap;
	const char *variable = make_variable(callers_value(environment, prefix));
	if (!variable)
		return;
	end[index] = variable;
	if (slot < end) {
		state.replaced[index].slot = slot;
		state.replaced[index].callers = *slot;
		*slot = variable;
	}
}

static void take_back(void)
{
	if (!state.gap)
		return;
	for (int i = 0; i < TEMPORARY_VARIABLES; i++)
		if (state.replaced[i].slot)
			*state.replaced[i].slot = state.replaced[i].callers;
	/* The gap ends the environment and then pads the auxiliary vector, which programs find by
	 * walking past that end. The old end becomes the last pair's value. */
	state.gap[0] = state.gap[2] = 0;
	state.gap[1] = state.gap[3] = AT_IGNORE;
	state.gap = NULL;
	*state.entry_slot = state.program_entry;

	loader_correct_name(&state.loader, state.program_dynamic, state.loader_path);
	_dl_debug_state();
}

word shim_finish(void)
{
	take_back();
	return state.program_entry;
}

static word *find_auxiliary(word *vector, word type)
{
	while (vector[0] != AT_NULL && vector[0] != type)
		vector += 2;
	return vector + 1;
}

static const ELF(Dyn) *find_program_dynamic(word *auxiliary)
{
	const ELF(Phdr) *headers = (const ELF(Phdr) *)*find_auxiliary(auxiliary, AT_PHDR);
	word count = *find_auxiliary(auxiliary, AT_PHNUM), base = 0;
	for (word i = 0; i < count; i++) {
		if (headers[i].p_type == PT_PHDR)
			base = (word)headers - headers[i].p_vaddr;
		if (headers[i].p_type == PT_DYNAMIC)
			return (const ELF(Dyn) *)(base + headers[i].p_vaddr);
	}
	return NULL;
}

word shim_start(word *stack)
{
	/* Slide argc, argv and the environment down, to open a gap before the environment's end. */
	word *from = stack, *to = stack - GAP;
	const char **environment = (const char **)to + stack[0] + 2;
	while (to < (word *)environment || *from)
		*to++ = *from++;
	word *auxiliary = from + 1;
	state.gap = to;

	mark_tree_in_use();
	paths_find_host_folders(callers_value(environment, "LD_PRELOAD="));
	state.loader_path = loader_path();
	loader_map(state.loader_path, *find_auxiliary(auxiliary, AT_PAGESZ), &state.loader);
	if (shim_settings.flags & SHIM_GLIBC)
		loader_set_constructor(&state.loader, take_back);

	for (int i = 0; i < GAP; i++)
		state.gap[i] = (word) "_=";
	set_for_loader(0, environment, "LD_LIBRARY_PATH=", library_path_variable);
	set_for_loader(1, environment, "LD_PRELOAD=", preload_variable);

	state.program_dynamic = find_program_dynamic(auxiliary);
	*find_auxiliary(auxiliary, AT_BASE) = state.loader.base;
	state.entry_slot = find_auxiliary(auxiliary, AT_ENTRY);
	state.program_entry = *state.entry_slot;
	*state.entry_slot = (word)shim_resume;
	return state.loader.entry;
}
