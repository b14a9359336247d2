#include "runtime/sandbox/broker_addresses.h"

#include "common/base/files.h"
#include "common/base/text.h"
#include "runtime/sandbox/broker_paths.h"
#include "runtime/sandbox/broker_target.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>

static int read_address(struct broker_call *call, struct address *address)
{
	*address = (struct address){ .bytes = { 0 }, .size = (socklen_t)call->values[1] };
	if (address->size >= sizeof address->bytes)
		return -EINVAL;
	return broker_call_read(call, call->values[0], address->bytes, address->size);
}

/* Starts with a zero if it is abstract. */
static const char *name_in(const struct address *address)
{
	return address->bytes + offsetof(struct sockaddr_un, sun_path);
}

static bool has_path(const struct address *address, struct call_path *path)
{
	if (address->any.sa_family != AF_UNIX || !*name_in(address))
		return false;
	path->dir_fd = AT_FDCWD;
	path->follows_link = true;
	snprintf(path->text, sizeof path->text, "%s", name_in(address));
	return true;
}

static int64_t continue_at(const struct broker_call *call, const struct lookup *lookup)
{
	/* socketcall keeps its arguments in memory, where the tracer does not change them. */
	if (!lookup->is_redirected || call->known->operation == OPERATION_SOCKETCALL)
		return BROKER_CONTINUE;
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	size_t size = strlen(lookup->host_path) + 1;
	if (size > sizeof address.sun_path)
		return -ENAMETOOLONG;
	memcpy(address.sun_path, lookup->host_path, size);
	cleanup(rewrite_free) struct rewrite rewrite = { 0 };
	rewrite_add_data(&rewrite, 1, &address, sizeof address);
	rewrite_add_value(&rewrite, 2, sizeof address);
	return tracer_continue_with(call, &rewrite);
}

int64_t broker_bind(struct broker_call *call)
{
	struct address address;
	struct call_path path;
	struct lookup lookup;
	if (read_address(call, &address) < 0 || !has_path(&address, &path))
		return BROKER_CONTINUE;
	path.follows_link = false;
	if (!lookup_for_call(call, &path, &lookup))
		return BROKER_CONTINUE;
	int error = broker_judge_path(call, &path, &lookup, INTENT_MAKE);
	return error < 0 ? error : continue_at(call, &lookup);
}

/* A socket in a granted folder is not enough: it must be granted by its own name. */
static bool is_granted_socket(const struct view *view, const char *real)
{
	const struct view_entry *entry = view_find(view, real);
	return entry && entry->access == ACCESS_SOCKET;
}

/* Whether a socket in the sandbox's own network has that port. */
static bool is_port_in_use(unsigned port)
{
	static const char *const tables[] = { "tcp", "tcp6", "udp", "udp6" };
	cleanup_free char *column = xformat(":%04X ", port);
	for (size_t i = 0; i < COUNT(tables); i++) {
		cleanup_free char *path = xformat("/proc/net/%s", tables[i]);
		cleanup_free char *table = read_text_at(AT_FDCWD, path, 1 << 20);
		if (table && strstr(table, column))
			return true;
	}
	return false;
}

static void note_internet_address(const struct broker *broker, const struct address *address)
{
	union {
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} copy;
	memcpy(&copy, address->bytes, sizeof copy);
	int family = address->any.sa_family;
	const void *number = family == AF_INET ? (void *)&copy.v4.sin_addr : &copy.v6.sin6_addr;
	char host[INET6_ADDRSTRLEN];
	unsigned port = ntohs(copy.v4.sin_port);
	if (!inet_ntop(family, number, host, sizeof host) || port == 0 || is_port_in_use(port))
		return;
	cleanup_free char *text = xformat("%s port %u", host, port);
	broker_note(broker, NOTE_NETWORK, text);
}

