#include "bundler/resolve/process.h"

#include "bundler/resolve/search.h"
#include "bundler/resolve/toolkits.h"
#include "bundler/resolve/uses.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"

#include <string.h>

/* What one dlopen, or the start, has loaded so far: breadth first, as the loaders do. */
struct round {
	struct process *process;
	size_t first_new;
	bool at_start;
	problem_list *problems;
};

#define format(process, ...) pool_format(&(process)->resolver->pool, __VA_ARGS__)

/* The problem's message is only the cause so far. */
static void add_problem(const struct round *round, const struct object *requester,
			struct problem problem)
{
	if (requester)
		problem.message = format(round->process, "%s (required by %s): %s", problem.name,
					 requester->real->text, problem.message);
	else
		problem.message = format(round->process, "%s: %s", problem.name, problem.message);
	vector_push(round->problems, problem);
}

static struct object *add_object(const struct round *round, const struct source_path *path,
				 const struct object *requester)
{
	struct process *process = round->process;
	struct pool *pool = &process->resolver->pool;
	struct object *object = pool_new(pool, struct object);
	*object = (struct object){
		.path = path,
		.real = source_real(path),
		.elf = resolver_elf(process->resolver, path),
		.requester = requester,
		.index = process->objects.count,
		.at_start = round->at_start,
	};
	pool_adopt(pool, &object->names);
	pool_adopt(pool, &object->needs);
	vector_push(&process->objects, object);
	table_put(&process->objects_by_file, object->real->key, object);
	return object;
}

