#include "runtime/sandbox/filter.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ALLOW SECCOMP_RET_ALLOW
#define FAIL(code) (SECCOMP_RET_ERRNO | (code))

/* Calls from this number on are newer than the rules, and x32's lie there too. */
enum { FIRST_UNKNOWN_CALL = 451 };

/* Whether any socket but its own, or one that was granted, could be within the program's reach. */
static bool has_foreign_sockets(const struct confinement *confinement)
{
	bool has_folder = false;
	vector_each (opening, &confinement->view->openings)
		has_folder |= opening->is_granted &&
			      (opening->is_folder || opening->access == ACCESS_READ);
	return has_folder || !confinement->has_namespaces || confinement->view->policy->net;
}

struct verdicts filter_decide(const struct confinement *confinement, enum brokerage brokerage)
{
	const bool apart = confinement->has_namespaces, net = confinement->view->policy->net;
	const bool scoped = confinement->landlock_abi >= LANDLOCK_WITH_SCOPES;
	const uint32_t ask = brokerage == BROKER_NOTHING ? FAIL(EPERM) : SECCOMP_RET_USER_NOTIF;
	struct verdicts verdicts = { {
		[CLASS_FORBIDDEN] = FAIL(EPERM),
		[CLASS_ABSENT] = FAIL(ENOSYS),
		[CLASS_HOST_WIDE] = apart ? ALLOW : FAIL(EPERM),
		[CLASS_ATTRIBUTES] = apart ? ALLOW : FAIL(ENOTSUP),
		[CLASS_METADATA] = apart ? ALLOW : ask,
		[CLASS_TRUNCATE] = apart || confinement->landlock_abi >= LANDLOCK_WITH_TRUNCATE ?
					   ALLOW :
					   FAIL(EPERM),
		[CLASS_CREATE] =
			apart || !confinement->view->policy->gpu || brokerage == BROKER_NOTHING ?
				ALLOW :
				ask,
		[CLASS_SIGNAL] = apart || scoped ? ALLOW : ask,
		[CLASS_SIGNAL_BY_FILE] = apart || scoped ? ALLOW : FAIL(ENOSYS),
		[CLASS_SIGNAL_GROUP] = scoped ? ALLOW : FAIL(EPERM),
		[CLASS_PRIORITY] = apart ? ALLOW : ask,
		[CLASS_INTERNET] = apart || net ? ALLOW : FAIL(EACCES),
		[CLASS_LOCAL_STREAM] = ALLOW,
		[CLASS_LOCAL_DATAGRAM] = ALLOW,
		[CLASS_CONNECT] = ALLOW,
		[CLASS_SOCKET_32] = ask,
	} };
	if (!has_foreign_sockets(confinement))
		return verdicts;
	/* A filter cannot read an address. So the keeper connects, or else nothing local does. */
	verdicts.of[CLASS_LOCAL_DATAGRAM] = FAIL(EACCES);
	if (brokerage == BROKER_CONNECTIONS)
		verdicts.of[CLASS_CONNECT] = ask;
	else
		verdicts.of[net ? CLASS_LOCAL_STREAM : CLASS_CONNECT] = FAIL(EACCES);
	return verdicts;
}

int filter_install(const struct verdicts *verdicts)
{
	const struct sock_filter start[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, FAIL(ENOSYS)),
	};
	size_t length = COUNT(start) + compiled_filter_length;
	cleanup_free struct sock_filter *steps = xcalloc(length, sizeof *steps);
	memcpy(mempcpy(steps, start, sizeof start), compiled_filter,
	       compiled_filter_length * sizeof *steps);
	bool asks = false;
	for (struct sock_filter *step = steps; step < steps + length; step++)
		if (step->code == (BPF_RET | BPF_K) &&
		    (step->k & SECCOMP_RET_ACTION_FULL) == SECCOMP_RET_TRACE) {
			step->k = verdicts->of[step->k & SECCOMP_RET_DATA];
			asks |= step->k == SECCOMP_RET_USER_NOTIF;
		}
	return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
			    asks ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0,
			    &(struct sock_fprog){ (unsigned short)length, steps });
}
