#include "bundler/plan/plan.h"

#include "bundler/embedded/embedded.h"
#include "bundler/plan/additions.h"
#include "bundler/plan/bytecode.h"
#include "bundler/plan/commands.h"
#include "bundler/plan/launch_record.h"
#include "bundler/plan/old_habits.h"
#include "bundler/plan/repairs.h"
#include "bundler/plan/shims.h"
#include "bundler/plan/tracing.h"
#include "bundler/provenance/provenance.h"
#include "bundler/rules/rules.h"
#include "bundler/version.h"
#include "common/base/path.h"
#include "common/base/warnings.h"
#include "common/format/layout.h"
#include "common/system/machines.h"

#include <stdlib.h>

struct process *plan_plugin_host(const struct plan *plan, const struct elf_facts *elf)
{
	vector_each (process, &plan->processes)
		if ((*process)->interpreter && elf_same_machine((*process)->program->elf, elf))
			return *process;
	return NULL;
}

bool plan_can_run(const struct plan *plan, const struct elf_facts *elf)
{
	return elf_is_supported(elf) && embedded_runtime(elf->machine) &&
	       machine_family(elf->machine) == machine_family(plan->launch.machine);
}

bool plan_takes_from_host(const struct plan *plan)
{
	return plan->request->host_libraries.count || plan->launch.drivers.kinds;
}

bool plan_loads_drivers(const struct plan *plan, const struct process *process)
{
	const struct elf_facts *elf = process->program->elf;
	return process->interpreter && elf->machine == plan->launch.drivers.machine &&
	       process->loader->libc == LIBC_GLIBC &&
	       text_equal(process->interpreter->real,
			  plan_plugin_host(plan, elf)->interpreter->real);
}

static int open_source(struct plan *plan, struct error *err)
{
	const struct request *request = plan->request;
	const char *culprit;
	if (root_open(&plan->root, &request->sources, &culprit, err) < 0)
		return request_blame(request, culprit, err);
	plan->source.root = plan->root.path;
	resolver_init(&plan->resolver, &plan->source);
	vector_each (name, &request->host_libraries)
		vector_push(&plan->resolver.host_libraries, *name);
	vector_each (given, &request->library_folders)
		if (resolver_add_folder(&plan->resolver, *given, err) < 0)
			return request_blame(request, *given, err);
	return contents_init(&plan->contents, request, &plan->source, err);
}

static int gather(struct plan *plan, struct error *err)
{
	const struct request *request = plan->request;
	if (commands_add(plan, err) < 0)
		return -1;
	/* Before any search, because an added folder may hold what the program needs. */
	vector_each (addition, &request->additions)
		if (additions_add_requested(plan, *addition, err) < 0)
			return request_blame(request, *addition, err);
	cleanup_vector string_list traced = { 0 };
	if (request->trace && tracing_run(plan, &traced, err) < 0)
		return -1;

	cleanup(rules_free) struct rules *rules = rules_new(plan, err);
	if (!rules || rules_complete(rules, err) < 0)
		return -1;
	if (request->trace &&
	    (tracing_add(plan, &traced, err) < 0 || rules_complete(rules, err) < 0))
		return -1;
	bytecode_keep_valid(&plan->contents);
	return commands_introduce(plan, err) < 0 ? -1 : redirects_finish(&plan->redirects, err);
}

static void warn_of_outward_links(struct plan *plan)
{
	vector_each (link, &plan->outward_links) {
		const char *real = source_real_path(&plan->source, *link);
		cleanup_vector string_list names = { 0 };
		cleanup_free char *host_path = real ? source_host_path(&plan->source, real) : NULL;
		bool is_empty = real && list_folder(host_path, &plan->contents.pool, &names) == 0 &&
				names.count == 0;
		if (real && !is_empty && !contents_of(&plan->contents, real))
			warn("pack", cure("--add that if it is needed"),
			     "the link %s leads to %s, which is not packed", *link, real);
	}
}

static int check_output_is_no_input(const struct plan *plan, const char *output, struct error *err)
{
	struct stat status;
	vector_each (source, &plan->request->sources)
		if (stat(*source, &status) == 0 && status.st_dev == plan->output.st_dev &&
		    status.st_ino == plan->output.st_ino)
			return fail(err, cure("choose another name with -o"),
				    "%s: the output is the input %s", output, *source);
	cleanup_vector node_list nodes = { 0 };
	if (plan->output.st_ino)
		contents_list(&plan->contents, &nodes);
	vector_each (node, &nodes) {
		if ((*node)->origin && (*node)->size == (uint64_t)plan->output.st_size &&
		    source_lstat(&plan->source, (*node)->origin, &status) == 0 &&
		    status.st_dev == plan->output.st_dev && status.st_ino == plan->output.st_ino)
			return fail(err, cure("choose another name with -o"),
				    "%s: the output is the input %s", output, (*node)->origin);
	}
	return 0;
}

int plan_build(struct plan *plan, const struct request *request, const char *output,
	       struct error *err)
{
	*plan = (struct plan){ .request = request, .redirects = { &plan->contents } };
	stat(output, &plan->output);
	stat(request->lock ?: "", &plan->lock);
	if (request->lock && (text_equal(request->lock, output) ||
			      (plan->lock.st_ino && plan->lock.st_ino == plan->output.st_ino &&
			       plan->lock.st_dev == plan->output.st_dev)))
		return fail(err, cure("choose another name for one"),
			    "%s is both the output and the lock file", output);
	plan->launch.name = path_name(request->program);
	plan->launch.packer_version = HOLDALL_VERSION;
	vector_each (variable, &request->variables)
		vector_push(&plan->launch.variables, *variable);
	plan->launch.is_sandboxed = request->sandbox;
	vector_each (word, &request->grants)
		string_list_add_once(&plan->launch.grants, *word);

	if (open_source(plan, err) < 0 || gather(plan, err) < 0 ||
	    check_output_is_no_input(plan, output, err) < 0)
		return -1;
	warn_of_outward_links(plan);

	launch_record_add_host_libraries(plan);
	struct why *why = contents_why_runtime(&plan->contents);
	if (!contents_make_folder(&plan->contents, "/" TREE_PRIVATE, why, err) ||
	    old_habits_keep(plan, err) < 0 || shims_add(plan, err) < 0 ||
	    repairs_add(plan, err) < 0 || provenance_add(&plan->contents, err) < 0)
		return -1;
	launch_record_add_vital_files(plan);
	return 0;
}

void plan_free(struct plan *plan)
{
	free(plan->processes.items);
	free(plan->pending.items);
	free(plan->added_folders.items);
	free(plan->outward_links.items);
	free(plan->command_paths.items);
	free(plan->added_libraries.items);
	free(plan->program_names.items);
	redirects_free(&plan->redirects);
	launch_free(&plan->launch);
	contents_free(&plan->contents);
	resolver_free(&plan->resolver);
	source_free(&plan->source);
	root_close(&plan->root);
}