struct object *process_find_file(const struct process *process, const struct source_path *real)
{
	return table_get(&process->objects_by_file, real->key);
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

static struct object *find_among(const struct process *process, size_t first, size_t end,
				 const char *name)
{
	bool reads_sonames = process->loader->libc == LIBC_GLIBC;
	for (size_t i = first; i < end; i++) {
		struct object *object = process->objects.items[i];
		const char *soname = object->elf->soname;
		if (string_list_has(&object->names, name) ||
		    (reads_sonames && soname && text_equal(soname, name)))
			return object;
	}
	return NULL;
}

static struct object *find_loaded(const struct round *round, const char *name)
{
	const struct process *process = round->process;
	if (process->loader->libc == LIBC_MUSL && is_part_of_musl(name))
		return process->interpreter;
	struct object *from_start = find_among(process, 0, process->start_count, name);
	return from_start ?: find_among(process, round->first_new, process->objects.count, name);
}

/* Each requester counts for an $ORIGIN lookup, since its own path is what finds the file. */
static const char *key_of(const struct process *process, const struct lookup *lookup)
{
	bool by_own_path = lookup->found_by == FOUND_BY_ORIGIN && lookup->requester;
	return format(process, "%zu %zu %d %s", lookup->object->index,
		      by_own_path ? lookup->requester->index : 0, lookup->found_by, lookup->name);
}

static void record_lookup(struct process *process, struct lookup lookup)
{
	const char *key = key_of(process, &lookup);
	if (table_get(&process->lookups_by_key, key))
		return;
	vector_push(&process->lookups, lookup);
	const void *number = (const void *)process->lookups.count;
	table_put(&process->lookups_by_key, key, number);
	if (!table_get(&process->lookups_by_name, lookup.name))
		table_put(&process->lookups_by_name, lookup.name, number);
}

void process_add_lookup(struct process *process, const char *name, const struct source_path *path,
			struct object *object)
{
	record_lookup(process, (struct lookup){ .name = name,
						.path = path,
						.object = object,
						.found_by = FOUND_BY_USER });
}

bool lookup_is_plugin_path(const struct lookup *lookup)
{
	return !lookup->requester && strchr(lookup->name, '/');
}

static void leave_to_host(const struct round *round, const char *name)
{
	struct process *process = round->process;
	vector_each (need, &process->host_needs)
		if (text_equal(need->name, name))
			return;
	vector_push(&process->host_needs,
		    (struct host_need){ .name = name, .at_start = round->at_start });
}

bool process_needs_at_start(const struct process *process, const char *host_library)
{
	vector_each (need, &process->host_needs)
		if (need->at_start && text_equal(need->name, host_library))
			return true;
	return false;
}

/* A plug-in may count on a library that another plug-in brought. */
static struct object *find_in_earlier_round(struct process *process, const char *name)
{
	size_t number = (size_t)table_get(&process->lookups_by_name, name);
	if (!number)
		return NULL;
	struct lookup earlier = process->lookups.items[number - 1];
	process_add_lookup(process, name, earlier.path, earlier.object);
	return earlier.object;
}

static void report_hosts_toolkit(const struct round *round, const struct object *requester,
				 const struct source_path *path)
{
	struct process *process = round->process;
	const struct source_path *rival = toolkits_rival_of(process->resolver, path);
	add_problem(
		round, requester,
		(struct problem){
			.kind = PROBLEM_MISSING_LIBRARY,
			.name = path->name,
			.message = format(
				process,
				"only the host's GPU toolkit has it, but %s has its own toolkit",
				rival->text),
			.cure = format(process,
				       "install the library there, or use the host's with --add %s",
				       path->text),
			.is_in_hosts_toolkit = true,
		});
}

static void report_missing(const struct round *round, const struct object *requester,
			   const char *name, const struct search *search)
{
	if (search->in_hosts_toolkit) {
		report_hosts_toolkit(round, requester, search->in_hosts_toolkit);
		return;
	}
	struct process *process = round->process;
	cleanup_free char *places = string_list_join(&search->sought, ", ");
	const char *cause = strchr(name, '/') ? "not found at that path" :
						format(process, "not found in %s", places);
	if (search->passed_over)
		cause = format(process, "%s (%s)", cause, search->passed_over);
	add_problem(
		round, requester,
		(struct problem){
			.kind = PROBLEM_MISSING_LIBRARY,
			.name = name,
			.message = cause,
			.cure = format(
				process,
				"install it, fetch it with --from debian:auto, add its directory "
				"with -L, or load it from the host with --host-lib %s",
				path_name(name)),
			.is_for_other_machine = search->met_other_machine,
		});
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

/* Takes the file that a search has ended at. */
static struct object *load_found(const struct round *round, const struct object *requester,
				 const char *name, const struct search *search)
{
	struct process *process = round->process;
	const struct elf_facts *elf = resolver_elf(process->resolver, search->path);
	const char *cause = why_unloadable(process, elf);
	if (cause) {
		add_problem(round, requester,
			    (struct problem){
				    .kind = elf && elf->is_truncated ? PROBLEM_TRUNCATED_LIBRARY :
								       PROBLEM_BAD_LIBRARY,
				    .name = name,
				    .message = format(process, "found %s, but %s",
						      search->path->text, cause),
				    .cure = "replace that file, or add the directory of a working "
					    "copy with -L",
			    });
		return NULL;
	}

	struct object *object = process_find_file(process, source_real(search->path));
	if (!object)
		object = add_object(round, search->path, search->requester);
	/* An object from an earlier round is not loaded in this one, and so takes no new name. */
	if (object->at_start == round->at_start && !strchr(name, '/'))
		string_list_add_once(&object->names, name);
	record_lookup(process, (struct lookup){
				       .name = name,
				       .path = search->path,
				       .object = object,
				       .requester = requester,
				       .found_by = search->found_by,
				       .at_start = round->at_start,
			       });
	return object;
}

static struct object *load(const struct round *round, const struct object *requester,
			   struct elf_need need)
{
	struct process *process = round->process;
	const char *bare_name = path_name(need.name);
	struct object *object = find_loaded(round, need.name);
	if (object)
		return object;
	if (string_list_has(&process->resolver->host_libraries, bare_name) ||
	    driver_name_is_certain(bare_name)) {
		leave_to_host(round, bare_name);
		return NULL;
	}

	cleanup(search_free) struct search search = { .process = process,
						      .requester = requester ?: process->program,
						      .name = need.name,
						      .at_start = round->at_start };
	search_run(&search);
	/* A name that looks like a driver's is one, unless it leads to some other library. */
	uint32_t kind = driver_kind_of(bare_name);
	/* The program must start on a host with no InfiniBand. */
	if (kind == DRIVER_INFINIBAND && round->at_start)
		kind = 0;
	if (kind && (!search.path || resolver_driver_kind(process->resolver, search.path))) {
		leave_to_host(round, bare_name);
		return NULL;
	}
	if (search.path)
		return load_found(round, requester, need.name, &search);
	object = find_in_earlier_round(process, need.name);
	if (!object && need.tag != DT_AUXILIARY)
		report_missing(round, requester, need.name, &search);
	return object;
}

static const struct object *provider_of(const struct object *object, const char *name)
{
	for (size_t i = 0; i < object->needs.count; i++)
		if (text_equal(object->elf->needs.items[i].name, name))
			return object->needs.items[i];
	return NULL;
}

static void check_versions(const struct round *round, const struct object *object)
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
			round, object,
			(struct problem){
				.kind = PROBLEM_SYMBOL_VERSION,
				.name = need->library,
				.message = format(round->process, "%s lacks the symbol version %s",
						  provider->path->text, need->version),
				.cure = "add the directory of another build with -L, or fetch one "
					"with --from debian:auto",
			});
	}
}

