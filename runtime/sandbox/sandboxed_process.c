#include "runtime/sandbox/sandboxed_process.h"

#include "runtime/sandbox/broker.h"
#include "runtime/sandbox/channel.h"
#include "runtime/sandbox/landlock.h"
#include "runtime/sandbox/streams.h"

#include <linux/capability.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* With no_new_privs, exec gives no capability back: not to root, and not by a set-id file. */
static int drop_capabilities(struct error *err)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || syscall(SYS_capset, &header, none) < 0)
		return fail_errno(err, NO_CURE, "cannot drop privileges");
	return 0;
}

static int replace_environment(const struct confinement *confinement, struct error *err)
{
	if (clearenv() != 0 || setenv("HOME", confinement->home, 1) < 0 ||
	    setenv("TMPDIR", confinement->temporary, 1) < 0 ||
	    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 1) < 0)
		return fail_errno(err, NO_CURE, "cannot set the environment");
	vector_each (variable, &confinement->view->environment)
		if (putenv((char *)*variable) != 0)
			return fail_errno(err, NO_CURE, "cannot set the environment");
	return 0;
}

static int enter_working_folder(const struct confinement *confinement, struct error *err)
{
	const char *callers = confinement->view->working_folder;
	if (callers && chdir(callers) == 0)
		return 0;
	if (chdir(confinement->home) == 0)
		return 0;
	/* With namespaces, a grant of the host's /home covers the private home. */
	if (confinement->has_namespaces)
		return 0;
	return fail_errno(err, NO_CURE, "cannot enter %s", confinement->home);
}

static int install_filter(const struct confinement *confinement, struct verdicts *verdicts,
			  int *listener, struct error *err)
{
	*verdicts = filter_decide(confinement, broker_support());
	if (filter_install(verdicts, listener, err) == 0)
		return 0;
	if (err->errnum != EBUSY)
		return -1;
	/* A process can have only one filter with a listener, and an outer sandbox has made it. */
	*verdicts = filter_decide(confinement, BROKER_NONE);
	return filter_install(verdicts, listener, err);
}

static int check_granted_sockets(const struct view *view, const struct verdicts *verdicts,
				 struct error *err)
{
	if (filter_allows_local_connections(verdicts))
		return 0;
	vector_each (entry, &view->entries)
		if (entry->access == ACCESS_SOCKET)
			return fail(err,
				    cure("let the container use pidfd_getfd, or do not allow any "
					 "socket"),
				    "cannot allow only the socket %s without pidfd_getfd",
				    entry->path);
	return 0;
}

/* Landlock and the filter need no_new_privs, so the capabilities go first. The filter comes last:
 * no one answers its brokered calls until init has the listener. */
static int confine(const struct confinement *confinement, struct verdicts *verdicts, int *listener,
		   struct error *err)
{
	if (replace_environment(confinement, err) < 0 ||
	    enter_working_folder(confinement, err) < 0 || drop_capabilities(err) < 0 ||
	    streams_keep_only(err) < 0 || landlock_confine(confinement, err) < 0 ||
	    install_filter(confinement, verdicts, listener, err) < 0)
		return -1;
	return check_granted_sockets(confinement->view, verdicts, err);
}

/* Confines this process, reports that to init, and returns true if init then lets it start. */
static bool confine_and_wait(const struct setup *setup, const struct relays *relays, int channel)
{
	struct message report = { .kind = MESSAGE_CONFINED };
	/* It is closed on return: with the listener, the program could answer its own calls. */
	cleanup_fd int listener = -1;
	if (relays_take_streams(relays, &report.error) < 0 ||
	    confine(&setup->confinement, &report.verdicts, &listener, &report.error) < 0)
		report.kind = MESSAGE_ERROR;
	struct error err;
	if (channel_send(channel, &report, listener, &err) < 0 || report.kind == MESSAGE_ERROR)
		return false;
	struct message answer;
	if (channel_receive(channel, &answer, NULL, &err) < 0 ||
	    signals_restore(&setup->signals, &err) < 0) {
		error_print(&err);
		return false;
	}
	return answer.kind == MESSAGE_START;
}

static _Noreturn void run_child(const struct setup *setup, const struct relays *relays, int channel)
{
	if (!confine_and_wait(setup, relays, channel))
		_exit(EXIT_SANDBOX_FAILED);
	_exit(setup->program->start(setup->program->context));
}

static int fork_child(struct sandboxed_process *process, const struct setup *setup,
		      const struct relays *relays, struct error *err)
{
	cleanup_fd int childs_end = -1;
	if (channel_open(&process->channel, &childs_end, err) < 0)
		return -1;
	process->pid = fork();
	if (process->pid < 0)
		return fail_errno(err, NO_CURE, "cannot start a process");
	if (process->pid == 0) {
		close(process->channel);
		run_child(setup, relays, childs_end);
	}
	return 0;
}

int sandboxed_process_create(struct sandboxed_process *process, const struct setup *setup,
			     const struct relays *relays, struct error *err)
{
	*process = (struct sandboxed_process){ .channel = -1, .listener = -1 };
	/* init has all of the caller's variables and descriptors, which the program must not reach
	 * through /proc or ptrace. The child's exec makes the child dumpable again. */
	if (prctl(PR_SET_DUMPABLE, 0) < 0)
		return fail_errno(err, NO_CURE, "cannot hide init's memory");
	/* The broker makes calls for the program, so init must have no more capabilities than it.
	 */
	if (fork_child(process, setup, relays, err) < 0 || drop_capabilities(err) < 0)
		return -1;

	struct message report;
	if (channel_receive(process->channel, &report, &process->listener, err) < 0)
		return -1;
	if (report.kind == MESSAGE_CLOSED)
		return fail(err, NO_CURE, "the sandboxed process died");
	if (report.kind == MESSAGE_ERROR) {
		*err = report.error;
		return -1;
	}
	process->verdicts = report.verdicts;
	return 0;
}

int sandboxed_process_start(struct sandboxed_process *process, struct error *err)
{
	cleanup_fd int channel = steal_fd(&process->channel);
	return channel_send(channel, &(struct message){ .kind = MESSAGE_START }, -1, err);
}
