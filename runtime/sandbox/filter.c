#include "runtime/sandbox/filter.h"

#include "runtime/sandbox/streams.h"

#include <sys/syscall.h>
#include <unistd.h>

#define ALLOW SECCOMP_RET_ALLOW
#define ASK_BROKER SECCOMP_RET_USER_NOTIF
#define SKIP SECCOMP_RET_ERRNO /* it succeeds, and does nothing */
#define DENY(errnum) (SECCOMP_RET_ERRNO | (errnum))

/* The rules allow what they do not name, so calls that are newer than they are (Linux 6.4) must
 * fail. x32's calls have higher numbers too. */
enum { FIRST_UNKNOWN_CALL = 451 };
/* SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, of Linux 5.19. */
enum { FLAG_WAIT_KILLABLE = 1 << 5 };

static uint32_t ask_broker_or_deny(enum broker_support support)
{
	return support == BROKER_NONE ? DENY(EPERM) : ASK_BROKER;
}

/* A descriptor that leads to a file of the host's is outside every mount of the sandbox. */
static void protect_metadata(struct verdicts *verdicts, const struct confinement *confinement,
			     enum broker_support support)
{
	verdicts->of[CLASS_METADATA] = ask_broker_or_deny(support);
	verdicts->of[CLASS_CHANGE_ATTRIBUTES] = ask_broker_or_deny(support);
	if (support != BROKER_NONE || confinement->landlock_abi < LANDLOCK_WITH_TRUNCATE)
		verdicts->of[CLASS_TRUNCATE] = ask_broker_or_deny(support);
}

