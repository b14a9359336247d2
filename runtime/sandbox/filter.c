#include "runtime/sandbox/filter.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ALLOW SECCOMP_RET_ALLOW
#define ASK_BROKER SECCOMP_RET_USER_NOTIF
#define DENY(errnum) (SECCOMP_RET_ERRNO | (errnum))

/* The rules allow what they do not name, so calls that are newer than they are (Linux 6.4) must
 * fail. x32's calls have higher numbers too. */
enum { FIRST_UNKNOWN_CALL = 451 };

static uint32_t ask_broker_or_deny(enum broker_support support)
{
	return support == BROKER_NONE ? DENY(EPERM) : ASK_BROKER;
}

/* Denies or brokers what namespaces would keep from the host, and Landlock does not. */
static void make_up_for_namespaces(struct verdicts *verdicts, const struct confinement *confinement,
				   enum broker_support support)
{
	const struct policy *policy = confinement->view->policy;
	verdicts->of[CLASS_NEEDS_NAMESPACES] = DENY(EPERM);
	verdicts->of[CLASS_ATTRIBUTES] = DENY(ENOTSUP);
	verdicts->of[CLASS_METADATA] = ask_broker_or_deny(support);
	verdicts->of[CLASS_PRIORITY] = ask_broker_or_deny(support);
	if (!policy->net)
		verdicts->of[CLASS_INTERNET] = DENY(EACCES);
	if (confinement->landlock_abi < LANDLOCK_WITH_TRUNCATE)
		verdicts->of[CLASS_TRUNCATE] = DENY(EPERM);
	if (confinement->landlock_abi < LANDLOCK_WITH_SCOPES) {
		verdicts->of[CLASS_SIGNAL] = ask_broker_or_deny(support);
		verdicts->of[CLASS_SIGNAL_BY_PIDFD] = DENY(ENOSYS);
	}
	/* This one allows more: CUDA fails unless it can name its threads in /proc. */
	if (policy->gpu && support != BROKER_NONE)
		verdicts->of[CLASS_CREATE] = ASK_BROKER;
}

/* Whether the program could name a local socket of the host that it was not granted. */
static bool can_name_host_sockets(const struct confinement *confinement)
{
	/* Abstract names belong to the network namespace, which `net` shares. */
	if (!confinement->has_namespaces || confinement->view->policy->net)
		return true;
	/* A read-only mount does not stop connect. */
	vector_each (entry, &confinement->view->entries)
		if (entry->is_granted && (entry->is_folder || entry->access == ACCESS_READ))
			return true;
	return false;
}

/* A filter cannot read an address. So the broker checks each connect, or else no local socket can
 * be connected at all. */
static void protect_host_sockets(struct verdicts *verdicts, const struct policy *policy,
				 enum broker_support support)
{
	verdicts->of[CLASS_LOCAL_DATAGRAM] = DENY(EACCES);
	if (support == BROKER_FULL)
		verdicts->of[CLASS_CONNECT] = ASK_BROKER;
	else if (policy->net)
		verdicts->of[CLASS_LOCAL_STREAM] = DENY(EACCES);
	else
		verdicts->of[CLASS_CONNECT] = DENY(EACCES);
}

struct verdicts filter_decide(const struct confinement *confinement, enum broker_support support)
{
	struct verdicts verdicts;
	for (size_t i = 0; i < COUNT(verdicts.of); i++)
		verdicts.of[i] = ALLOW;
	verdicts.of[CLASS_FORBIDDEN] = DENY(EPERM);
	verdicts.of[CLASS_ABSENT] = DENY(ENOSYS);
	verdicts.of[CLASS_SOCKET_32] = ask_broker_or_deny(support);
	/* The program shares the caller's process group, even across a PID namespace. */
	if (confinement->landlock_abi < LANDLOCK_WITH_SCOPES)
		verdicts.of[CLASS_SIGNAL_GROUP] = DENY(EPERM);
	if (!confinement->has_namespaces)
		make_up_for_namespaces(&verdicts, confinement, support);
	if (can_name_host_sockets(confinement))
		protect_host_sockets(&verdicts, confinement->view->policy, support);
	return verdicts;
}

bool filter_allows_local_connections(const struct verdicts *verdicts)
{
	uint32_t connect = verdicts->of[CLASS_CONNECT];
	return verdicts->of[CLASS_LOCAL_STREAM] == ALLOW &&
	       (connect == ALLOW || connect == ASK_BROKER);
}

static bool returns_class(const struct sock_filter *instruction)
{
	return instruction->code == (BPF_RET | BPF_K) &&
	       (instruction->k & SECCOMP_RET_ACTION_FULL) == SECCOMP_RET_TRACE;
}

int filter_install(const struct verdicts *verdicts, int *listener, struct error *err)
{
	const struct sock_filter prologue[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, DENY(ENOSYS)),
	};
	size_t length = COUNT(prologue) + compiled_filter_length;
	cleanup_free struct sock_filter *code = xcalloc(length, sizeof *code);
	memcpy(code, prologue, sizeof prologue);
	memcpy(code + COUNT(prologue), compiled_filter, compiled_filter_length * sizeof *code);

	unsigned flags = 0;
	for (size_t i = 0; i < length; i++) {
		if (!returns_class(&code[i]))
			continue;
		code[i].k = verdicts->of[code[i].k & SECCOMP_RET_DATA];
		if (code[i].k == ASK_BROKER)
			flags = SECCOMP_FILTER_FLAG_NEW_LISTENER;
	}
	const struct sock_fprog program = { .len = (unsigned short)length, .filter = code };
	int result = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
	if (result < 0)
		return fail_errno(err, NO_CURE, "cannot filter system calls");
	*listener = flags ? result : -1;
	return 0;
}
