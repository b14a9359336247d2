#include "runtime/stub/start.h"

#include "runtime/base/files.h"
#include "runtime/base/path.h"
#include "runtime/cache/tree.h"
#include "runtime/format/layout.h"
#include "runtime/format/template.h"
#include "runtime/host/checkup.h"
#include "runtime/host/host.h"
#include "runtime/host/libraries.h"
#include "runtime/tree/extract.h"
#include "runtime/gpu/drivers.h"

#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int call_prepare_tree(struct call *call, char **root, struct error *err)
{
	if (bundle_is_launcher(&call->bundle)) {
		cleanup_free char *folder = path_folder(call->self);
		return tree_settle(&call->bundle, folder, root, err);
	}

	/* Under a file size limit, a write should fail and say so, not kill the process. musl's
	 * threads change the signal mask, in bits that only the raw call can put back. */
	uint64_t callers_mask;
	struct sigaction callers_action;
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, NULL, &callers_mask, sizeof callers_mask);
	sigaction(SIGXFSZ, &(struct sigaction){ .sa_handler = SIG_IGN }, &callers_action);
	struct cached_tree tree;
	int result = cache_get_tree(&call->bundle, &tree, err);
	sigaction(SIGXFSZ, &callers_action, NULL);
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &callers_mask, NULL, sizeof callers_mask);
	*root = tree.root;
	return result;
}

static void set_variables(const struct call *call, const char *root, struct pool *pool)
{
	/* Every ${KEY} means the caller's value, so nothing is set until all are expanded. */
	cleanup_vector string_list expanded = { 0 };
	vector_each (variable, &call->bundle.launch.variables)
		vector_push(&expanded,
			    pool_keep(pool, template_expand(*variable, root, call->self)));
	vector_each (variable, &expanded)
		putenv((char *)*variable);
}

static void set_file_variables(const struct launch *launch, struct pool *pool)
{
	vector_each (variable, &launch->file_variables) {
		cleanup_vector string_list parts = { 0 };
		pool_split(pool, *variable, "=:", &parts);
		for (size_t i = 1; i < parts.count && !getenv(parts.items[0]); i++)
			if (access(parts.items[i], R_OK) == 0)
				setenv(parts.items[0], parts.items[i], 0);
	}
}

/* The kernel names a process after the path that exec is given, so a link with the caller's name
 * keeps it. Without such a link the program still runs, under its own name. */
static void exec_by_name(const struct call *call, const char *root, const char *program,
			 char **arguments, struct pool *pool)
{
	if (text_equal(call->kernel_name, path_name(program)) ||
	    (bundle_is_launcher(&call->bundle) && text_equal(call->kernel_name, TREE_LAUNCHER)))
		return;
	const char *folder = pool_format(pool, "names/%s", call->command->name);
	const char *link =
		pool_format(pool, "%s/" TREE_HOSTS "/%s/%s", root, folder, call->kernel_name);
	/* An extracted tree takes its links along when it moves. */
	const char *target = bundle_is_launcher(&call->bundle) ?
				     pool_format(pool, "../../../../%s", call->command->program) :
				     program;
	execv(link, arguments);
	cleanup_free char *created = errno == ENOENT ? host_folder_create(root, folder) : NULL;
	if (created && replace_link(target, link) == 0)
		execv(link, arguments);
}

static int explain_exec_failure(const struct call *call, struct error *err)
{
	const char *path = call->command->program;
	if (errno == ENOEXEC && call->bundle.launch.machine == EM_386) {
		error_set(err, NO_I386_MESSAGE "; " NO_I386_CURE);
		return EXIT_BUNDLE_FAILED;
	}
	if (errno == E2BIG)
		error_set(err, "cannot start /%s: %m; pass fewer arguments or variables", path);
	else if (bundle_is_launcher(&call->bundle))
		error_set(err,
			  "cannot start /%s: %m; extract the bundle again, on a disk that "
			  "allows programs",
			  path);
	else
		error_set(err,
			  "cannot start /%s: %m; run the bundle with --holdall-clean and try "
			  "again, or set HOLDALL_CACHE to a folder that allows programs",
			  path);
	return err->code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static int check_host(const struct call *call, struct error *err)
{
	const struct launch *launch = &call->bundle.launch;
	cleanup(findings_free) struct findings findings = { 0 };
	checkup_demands(&launch->demands, false, &findings);
	if (findings_fail(&findings, err) < 0)
		return -1;
	vector_each (finding, &findings.list)
		report("warning: %s: %s; %s", call->self, finding->message, finding->cure);
	return 0;
}

int call_start(struct call *call, struct error *err)
{
	cleanup_free char *root = NULL;
	if (check_host(call, err) < 0 || call_prepare_tree(call, &root, err) < 0)
		return EXIT_BUNDLE_FAILED;

	cleanup(pool_free) struct pool pool = { 0 };
	const struct command *command = call->command;
	const char *program = pool_keep(&pool, path_join(root, command->program));
	cleanup_vector string_list arguments = { 0 };
	vector_push(&arguments, (command->flags & COMMAND_OWN_ARGV0) ? program : call->argv0);
	vector_each (argument, &command->arguments)
		vector_push(&arguments,
			    pool_keep(&pool, template_expand(*argument, root, call->self)));
	for (char **argument = call->arguments; *argument; argument++)
		vector_push(&arguments, *argument);
	vector_push(&arguments, NULL);

	set_variables(call, root, &pool);
	set_file_variables(&call->bundle.launch, &pool);
	cleanup(stamp_free) struct stamp stamp = { 0 };
	if (drivers_prepare(&call->bundle.launch, root, GPU_CHECK, &stamp, err) < 0 ||
	    host_libraries_link(&call->bundle.launch, root, NULL, err) < 0)
		return EXIT_BUNDLE_FAILED;
	debug("starting %s", program);
	exec_by_name(call, root, program, (char **)arguments.items, &pool);
	execv(program, (char **)arguments.items);
	return explain_exec_failure(call, err);
}
