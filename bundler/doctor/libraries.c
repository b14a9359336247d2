#include "bundler/doctor/doctor.h"
#include "bundler/elf/symbols.h"
#include "bundler/resolve/bindings.h"
#include "bundler/resolve/search.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

enum { SYMBOLS_NAMED = 5 };

#define format(examination, ...) pool_format(&(examination)->findings->pool, __VA_ARGS__)

static bool same_content(const struct source_path *first, const struct source_path *second)
{
	cleanup(mapping_close) struct mapping a = { 0 }, b = { 0 };
	return first == second || (source_map(first, &a) == 0 && source_map(second, &b) == 0 &&
				   mappings_equal(&a, &b));
}

/* Where the loader looks, and where a vendor would put a library. */
static void list_likely_folders(const struct process *process, const char *name,
				search_folder_list *folders)
{
	static const char *const nearby[] = { ".", "lib", "lib64", "../lib", "../lib64" };
	for (size_t i = 0; i < COUNT(nearby); i++)
		vector_push(folders, (struct search_folder){
					     .path = source_join(process->program->real->folder,
								 nearby[i]) });
	vector_each (object, &process->objects)
		search_own_folders(process, *object, folders);
	search_common_folders(process, folders);
	const struct source_path *cached = search_ld_cache(process, name);
	if (cached && cached->folder)
		vector_push(folders, (struct search_folder){ .path = cached->folder });
}

/* A build of the library that is not the `loaded` one, which may be null. Null if there is none. */
static const struct source_path *find_other_build(const struct process *process, const char *name,
						  const struct object *loaded)
{
	cleanup_vector search_folder_list folders = { 0 };
	list_likely_folders(process, name, &folders);
	vector_each (folder, &folders) {
		const struct source_path *place =
			source_place(source_join(folder->path, path_name(name)));
		const struct elf_facts *elf = resolver_elf(process->resolver, place);
		if (elf && elf_same_machine(elf, process->program->elf) &&
		    (!loaded || !same_content(source_real(place), loaded->real)))
			return place;
	}
	return NULL;
}

static const char *cure_with_folder(const struct examination *examination,
				    const struct process *process,
				    const struct source_path *library)
{
	const char *folder = shell_word(&examination->findings->pool, library->folder->text);
	return cure_pack_line(examination, process->program->elf,
			      format(examination, " -L %s", folder));
}

static void explain_missing(const struct examination *examination, const struct process *process,
			    const struct problem *problem)
{
	const struct elf_facts *elf = process->program->elf;
	if (problem->is_for_other_machine)
		findings_add(examination->findings, "wrong-architecture", SEVERITY_ERROR,
			     format(examination,
				    "the only %s here is for a different CPU architecture than "
				    "this %s file",
				    problem->name, elf_machine_text(elf)),
			     format(examination, "get its %s build", elf_machine_text(elf)));

	const struct source_path *other = find_other_build(process, problem->name, NULL);
	const char *advice;
	if (other)
		advice = format(examination,
				"the library is at %s, where the loader does not search: %s",
				other->text, cure_with_folder(examination, process, other));
	/* A release has musl's loader, but its other libraries are built for glibc. */
	else if (elf_is_musl_program(elf))
		advice = format(examination,
				"get a musl build of the library, and pack with its directory: %s",
				cure_pack_line(examination, elf, " -L DIR"));
	else
		advice = cure_with_release(examination, elf);
	findings_add(examination->findings, "missing-library", SEVERITY_ERROR, problem->message,
		     advice);
}

static void explain_problem(const struct examination *examination, const struct process *process,
			    const struct problem *problem)
{
	struct findings *findings = examination->findings;
	switch (problem->kind) {
	case PROBLEM_SYMBOL_VERSION:
		findings_add(findings, "symbol-version", SEVERITY_ERROR, problem->message,
			     cure_with_release(examination, process->program->elf));
		break;
	case PROBLEM_TRUNCATED_LIBRARY:
		findings_add(findings, "truncated", SEVERITY_ERROR, problem->message,
			     problem->cure);
		break;
	case PROBLEM_BAD_LIBRARY:
		findings_add(findings, "missing-library", SEVERITY_ERROR, problem->message,
			     problem->cure);
		break;
	default:
		explain_missing(examination, process, problem);
	}
}

