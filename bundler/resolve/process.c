#include "bundler/resolve/process.h"

#include "bundler/resolve/search.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"

#include <errno.h>
#include <string.h>

/* What one dlopen, or the start, has loaded so far: breadth first, as the loaders do. */
struct round {
	struct process *process;
	size_t first_new;
	bool at_start;
};

#define format(process, ...) pool_format(&(process)->resolver->pool, __VA_ARGS__)

static void add_problem(struct process *process, enum problem_kind kind,
			const struct object *requester, const char *name, const char *cause,
			const char *cure)
{
	const char *message =
		requester ? format(process, "%s (needed by %s): %s", name, requester->real, cause) :
			    format(process, "%s: %s", name, cause);
	vector_push(&process->problems,
		    (struct problem){ kind, requester, name, message, cure, false });
}

static struct object *add_object(const struct round *round, const char *path, const char *real,
				 const struct object *requester)
{
	struct process *process = round->process;
	struct pool *pool = &process->resolver->pool;
	struct object *object = pool_new(pool, struct object);
	*object = (struct object){ path, real, resolver_elf(process->resolver, real), requester,
				   .at_start = round->at_start };
	pool_adopt(pool, &object->names);
	pool_adopt(pool, &object->needs);
	vector_push(&process->objects, object);
	return object;
}

/* musl's loader is also its libc, and all the libraries that other systems split from that. */
static bool is_part_of_musl(const char *name)
{
	static const char *const stems[] = { "libc.",  "libpthread.", "librt.",	 "libm.",
					     "libdl.", "libutil.",    "libxnet." };
	for (size_t i = 0; i < COUNT(stems); i++)
		if (text_after(name, stems[i]))
			return true;
	return false;
}

static struct object *find_loaded(const struct round *round, const char *name)
{
	const struct process *process = round->process;
	bool is_musl = process->loader->libc == LIBC_MUSL;
	if (is_musl && is_part_of_musl(name))
		return process->interpreter;
	for (size_t i = 0; i < process->objects.count; i++) {
		if (i == process->start_count)
			i = round->first_new;
		if (i == process->objects.count)
			break;
		struct object *object = process->objects.items[i];
		if (string_list_has(&object->names, name) ||
		    (!is_musl && object->elf->soname && text_equal(object->elf->soname, name)))
			return object;
	}
	return NULL;
}

static struct object *find_by_file(const struct process *process, const char *real)
{
	vector_each (object, &process->objects)
		if (text_equal((*object)->real, real))
			return *object;
	return NULL;
}

static void record_lookup(struct process *process, struct lookup lookup)
{
	/* Each requester counts for an $ORIGIN lookup, since its own path is what finds the file.
	 */
	vector_each (known, &process->lookups)
		if (known->object == lookup.object && known->found_by == lookup.found_by &&
		    text_equal(known->name, lookup.name) &&
		    (lookup.found_by != FOUND_BY_ORIGIN || known->requester == lookup.requester))
			return;
	vector_push(&process->lookups, lookup);
}

void process_add_lookup(struct process *process, const char *name, const char *path,
			struct object *object)
{
	record_lookup(process, (struct lookup){ name, path, object, .found_by = FOUND_BY_USER });
}

static bool take_from_host(const struct round *round, const char *name)
{
	struct process *process = round->process;
	if (!string_list_has(&process->resolver->host_libraries, name) && !driver_kind_of(name))
		return false;
	vector_each (need, &process->host_needs)
		if (text_equal(need->name, name))
			return true;
	vector_push(&process->host_needs, (struct host_need){ name, round->at_start });
	return true;
}

/* A plug-in may count on a library that another plug-in brought. */
static struct object *find_in_earlier_round(struct process *process, const char *name)
{
	vector_each (lookup, &process->lookups)
		if (text_equal(lookup->name, name)) {
			struct object *object = lookup->object;
			process_add_lookup(process, name, lookup->path, object);
			return object;
		}
	return NULL;
}

static void report_missing(struct process *process, const struct object *requester,
			   const char *name, const struct search *search)
{
	cleanup_free char *places = string_list_join(&search->sought, ", ");
	const char *cause = strchr(name, '/') ? "not found" : "not found in";
	cause = format(process, "%s %s", cause, strchr(name, '/') ? "at that path" : places);
	if (search->passed_over)
		cause = format(process, "%s (%s)", cause, search->passed_over);
	add_problem(process, PROBLEM_MISSING_LIBRARY, requester, name, cause,
		    format(process,
			   "install it, name its folder with -L, or leave it to the host with "
			   "--host-lib %s",
			   path_name(name)));
	vector_last(&process->problems)->is_for_other_machine = search->met_other_machine;
}

static const char *why_unloadable(const struct process *process, const struct elf_facts *elf)
{
	if (!elf)
		return "it is not an ELF file";
	if (elf->defect)
		return elf->defect;
	if (!elf_same_machine(elf, process->program->elf))
		return format(process, "it is for %s", elf_machine_text(elf));
	return elf->type != ET_DYN ? "it is not a shared library" : NULL;
}

