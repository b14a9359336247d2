#include "bundler/doctor/doctor.h"
#include "bundler/elf/symbols.h"
#include "bundler/resolve/bindings.h"
#include "bundler/resolve/search.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/elf/ld_cache.h"

#include <string.h>

enum { SYMBOLS_NAMED = 5 };

#define format(examination, ...) pool_format(&(examination)->findings->pool, __VA_ARGS__)

static bool same_content(const struct source *source, const char *first, const char *second)
{
	cleanup(mapping_close) struct mapping a = { 0 }, b = { 0 };
	cleanup_free char *first_path = source_host_path(source, first),
			  *second_path = source_host_path(source, second);
	return mapping_open(first_path, &a) == 0 && mapping_open(second_path, &b) == 0 &&
	       a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Another build of a library, where the loader looks or a vendor would put it; or null. */
static const char *find_other_build(const struct examination *examination,
				    const struct process *process, const char *name,
				    const struct object *loaded)
{
	struct resolver *resolver = examination->resolver;
	cleanup_vector string_list folders = { 0 };
	cleanup_free char *home = path_folder(process->program->real);
	static const char *const nearby[] = { "", "/lib", "/lib64", "/../lib", "/../lib64" };
	for (size_t i = 0; i < COUNT(nearby); i++)
		vector_push(&folders, format(examination, "%s%s", home, nearby[i]));
	vector_each (object, &process->objects)
		search_own_folders(process, *object, &folders);
	search_common_folders(process, &folders);
	struct cursor cache = { .at = resolver->ld_cache.data, .left = resolver->ld_cache.size };
	const char *cached =
		ld_cache_find(ld_cache_parse(cache), process->program->elf->machine, name);
	if (cached)
		vector_push(&folders, pool_keep(&examination->findings->pool, path_folder(cached)));

	vector_each (folder, &folders) {
		const char *place = source_real_place(
			resolver->source, format(examination, "%s/%s", *folder, path_name(name)));
		const char *real = place ? source_real_path(resolver->source, place) : NULL;
		const struct elf_facts *elf = real ? resolver_elf(resolver, real) : NULL;
		if (elf && elf_same_machine(elf, process->program->elf) &&
		    (!loaded || (!text_equal(real, loaded->real) &&
				 !same_content(resolver->source, real, loaded->real))))
			return place;
	}
	return NULL;
}

static const char *cure_with_folder(const struct examination *examination,
				    const struct process *process, const char *library)
{
	struct pool *pool = &examination->findings->pool;
	const char *folder =
		shell_word(pool, pool_keep(pool, path_folder(source_plain_path(library))));
	return cure_pack_line(examination, process->program->elf,
			      format(examination, " -L %s", folder));
}

static void explain_problem(const struct examination *examination, const struct process *process,
			    const struct problem *problem)
{
	struct findings *findings = examination->findings;
	const struct elf_facts *elf = process->program->elf;
	const char *other = problem->kind == PROBLEM_MISSING_LIBRARY ?
				    find_other_build(examination, process, problem->name, NULL) :
				    NULL;
	const char *cure =
		other ? format(examination, "it lies at %s, where the loader does not look: %s",
			       other, cure_with_folder(examination, process, other)) :
			format(examination, "install it, or %s",
			       cure_with_root(examination, elf, "bookworm"));
	if (problem->kind == PROBLEM_SYMBOL_VERSION) {
		findings_add(findings, "symbol-version", SEVERITY_ERROR, problem->message,
			     format(examination,
				    "it was built for a newer library; name that one's folder with "
				    "-L, or %s",
				    cure_with_root(examination, elf, "stable")));
		return;
	}
	if (problem->is_for_other_machine)
		findings_add(findings, "wrong-architecture", SEVERITY_ERROR,
			     format(examination,
				    "the only %s here is for another processor than this %s file",
				    problem->name, elf_machine_text(elf)),
			     format(examination, "get its %s build", elf_machine_text(elf)));
	bool is_truncated =
		problem->kind == PROBLEM_BAD_LIBRARY && strstr(problem->message, "truncated");
	findings_add(findings, is_truncated ? "truncated" : "missing-library", SEVERITY_ERROR,
		     problem->message, problem->kind == PROBLEM_BAD_LIBRARY ? problem->cure : cure);
}

static void find_shadowed(const struct examination *examination, const struct process *process)
{
	vector_each (lookup, &process->lookups) {
		const char *other =
			find_other_build(examination, process, lookup->name, lookup->object);
		if (other)
			findings_add(
				examination->findings, "shadowed-library", SEVERITY_WARNING,
				format(examination,
				       "there are two builds of %s: the loader takes %s, and not "
				       "%s",
				       lookup->name, lookup->path, other),
				format(examination,
				       "if it was built for the second, pack it with that one: %s",
				       cure_with_folder(examination, process, other)));
	}
}

struct prefix_search {
	const char *prefix;
	size_t length;
	bool found;
};

static void match_prefix(void *context, const struct elf_symbol *symbol)
{
	struct prefix_search *search = context;
	search->found |=
		symbol->is_defined && strncmp(symbol->name, search->prefix, search->length) == 0;
}

static bool defines_prefix(const struct resolver *resolver, const char *real, const char *prefix,
			   size_t length)
{
	struct prefix_search search = { prefix, length, false };
	cleanup(elf_image_close) struct elf_image image;
	if (resolver_open_image(resolver, real, &image) == 0)
		elf_each_symbol(&image, match_prefix, &search);
	return search.found;
}

/* A plug-in may leave symbols to the program that loads it. But where one of its own needs has
 * others like the missing one, that need is the wrong build. */
static const struct object *find_wrong_build(const struct resolver *resolver,
					     const struct loose_symbol *symbol)
{
	vector_each (need, &symbol->user->needs)
		if (*need && !is_part_of_libc(*need) &&
		    defines_prefix(resolver, (*need)->real, symbol->name,
				   text_after(symbol->name, "_Z") ? 12 : 4))
			return *need;
	return NULL;
}

static void explain_undefined(const struct examination *examination, const struct process *process,
			      const struct loose_symbol *first, const string_list *names,
			      size_t count)
{
	const struct object *wrong = find_wrong_build(examination->resolver, first);
	bool is_program = !elf_is_library(process->program->elf);
	bool is_fatal =
		wrong ||
		(is_program && (first->user == process->program || first->user->elf->binds_now)) ||
		defines_prefix(examination->resolver, first->user->real, "Java_", 5);
	cleanup_free char *list = string_list_join(names, ", ");
	const char *message =
		format(examination, "%s needs %s%s, which no library here defines",
		       first->user->real, list, count > names->count ? " and more" : "");
	if (wrong)
		message = format(examination, "%s: it was built for another build of %s", message,
				 wrong->path);
	const char *cure =
		format(examination, "%spack it with the library that it was built for: %s",
		       is_fatal ? "" : "nothing, if the program that loads it has them; else ",
		       cure_pack_line(examination, process->program->elf, " -L FOLDER"));
	findings_add(examination->findings, "undefined-symbol",
		     is_fatal ? SEVERITY_ERROR : SEVERITY_WARNING, message, cure);
}

static void explain_underlinking(const struct examination *examination,
				 const struct process *process, const struct loose_symbol *symbol)
{
	if (!symbol->order_matters) {
		findings_add(examination->findings, "underlinked", SEVERITY_INFO,
			     format(examination,
				    "%s uses %s of %s without listing that library; no constructor "
				    "depends on it, so it does no harm here",
				    symbol->user->path, symbol->name, symbol->provider->path),
			     "");
		return;
	}
	findings_add(examination->findings, "underlinked", SEVERITY_WARNING,
		     format(examination,
			    "%s uses %s of %s without listing that library, so it may be "
			    "initialised first and crash before main",
			    symbol->user->path, symbol->name, symbol->provider->path),
		     symbol->would_rebind ?
			     "link it again with that library" :
			     format(examination,
				    "link it again with that library, or let holdall repair the "
				    "order: %s",
				    cure_pack_line(examination, process->program->elf, "")));
}

static void examine_symbols(const struct examination *examination, const struct process *process)
{
	cleanup_vector loose_symbol_list loose = { 0 };
	bindings_find_loose(process, &loose);
	vector_each (object, &process->objects) {
		cleanup_vector string_list names = { 0 };
		const struct loose_symbol *first = NULL;
		size_t count = 0;
		vector_each (symbol, &loose) {
			if (symbol->user != *object)
				continue;
			if (symbol->provider)
				explain_underlinking(examination, process, symbol);
			else if (first = first ?: symbol, count++ < SYMBOLS_NAMED)
				vector_push(&names, symbol->name);
		}
		if (first)
			explain_undefined(examination, process, first, &names, count);
	}
}

static void examine_as_jni(const struct examination *examination, const struct process *process)
{
	const char *real = process->program->real;
	if (!elf_is_library(process->program->elf) ||
	    !defines_prefix(examination->resolver, real, "Java_", 5))
		return;
	cleanup_free char *folder = path_folder(real);
	if (!text_ends_with(folder, "/jni") && !strstr(folder, "/jvm/") &&
	    !string_list_has(&process->loader->default_folders, folder))
		findings_add(examination->findings, "jni-library-path", SEVERITY_WARNING,
			     format(examination,
				    "%s is a JNI library outside Java's default java.library.path, "
				    "so System.loadLibrary throws UnsatisfiedLinkError",
				    real),
			     format(examination,
				    "pass -Djava.library.path, or pack both: holdall pack java "
				    "--add %s%s",
				    shell_word(&examination->findings->pool, examination->given),
				    examination->options));
}

void doctor_examine_libraries(const struct examination *examination, const struct process *process)
{
	bool has_all = true;
	vector_each (problem, &process->problems) {
		explain_problem(examination, process, problem);
		has_all &= problem->kind == PROBLEM_SYMBOL_VERSION;
	}
	find_shadowed(examination, process);
	/* Every symbol of a missing library is undefined, which is no news. */
	if (has_all)
		examine_symbols(examination, process);
	examine_as_jni(examination, process);
}