static void find_shadowed(const struct examination *examination, const struct process *process)
{
	vector_each (lookup, &process->lookups) {
		const struct source_path *other =
			find_other_build(process, lookup->name, lookup->object);
		if (other)
			findings_add(
				examination->findings, "shadowed-library", SEVERITY_WARNING,
				format(examination,
				       "there are two builds of %s: the loader uses %s, not %s",
				       lookup->name, lookup->path->text, other->text),
				format(examination,
				       "if the program was built for the second, pack it with that "
				       "one: %s",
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

static bool defines_prefix(const struct source_path *real, const char *prefix, size_t length)
{
	struct prefix_search search = { .prefix = prefix, .length = length };
	cleanup(elf_image_close) struct elf_image image;
	if (open_elf_image(real, &image) == 0)
		elf_each_symbol(&image, match_prefix, &search);
	return search.found;
}

static bool is_jni_library(const struct source_path *real)
{
	return defines_prefix(real, "Java_", strlen("Java_"));
}

/* A plug-in may leave symbols to the program that loads it. But where one of its own needs has
 * others like the missing one, that need is the wrong build. */
static const struct object *find_wrong_build(const struct unlisted_symbol *symbol)
{
	/* A C++ name starts with its namespace or class, and a C name with a short prefix. */
	size_t length = text_after(symbol->name, "_Z") ? 12 : 4;
	vector_each (need, &symbol->user->needs)
		if (*need && !is_part_of_libc(*need) &&
		    defines_prefix((*need)->real, symbol->name, length))
			return *need;
	return NULL;
}

static void explain_undefined(const struct examination *examination, const struct process *process,
			      const struct unlisted_symbol *first, const string_list *names,
			      size_t count)
{
	const struct object *wrong = find_wrong_build(first);
	bool is_program = !elf_is_library(process->program->elf);
	bool stops_program =
		is_program && (first->user == process->program || first->user->elf->binds_now);
	bool is_fatal = wrong || stops_program || is_jni_library(first->user->real);
	cleanup_free char *list = string_list_join(names, ", ");
	const char *message =
		format(examination, "%s requires %s%s, which no library here defines",
		       first->user->real->text, list, count > names->count ? " and more" : "");
	if (wrong)
		message = format(examination, "%s: it was built against another build of %s",
				 message, wrong->path->text);
	const char *cure =
		format(examination, "%spack it with the library that it was built against: %s",
		       is_fatal ? "" :
				  "none is needed if the program that loads it defines these "
				  "symbols; otherwise ",
		       cure_pack_line(examination, process->program->elf, " -L DIR"));
	/* A library that is too old lacks both a symbol version and its symbols. */
	if (cure_names_release(examination))
		cure = cure_with_release(examination, process->program->elf);
	findings_add(examination->findings, "undefined-symbol",
		     is_fatal ? SEVERITY_ERROR : SEVERITY_WARNING, message, cure);
}

static void explain_underlinking(const struct examination *examination,
				 const struct process *process,
				 const struct unlisted_symbol *symbol)
{
	if (!symbol->order_matters) {
		findings_add(
			examination->findings, "underlinked", SEVERITY_INFO,
			format(examination,
			       "%s uses %s from %s without listing that library as a dependency; "
			       "no constructor depends on it, so this is harmless here",
			       symbol->user->path->text, symbol->name,
			       symbol->provider->path->text),
			"");
		return;
	}
	const char *advice = "relink it against that library";
	if (!symbol->would_rebind)
		advice = format(examination, "%s, or let holdall repair the order: %s", advice,
				cure_pack_line(examination, process->program->elf, ""));
	findings_add(examination->findings, "underlinked", SEVERITY_WARNING,
		     format(examination,
			    "%s uses %s from %s without listing that library as a dependency, so "
			    "it may be initialised first and crash before main",
			    symbol->user->path->text, symbol->name, symbol->provider->path->text),
		     advice);
}

static void examine_symbols(const struct examination *examination, const struct process *process)
{
	cleanup_vector unlisted_symbol_list unlisted = { 0 };
	bindings_find_unlisted(process, &unlisted);
	vector_each (object, &process->objects) {
		cleanup_vector string_list names = { 0 };
		const struct unlisted_symbol *first = NULL;
		size_t count = 0;
		vector_each (symbol, &unlisted) {
			if (symbol->user != *object)
				continue;
			if (symbol->provider) {
				explain_underlinking(examination, process, symbol);
				continue;
			}
			if (!first)
				first = symbol;
			if (count++ < SYMBOLS_NAMED)
				vector_push(&names, symbol->name);
		}
		if (first)
			explain_undefined(examination, process, first, &names, count);
	}
}

static void examine_as_jni(const struct examination *examination, const struct process *process)
{
	const struct source_path *real = process->program->real;
	if (!elf_is_library(process->program->elf) || !is_jni_library(real))
		return;
	const char *folder = real->folder->text;
	if (!text_ends_with(folder, "/jni") && !strstr(folder, "/jvm/") &&
	    !string_list_has(&process->loader->default_folders, folder))
		findings_add(examination->findings, "jni-library-path", SEVERITY_WARNING,
			     format(examination,
				    "%s is a JNI library outside Java's default java.library.path, "
				    "so System.loadLibrary throws UnsatisfiedLinkError",
				    real->text),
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
	/* Every symbol of a missing library is undefined, so listing them would add nothing. */
	if (has_all)
		examine_symbols(examination, process);
	examine_as_jni(examination, process);
}