static struct object *load(const struct round *round, const struct object *requester,
			   struct elf_need need)
{
	struct process *process = round->process;
	const char *name = need.name;
	struct object *object = find_loaded(round, name);
	if (object || take_from_host(round, path_name(name)))
		return object;

	struct search search = { process, requester ?: process->program, name, .path = NULL };
	search_run(&search);
	const char *unloadable = search.path ? why_unloadable(process, search.elf) : NULL;
	if (!search.path && !(object = find_in_earlier_round(process, name)) &&
	    need.tag != DT_AUXILIARY)
		report_missing(process, requester, name, &search);
	free_indirect(&search.sought);
	if (unloadable)
		add_problem(process, PROBLEM_BAD_LIBRARY, requester, name,
			    format(process, "found %s, but %s", search.path, unloadable),
			    "replace that file, or name the folder of a good one with -L");
	if (!search.path || unloadable)
		return object;

	object = find_by_file(process, search.real) ?:
			 add_object(round, search.path, search.real, search.requester);
	/* An object from an earlier round is not loaded in this one, and so takes no new name. */
	if (object->at_start == round->at_start && !strchr(name, '/'))
		string_list_add_once(&object->names, name);
	record_lookup(process, (struct lookup){ name, search.path, object, requester,
						search.found_by, round->at_start });
	return object;
}

static const struct object *provider_of(const struct object *object, const char *name)
{
	for (size_t i = 0; i < object->needs.count; i++)
		if (text_equal(object->elf->needs.items[i].name, name))
			return object->needs.items[i];
	return NULL;
}

static void check_versions(struct process *process, const struct object *object)
{
	const char *reported = "";
	vector_each (need, &object->elf->version_needs) {
		const struct object *provider = provider_of(object, need->library);
		/* glibc only warns about a library that has no versions at all. */
		if (!provider || need->weak || provider->elf->versions.count == 0 ||
		    string_list_has(&provider->elf->versions, need->version) ||
		    text_equal(reported, need->library))
			continue;
		reported = need->library;
		add_problem(
			process, PROBLEM_SYMBOL_VERSION, object, need->library,
			format(process, "%s lacks the symbol version %s", provider->path,
			       need->version),
			"name the folder of a newer build with -L, or a newer root with --from");
	}
}

static void finish_round(const struct round *round)
{
	struct process *process = round->process;
	for (size_t i = round->first_new; i < process->objects.count; i++) {
		struct object *object = process->objects.items[i];
		vector_each (need, &object->elf->needs) {
			bool ignored = need->tag != DT_NEEDED && process->loader->libc == LIBC_MUSL;
			struct object *found = ignored ? NULL : load(round, object, *need);
			vector_push(&object->needs, found);
		}
	}
	for (size_t i = round->first_new; i < process->objects.count; i++)
		if (process->loader->libc == LIBC_GLIBC)
			check_versions(process, process->objects.items[i]);
}

static void load_interpreter(const struct round *round, const char *name)
{
	struct process *process = round->process;
	struct resolver *resolver = process->resolver;

	const char *path = name[0] == '/' ? name : source_user_path(resolver->source, name);
	const char *real = path ? source_real_path(resolver->source, path) : NULL;
	const struct elf_facts *elf = real ? resolver_elf(resolver, real) : NULL;
	const char *cause = real ? why_unloadable(process, elf) : "this loader is not installed";
	if (!cause && !(process->loader = resolver_loader(resolver, real)))
		cause = "this loader is neither glibc's nor musl's";
	if (cause)
		add_problem(process, PROBLEM_MISSING_INTERPRETER, process->program, name, cause,
			    format(process,
				   "name a root with the %s libc that it was built for with "
				   "--from; 'holdall doctor' shows how",
				   elf_machine_text(process->program->elf)));
	else
		process->interpreter = add_object(round, path, real, process->program);
}

struct process *process_start(struct resolver *resolver, const char *real)
{
	const struct elf_facts *elf = must_exist((void *)resolver_elf(resolver, real));
	return process_start_with(resolver, real, elf->interpreter);
}

struct process *process_start_with(struct resolver *resolver, const char *real,
				   const char *interpreter)
{
	struct process *process = pool_new(&resolver->pool, struct process);
	*process = (struct process){ .resolver = resolver, .start_count = SIZE_MAX };
	pool_adopt(&resolver->pool, &process->objects);
	pool_adopt(&resolver->pool, &process->lookups);
	pool_adopt(&resolver->pool, &process->host_needs);
	pool_adopt(&resolver->pool, &process->problems);

	const struct round round = { process, .at_start = true };
	process->program = add_object(&round, real, real, NULL);
	if (interpreter)
		load_interpreter(&round, interpreter);
	if (process->interpreter)
		finish_round(&round);
	process->start_count = process->objects.count;
	return process;
}

struct object *process_open(struct process *process, const char *name)
{
	const struct round round = { process, process->objects.count, .at_start = false };
	struct object *object = load(&round, NULL, (struct elf_need){ name, DT_NEEDED });
	finish_round(&round);
	return object;
}