static void finish_round(const struct round *round)
{
	struct process *process = round->process;
	bool is_glibc = process->loader->libc == LIBC_GLIBC;
	for (size_t i = round->first_new; i < process->objects.count; i++) {
		struct object *object = process->objects.items[i];
		vector_each (need, &object->elf->needs) {
			/* musl knows no filters. */
			struct object *found = is_glibc || need->tag == DT_NEEDED ?
						       load(round, object, *need) :
						       NULL;
			vector_push(&object->needs, found);
		}
	}
	for (size_t i = round->first_new; is_glibc && i < process->objects.count; i++)
		check_versions(round, process->objects.items[i]);
}

static void load_interpreter(const struct round *round, const char *name)
{
	struct process *process = round->process;
	const struct source_path *path = source_given(process->resolver->source, name);
	const struct source_path *real = source_real(path);
	const char *cause = "this loader is not installed";
	if (real)
		cause = why_unloadable(process, resolver_elf(process->resolver, real));
	if (!cause) {
		process->loader = resolver_loader(process->resolver, real);
		if (process->loader) {
			process->interpreter = add_object(round, path, process->program);
			return;
		}
		cause = "this loader is neither glibc's nor musl's";
	}
	add_problem(
		round, process->program,
		(struct problem){
			.kind = PROBLEM_MISSING_INTERPRETER,
			.name = name,
			.message = cause,
			.cure = format(
				process,
				"fetch the %s libc that it was built for with --from debian:auto",
				elf_machine_text(process->program->elf)),
		});
}

struct process *process_start(struct resolver *resolver, const struct source_path *real)
{
	const struct elf_facts *elf = must_exist((void *)resolver_elf(resolver, real));
	return process_start_with(resolver, real, elf->interpreter);
}

struct process *process_start_with(struct resolver *resolver, const struct source_path *real,
				   const char *interpreter)
{
	struct process *process = pool_new(&resolver->pool, struct process);
	process->resolver = resolver;
	pool_adopt(&resolver->pool, &process->objects);
	pool_adopt(&resolver->pool, &process->lookups);
	pool_adopt(&resolver->pool, &process->host_needs);
	pool_adopt(&resolver->pool, &process->problems);
	vector_push(&resolver->tables, &process->objects_by_file);
	vector_push(&resolver->tables, &process->lookups_by_name);
	vector_push(&resolver->tables, &process->lookups_by_key);

	const struct round round = { .process = process,
				     .at_start = true,
				     .problems = &process->problems };
	process->program = add_object(&round, real, NULL);
	if (interpreter)
		load_interpreter(&round, interpreter);
	if (process->interpreter)
		finish_round(&round);
	process->start_count = process->objects.count;
	return process;
}

static void undo_round(const struct round *round, size_t lookup_count)
{
	struct process *process = round->process;
	for (; process->lookups.count > lookup_count; process->lookups.count--) {
		const struct lookup *lookup = vector_last(&process->lookups);
		table_put(&process->lookups_by_key, key_of(process, lookup), NULL);
		if ((size_t)table_get(&process->lookups_by_name, lookup->name) > lookup_count)
			table_put(&process->lookups_by_name, lookup->name, NULL);
	}
	for (; process->objects.count > round->first_new; process->objects.count--)
		table_put(&process->objects_by_file, (*vector_last(&process->objects))->real->key,
			  NULL);
}

/* `file` is null for a search by name. */
static struct object *open_library(struct process *process, const char *name,
				   const struct source_path *file, problem_list *problems)
{
	const struct round round = { .process = process,
				     .first_new = process->objects.count,
				     .problems = problems };
	size_t lookup_count = process->lookups.count;
	struct object *object;
	if (file) {
		const struct search search = { .requester = process->program,
					       .path = file,
					       .found_by = FOUND_BY_SYSTEM };
		object = load_found(&round, NULL, name, &search);
	} else {
		object = load(&round, NULL, (struct elf_need){ .name = name, .tag = DT_NEEDED });
	}
	finish_round(&round);
	if (problems->count == 0)
		return object;
	undo_round(&round, lookup_count);
	return NULL;
}

struct object *process_open_name(struct process *process, const char *name, problem_list *problems)
{
	return open_library(process, name, NULL, problems);
}

struct object *process_open_file(struct process *process, const struct source_path *path,
				 problem_list *problems)
{
	return open_library(process, path->text, path, problems);
}