static void take_note(const struct broker_call *call, const struct address *address)
{
	const struct confinement *confinement = call->broker->confinement;
	if (!confinement->explains)
		return;
	struct call_path path;
	struct lookup lookup;
	struct stat status;
	if (!has_path(address, &path)) {
		if (!confinement->view->policy->net)
			note_internet_address(call->broker, address);
	} else if (lookup_for_call(call, &path, &lookup) &&
		   !is_granted_socket(confinement->view, lookup.path) &&
		   (lookup.place != PLACE_PRIVATE || stat(lookup.host_path, &status) < 0)) {
		broker_note(call->broker, NOTE_CONNECT, lookup.path);
	}
}

int64_t broker_send(struct broker_call *call)
{
	struct address address;
	if (read_address(call, &address) == 0)
		take_note(call, &address);
	return BROKER_CONTINUE;
}

/* For a call that Landlock or the namespaces check. */
static int64_t let_kernel_connect(const struct broker_call *call, const struct address *address)
{
	struct call_path path;
	struct lookup lookup;
	if (has_path(address, &path)) {
		if (!lookup_for_call(call, &path, &lookup))
			return BROKER_CONTINUE;
		bool looks_absent =
			lookup.place == PLACE_HIDDEN && !call->broker->confinement->has_namespaces;
		return looks_absent ? -ENOENT : continue_at(call, &lookup);
	}
	/* X clients try an abstract name first, and go on to the path only after this error. */
	if (address->any.sa_family == AF_UNIX && call->broker->confinement->view->policy->display &&
	    text_after(name_in(address) + 1, "/tmp/.X11-unix/"))
		return -ECONNREFUSED;
	return BROKER_CONTINUE;
}

static int64_t connect_to_path(const struct broker_call *call, const struct call_path *path)
{
	const struct confinement *confinement = call->broker->confinement;
	cleanup(broker_target_close) struct broker_target target = NO_TARGET;
	int result = broker_target_open(&target, call, path);
	if (result < 0)
		return result;
	if (!broker_target_is_private(&target, confinement) &&
	    !is_granted_socket(confinement->view, target.real))
		return lookup_place(confinement, target.real) == PLACE_HIDDEN ? -ENOENT : -EACCES;
	const struct address address = address_of_handle(target.fd);
	return connections_make(call, &address, target.fd);
}

/* For the addresses that are not paths: IP, netlink and abstract names. */
static bool may_connect_in_network(const struct confinement *confinement, sa_family_t family)
{
	/* The host's network has abstract names too, which `net` does not grant. */
	if (confinement->view->policy->net)
		return family != AF_UNIX;
	/* A network namespace of its own holds nothing of the host's. */
	return confinement->has_namespaces;
}

int64_t broker_connect(struct broker_call *call)
{
	const struct confinement *confinement = call->broker->confinement;
	/* A 32-bit program's connect comes here whatever the verdict is. */
	uint32_t verdict = call->broker->verdicts.of[CLASS_CONNECT];
	if (verdict != SECCOMP_RET_ALLOW && verdict != SECCOMP_RET_USER_NOTIF)
		return -EACCES;
	bool kernel_checks =
		verdict == SECCOMP_RET_ALLOW || confinement->landlock_abi >= LANDLOCK_WITH_SOCKETS;
	struct address address;
	int result = read_address(call, &address);
	if (result < 0)
		return kernel_checks ? BROKER_CONTINUE : result;
	take_note(call, &address);
	/* The broker has made a 32-bit program's sockets, so Landlock takes them for the host's. */
	struct call_path path;
	if (broker_call_is_32_bit(call) && has_path(&address, &path) &&
	    broker_support() == BROKER_FULL)
		kernel_checks = false;
	if (kernel_checks)
		return let_kernel_connect(call, &address);
	if (has_path(&address, &path))
		return connect_to_path(call, &path);
	if (!may_connect_in_network(confinement, address.any.sa_family))
		return -ECONNREFUSED;
	return connections_make(call, &address, -1);
}
