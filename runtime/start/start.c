#include "runtime/start/start.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/warnings.h"
#include "common/format/template.h"
#include "runtime/cache/tree.h"
#include "runtime/checkup/checkup.h"
#include "runtime/extract/extract.h"
#include "runtime/gpu/drivers.h"
#include "runtime/libraries/host_libraries.h"
#include "runtime/start/mounts.h"
#include "runtime/start/preloads.h"
#include "runtime/start/user_copies.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Above the numbers that shell scripts choose for themselves. */
enum { LOWEST_INHERITED_FD = 100 };

void reserve_standard_streams(void)
{
	int fd;
	do
		fd = open("/", O_PATH | O_CLOEXEC);
	while (fd >= 0 && fd <= STDERR_FILENO);
	close_indirect(&fd);
}

void call_free(struct call *call)
{
	bundle_close(&call->bundle);
	free(call->kernel_name);
	free(call->grants.items);
}

int call_prepare_tree(struct call *call, char **root, struct error *err)
{
	if (bundle_is_launcher(&call->bundle) && !call->is_distrusted) {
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
	int result = cache_get_tree(&call->bundle,
				    call->is_distrusted ? TREE_VERIFIED : TREE_TRUSTED, &tree, err);
	sigaction(SIGXFSZ, &callers_action, NULL);
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &callers_mask, NULL, sizeof callers_mask);
	*root = tree.root;
	call->has_cleaner_lock = tree.cleaner_lock_fd >= 0;
	call->cleaner_lock_fd = tree.cleaner_lock_fd;
	return result;
}

static void set_variables(const struct call *call, const char *root, struct pool *pool)
{
	/* Every ${KEY} means the caller's value, so nothing is set until all are expanded. */
	cleanup_vector string_list expanded = { 0 };
	vector_each (variable, &call->bundle.launch.variables)
		vector_push(&expanded,
			    pool_keep(pool, template_expand(*variable, root, call->self)));
	vector_each (name, &call->command->dropped_variables)
		unsetenv(*name);
	vector_each (variable, &expanded) {
		size_t length = strcspn(*variable, "=");
		cleanup_free char *name = xstrndup(*variable, length);
		if ((*variable)[length])
			setenv(name, *variable + length + 1, 1);
	}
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

static int explain_exec_failure(const struct call *call, struct error *err)
{
	const char *path = call->command->program;
	if (errno == ENOEXEC && call->bundle.launch.machine == EM_386) {
		error_set(err, cure(NO_I386_CURE), NO_I386_MESSAGE);
		return EXIT_BUNDLE_FAILED;
	}
	if (errno == E2BIG)
		error_set_errno(err, errno, cure("pass fewer arguments or environment variables"),
				"cannot run /%s", path);
	else if (bundle_is_launcher(&call->bundle))
		error_set_errno(
			err, errno,
			cure("extract the bundle again, on a disk that is not mounted noexec"),
			"cannot run /%s", path);
	else
		error_set_errno(err, errno,
				cure("run the bundle with --holdall-clean and try again, or set "
				     "HOLDALL_CACHE to a directory that is not mounted noexec"),
				"cannot run /%s", path);
	return err->errnum == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static int check_host(const struct call *call, struct error *err)
{
	const struct launch *launch = &call->bundle.launch;
	cleanup(findings_free) struct findings findings = { 0 };
	checkup_architecture(launch->machine, &findings);
	checkup_demands(&launch->demands, false, &findings);
	if (findings_fail(&findings, err) < 0)
		return -1;
	vector_each (finding, &findings.list)
		warn(finding->code, cure("%s", finding->cure), "%s: %s", call->self,
		     finding->message);
	return 0;
}

bool call_is_confined(const struct call *call)
{
	return call->bundle.launch.is_sandboxed || call->is_distrusted;
}

int call_become_program(const struct call *call, const char *root, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	const struct command *command = call->command;
	const char *program = pool_keep(&pool, path_join(root, command->program));
	cleanup_vector string_list arguments = { 0 };
	vector_push(&arguments, pool_keep(&pool, call_argv0(call, root)));
	vector_each (argument, &command->arguments)
		vector_push(&arguments,
			    pool_keep(&pool, template_expand(*argument, root, call->self)));
	if (!*call->arguments)
		vector_each (argument, &command->default_arguments)
			vector_push(&arguments,
				    pool_keep(&pool, template_expand(*argument, root, call->self)));
	for (char **argument = call->arguments; *argument; argument++)
		vector_push(&arguments, *argument);
	vector_push(&arguments, NULL);

	set_variables(call, root, &pool);
	set_file_variables(&call->bundle.launch, &pool);
	if (user_copies_prepare(&call->bundle, root, err) < 0)
		return EXIT_BUNDLE_FAILED;
	cleanup_free char *link = call_name_link(call, root);
	/* The sandbox has made the mounts already. */
	if (call->bundle.launch.has_mount_namespace && !call_is_confined(call) &&
	    mounts_enter(&call->bundle.launch, root, err) < 0)
		return EXIT_BUNDLE_FAILED;
	debug("starting %s", program);
	if (link)
		execv(link, (char **)arguments.items);
	execv(program, (char **)arguments.items);
	return explain_exec_failure(call, err);
}

int call_start(struct call *call, struct error *err)
{
	const struct launch *launch = &call->bundle.launch;
	bool is_confined = call_is_confined(call);
	if ((call->grants.count || call->explains) && !is_confined) {
		error_set(err,
			  cure("remove the option, or run the bundle with 'holdall run --sandbox'"),
			  "the bundle has no sandbox, so there is nothing to %s",
			  call->explains ? "explain" : "allow");
		return EXIT_BUNDLE_FAILED;
	}
	cleanup_free char *root = NULL;
	if (check_host(call, err) < 0 || call_prepare_tree(call, &root, err) < 0)
		return EXIT_BUNDLE_FAILED;
	if (is_confined)
		return call_start_confined(call, root, err);
	cleanup(stamp_free) struct stamp stamp = { 0 };
	if (drivers_prepare(launch, root, GPU_CHECK, &stamp, err) < 0 ||
	    host_libraries_link(launch, root, NULL, err) < 0)
		return EXIT_BUNDLE_FAILED;
	preloads_prepare(launch, root);
	/* A folder cannot be mapped, so its lock lasts only if the program inherits it. */
	if (call->has_cleaner_lock)
		fcntl(call->cleaner_lock_fd, F_DUPFD, LOWEST_INHERITED_FD);
	return call_become_program(call, root, err);
}
