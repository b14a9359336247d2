#include "runtime/redirect/name_services.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ANSWER = 1 << 20 };

/* The first three are in the order of enum database. */
static const char *const databases[] = { "passwd",   "group",	   "hosts",    "shadow",
					 "gshadow",  "initgroups", "services", "protocols",
					 "networks", "ethers",	   "rpc",      "netgroup" };
enum { DATABASES = sizeof databases / sizeof *databases };

static bool has_foreign_service[DATABASES];

static bool is_word(const char *text, size_t length, const char *word)
{
	return strlen(word) == length && strncmp(text, word, length) == 0;
}

static void read_services(size_t database, const char *text)
{
	bool has_files = false;
	while (*(text += strspn(text, " \t")) && !strchr("#\n", *text)) {
		size_t length =
			*text == '[' ? strcspn(text + 1, "]\n") + 1 : strcspn(text, " \t#\n[");
		has_files |= is_word(text, length, "files");
		if (*text != '[' && !is_word(text, length, "files") &&
		    !is_word(text, length, "dns"))
			has_foreign_service[database] = true;
		text += length + (text[length] == ']');
	}
	/* The loader finds a host module only through the caller's library path. Without one the
	 * libc is left alone if it can be, since this call also turns nscd off. */
	if (has_foreign_service[database] && (!has_files || getenv("LD_LIBRARY_PATH")))
		NEXT_AS(int (*)(const char *, const char *), __nss_configure_lookup)
	(databases[database], database == HOSTS ? "files dns" : "files");
}

__attribute__((constructor)) void name_services_prepare(void)
{
	static bool done;
	char text[2 * PATH_MAX];
	if (__atomic_load_n(&done, __ATOMIC_ACQUIRE))
		return;
	int saved = errno;
	/* openSUSE keeps the default under /usr. */
	if (SETTING(REDIRECT_NAME_SERVICES, text) &&
	    (read_start("/etc/nsswitch.conf", text, sizeof text) ||
	     read_start("/usr/etc/nsswitch.conf", text, sizeof text))) {
		for (const char *line = text; *line; line += strcspn(line, "\n")) {
			line += strspn(line, " \t\n");
			size_t length = strcspn(line, ": \t\n");
			for (size_t i = 0; i < DATABASES; i++)
				if (is_word(line, length, databases[i]))
					read_services(i, line + length +
								 strspn(line + length, ": \t"));
		}
	}
	__atomic_store_n(&done, true, __ATOMIC_RELEASE);
	errno = saved;
}

/* A copy of the process that sends `signal` when it ends, made behind the libc's back. */
static long clone_process(long signal)
{
	return syscall(SYS_clone, signal, 0L, 0L, 0L, 0L);
}

/* The program must not hear of a child that it did not start. A process that execs always sends
 * SIGCHLD, so getent is the child of a go-between that sends nothing. */
static long start_getent(const char *const arguments[], int output)
{
	unsigned long long all = ~0ULL, callers_mask;
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &callers_mask, sizeof all);
	long go_between = clone_process(0);
	if (go_between != 0) {
		syscall(SYS_rt_sigprocmask, SIG_SETMASK, &callers_mask, NULL, sizeof all);
		return go_between;
	}
	long child = clone_process(SIGCHLD);
	if (child == 0) {
		syscall(SYS_rt_sigprocmask, SIG_SETMASK, &callers_mask, NULL, sizeof all);
		if (syscall(SYS_dup3, output, STDOUT_FILENO, 0) < 0)
			syscall(SYS_fcntl, output, F_SETFD, 0);
		syscall(SYS_execve, arguments[0], arguments, environ);
	} else if (child > 0) {
		syscall(SYS_wait4, child, NULL, 0, NULL);
	}
	for (;;)
		syscall(SYS_exit_group, 0);
}

static size_t read_answer(int fd, char *answer)
{
	size_t length = 0;
	for (long got = 1; length < MAX_ANSWER - 1 && (got > 0 || (got < 0 && errno == EINTR));)
		if ((got = syscall(SYS_read, fd, answer + length, MAX_ANSWER - 1 - length)) > 0)
			length += (size_t)got;
	answer[length] = '\0';
	return length;
}

char *name_services_ask_host(enum database database, const char *query, const char *key)
{
	static const char *const places[] = { "/usr/bin/getent", "/bin/getent",
					      "/run/current-system/sw/bin/getent" };
	const char *arguments[] = { NULL, query, "--", key, NULL };
	for (size_t i = 0;
	     has_foreign_service[database] && i < sizeof places / sizeof *places && !arguments[0];
	     i++)
		arguments[0] = path_is_program(places[i]) ? places[i] : NULL;
	int saved = errno, ends[2];
	if (!arguments[0] || !key || !*key || pipe2(ends, O_CLOEXEC) < 0)
		return errno = saved, NULL;

	long go_between = start_getent(arguments, ends[1]);
	syscall(SYS_close, ends[1]);
	char *answer = malloc(MAX_ANSWER);
	if (answer && read_answer(ends[0], answer) == 0) {
		free(answer);
		answer = NULL;
	}
	syscall(SYS_close, ends[0]);
	while (go_between > 0 && syscall(SYS_wait4, go_between, NULL, __WCLONE, NULL) < 0 &&
	       errno == EINTR)
		continue;
	errno = saved;
	return answer;
}