/* Denies or brokers what namespaces would keep from the host, and Landlock does not. */
static void make_up_for_namespaces(struct verdicts *verdicts, const struct confinement *confinement,
				   enum broker_support support)
{
	verdicts->of[CLASS_NEEDS_NAMESPACES] = DENY(EPERM);
	verdicts->of[CLASS_SHARED_MEMORY] = ask_broker_or_deny(support);
	verdicts->of[CLASS_WATCH] = ask_broker_or_deny(support);
	verdicts->of[CLASS_READ_ATTRIBUTES] = DENY(ENOTSUP);
	verdicts->of[CLASS_CHANGE_ATTRIBUTES] = DENY(ENOTSUP);
	verdicts->of[CLASS_PRIORITY] = ask_broker_or_deny(support);
	if (!confinement->view->policy->net) {
		/* The broker denies it too, and takes a note. */
		bool wants_note = confinement->explains && support != BROKER_NONE;
		verdicts->of[CLASS_INTERNET] = wants_note ? ASK_BROKER : DENY(EACCES);
	}
	if (confinement->landlock_abi < LANDLOCK_WITH_SCOPES) {
		verdicts->of[CLASS_SIGNAL] = ask_broker_or_deny(support);
		verdicts->of[CLASS_SIGNAL_BY_PIDFD] = DENY(ENOSYS);
	}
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

/* A filter cannot read an address. So Landlock or the broker checks each connect, or else no local
 * socket can be connected at all. */
static void protect_host_sockets(struct verdicts *verdicts, const struct confinement *confinement,
				 enum broker_support support)
{
	const struct policy *policy = confinement->view->policy;
	if (confinement->landlock_abi >= LANDLOCK_WITH_SOCKETS) {
		/* X clients need another error for an abstract name than Landlock gives. */
		if (policy->display && support != BROKER_NONE)
			verdicts->of[CLASS_CONNECT] = ASK_BROKER;
		return;
	}
	verdicts->of[CLASS_LOCAL_DATAGRAM] = support == BROKER_NONE ? DENY(EACCES) : ASK_BROKER;
	/* Without namespaces and `net`, the program has only local sockets, which the broker can
	 * replace. */
	bool can_replace = support != BROKER_NONE && !confinement->has_namespaces && !policy->net;
	if (support == BROKER_FULL || can_replace)
		verdicts->of[CLASS_CONNECT] = ASK_BROKER;
	else if (policy->net)
		verdicts->of[CLASS_LOCAL_STREAM] = DENY(EACCES);
	else
		verdicts->of[CLASS_CONNECT] = DENY(EACCES);
}

static bool is_brokered(const struct verdicts *verdicts, enum call_class class)
{
	return verdicts->of[class] == ASK_BROKER;
}

struct verdicts filter_decide(const struct confinement *confinement, enum broker_support support)
{
	struct verdicts verdicts = { 0 };
	for (size_t i = 0; i < COUNT(verdicts.of); i++)
		verdicts.of[i] = ALLOW;
	verdicts.of[CLASS_FORBIDDEN] = DENY(EPERM);
	verdicts.of[CLASS_ABSENT] = DENY(ENOSYS);
	verdicts.of[CLASS_SOCKET_32] = ask_broker_or_deny(support);
	/* The program shares the caller's process group, even across a PID namespace. */
	if (confinement->landlock_abi < LANDLOCK_WITH_SCOPES)
		verdicts.of[CLASS_SIGNAL_GROUP] = DENY(EPERM);
	if (!confinement->has_namespaces || confinement->explains || streams_lead_to_host_files())
		protect_metadata(&verdicts, confinement, support);
	if (!confinement->has_namespaces)
		make_up_for_namespaces(&verdicts, confinement, support);
	if (can_name_host_sockets(confinement))
		protect_host_sockets(&verdicts, confinement, support);
	if (support != BROKER_NONE && (!confinement->has_namespaces || confinement->explains))
		verdicts.of[CLASS_PATH] = ASK_BROKER;
	if (support != BROKER_NONE && confinement->explains)
		verdicts.of[CLASS_SEND] = ASK_BROKER;
	/* Init then traces the program, and must make way for a debugger. That takes Linux 5.5,
	 * and pidfd_getfd shows 5.6. */
	if (is_brokered(&verdicts, CLASS_PATH) ||
	    (is_brokered(&verdicts, CLASS_METADATA) && support == BROKER_FULL))
		verdicts.of[CLASS_TRACE] = ASK_BROKER;
	/* The call may as well succeed in a user namespace, whose owner can trace all in it. */
	if (is_brokered(&verdicts, CLASS_METADATA) || is_brokered(&verdicts, CLASS_CONNECT))
		verdicts.of[CLASS_UNDUMPABLE] = confinement->has_namespaces ? SKIP : DENY(EPERM);
	if (confinement->view->policy->terminal)
		verdicts.of[CLASS_SET_GROUPS] = SKIP;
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

typedef VECTOR(struct sock_filter) instruction_list;

static void append_with_verdicts(instruction_list *code, const struct compiled_filter *filter,
				 const struct verdicts *verdicts)
{
	for (size_t i = 0; i < filter->length; i++) {
		struct sock_filter instruction = filter->code[i];
		if (returns_class(&instruction))
			instruction.k = verdicts->of[instruction.k & SECCOMP_RET_DATA];
		vector_push(code, instruction);
	}
}

static bool returns(const struct sock_filter *instruction, uint32_t verdict)
{
	return instruction->code == (BPF_RET | BPF_K) && instruction->k == verdict;
}

static void assemble(instruction_list *code, const struct verdicts *verdicts)
{
	static const struct sock_filter prologue[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, DENY(ENOSYS)),
	};
	for (size_t i = 0; i < COUNT(prologue); i++)
		vector_push(code, prologue[i]);
	append_with_verdicts(code, &main_filter, verdicts);
	if (!is_brokered(verdicts, CLASS_PATH))
		return;
	for (size_t i = 0; i < code->count; i++) {
		uint32_t to_end = (uint32_t)(code->count - i - 1);
		if (returns(&code->items[i], ALLOW))
			code->items[i] = (struct sock_filter)BPF_STMT(BPF_JMP | BPF_JA, to_end);
	}
	append_with_verdicts(code, &path_filter, verdicts);
}

static int install(const instruction_list *code, unsigned flags)
{
	const struct sock_fprog program = { .len = (unsigned short)code->count,
					    .filter = code->items };
	return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

int filter_install(struct verdicts *verdicts, int *listener, struct error *err)
{
	cleanup_vector instruction_list code = { 0 };
	assemble(&code, verdicts);
	unsigned flags = 0;
	vector_each (instruction, &code)
		if (returns(instruction, ASK_BROKER))
			flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | FLAG_WAIT_KILLABLE;
	int result = install(&code, flags);
	if (result < 0 && errno == EINVAL && flags) {
		flags = SECCOMP_FILTER_FLAG_NEW_LISTENER;
		result = install(&code, flags);
	}
	if (result < 0)
		return fail_errno(err, NO_CURE, "cannot filter system calls");
	verdicts->holds_signals = flags & FLAG_WAIT_KILLABLE;
	*listener = flags ? result : -1;
	return 0;
}
