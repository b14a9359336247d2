#include "runtime/redirect/name_services.h"

#include "common/system/nsswitch.h"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/symbols.h"
#include "runtime/redirect/table.h"
#include "runtime/redirect/tree.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ANSWER = 1 << 20, MAX_CONFIGURATION = 8192 };

/* The first three are in the order of enum name_database. */
static const char databases[][sizeof "initgroups"] = {
	"passwd",   "group",	 "hosts",    "shadow", "gshadow", "initgroups",
	"services", "protocols", "networks", "ethers", "rpc",	  "netgroup",
};
enum { DATABASES = sizeof databases / sizeof *databases, NETGROUP = DATABASES - 1 };

static bool has_foreign_service[DATABASES];

typedef int configurer(const char *database, const char *services);

__attribute__((noinline)) static void read_configuration(void)
{
	char text[MAX_CONFIGURATION];
	/* openSUSE keeps the default under /usr. */
	if (!read_start("/etc/nsswitch.conf", text, sizeof text) &&
	    !read_start("/usr/etc/nsswitch.conf", text, sizeof text))
		return;
	for (size_t i = 0; i < DATABASES; i++) {
		struct name_sources sources = nsswitch_find(text, databases[i]);
		has_foreign_service[i] = sources.has_foreign;
		/* Debian's default is "netgroup: nis", which must not cost every start the call
		 * below. */
		bool needs_files = !sources.has_files && i != NETGROUP;
		/* The loader finds a host module only through the caller's library path. Without
		 * one the libc is left alone if it can be, since this call also turns nscd off. */
		if (sources.has_foreign && (needs_files || environment_value("LD_LIBRARY_PATH"))) {
			configurer *configure =
				NEXT_AS(configurer *, "__nss_configure_lookup", NULL);
			configure(databases[i], i == HOSTS ? "files dns" : "files");
		}
	}
}

__attribute__((constructor)) void name_services_prepare(void)
{
	static bool is_done;
	if (__atomic_load_n(&is_done, __ATOMIC_ACQUIRE))
		return;
	int saved = errno;
	if (tree_setting(REDIRECT_NAME_SERVICES MACHINE_NAME))
		read_configuration();
	__atomic_store_n(&is_done, true, __ATOMIC_RELEASE);
	errno = saved;
}

/* A copy of the process that sends `signal` when it ends, made behind the libc's back. */
static long clone_process(long signal)
{
	return kernel_call(SYS_clone, signal, 0L, 0L, 0L, 0L);
}

/* The program must not hear of a child that it did not start. A process that execs always sends
 * SIGCHLD, so getent is the child of a go-between that sends nothing. */
static long start_getent(const char *const arguments[], int output)
{
	unsigned long long all = ~0ULL, callers_mask;
	kernel_call(SYS_rt_sigprocmask, SIG_SETMASK, &all, &callers_mask, sizeof all);
	long go_between = clone_process(0);
	if (go_between != 0) {
		kernel_call(SYS_rt_sigprocmask, SIG_SETMASK, &callers_mask, NULL, sizeof all);
		return go_between;
	}
	long child = clone_process(SIGCHLD);
	if (child == 0) {
		kernel_call(SYS_rt_sigprocmask, SIG_SETMASK, &callers_mask, NULL, sizeof all);
		if (kernel_call(SYS_dup3, output, STDOUT_FILENO, 0) < 0)
			kernel_call(SYS_fcntl, output, F_SETFD, 0L);
		kernel_call(SYS_execve, arguments[0], arguments, environ);
	} else if (child > 0) {
		kernel_call(SYS_wait4, child, NULL, 0, NULL);
	}
	for (;;)
		kernel_call(SYS_exit_group, 0);
}

/* Null if there is none. */
static char *read_answer(int fd)
{
	char *answer = malloc(MAX_ANSWER);
	size_t length = 0;
	while (answer && length < MAX_ANSWER - 1) {
		long got = kernel_call(SYS_read, fd, answer + length, MAX_ANSWER - 1 - length);
		if (got > 0)
			length += (size_t)got;
		else if (got != -EINTR)
			break;
	}
	if (length == 0) {
		free(answer);
		return NULL;
	}
	answer[length] = '\0';
	return answer;
}

static const char *find_getent(void)
{
	static const char *const places[] = { "/usr/bin/getent", "/bin/getent",
					      "/run/current-system/sw/bin/getent" };
	for (size_t i = 0; i < sizeof places / sizeof *places; i++)
		if (path_is_program(places[i]))
			return places[i];
	return NULL;
}

char *name_services_ask_host(enum name_database database, const char *query, const char *key)
{
	if (!has_foreign_service[database] || !key || !*key)
		return NULL;
	const char *arguments[] = { find_getent(), query, "--", key, NULL };
	int ends[2];
	if (!arguments[0] || kernel_call(SYS_pipe2, ends, O_CLOEXEC) < 0)
		return NULL;

	long go_between = start_getent(arguments, ends[1]);
	kernel_close(ends[1]);
	int saved = errno;
	char *answer = read_answer(ends[0]);
	errno = saved;
	kernel_close(ends[0]);
	while (go_between > 0 && kernel_call(SYS_wait4, go_between, NULL, __WCLONE, NULL) == -EINTR)
		continue;
	return answer;
}
