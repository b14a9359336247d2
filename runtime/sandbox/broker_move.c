#include "runtime/sandbox/broker_move.h"

#include "common/base/hash.h"
#include "common/base/path.h"
#include "runtime/sandbox/broker_target.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* One end of a move: a name in a folder that the program may write. */
struct end {
	struct broker_target folder;
	char *name;
};

static void end_close(struct end *end)
{
	broker_target_close(&end->folder);
	free_indirect(&end->name);
}

static int end_open(struct end *end, const struct broker_call *call, struct call_path *path)
{
	size_t length = strlen(path->text);
	while (length > 1 && path->text[length - 1] == '/')
		path->text[--length] = '\0';
	char *name = path->text + (path_name(path->text) - path->text);
	if (!*name)
		return -ENOENT;
	end->name = xstrdup(name);
	name[0] = '.';
	name[1] = '\0';
	int result = broker_target_open(&end->folder, call, path);
	if (result < 0)
		return result;
	const struct confinement *confinement = call->broker->confinement;
	return broker_target_is_writable(&end->folder, confinement) ? 0 : -EACCES;
}

static int move(const struct broker_call *call, const struct end *from, const struct end *to)
{
	long result;
	if (call->known->operation == OPERATION_LINK)
		result = linkat(from->folder.fd, from->name, to->folder.fd, to->name, 0);
	else
		result = syscall(SYS_renameat2, from->folder.fd, from->name, to->folder.fd,
				 to->name, (unsigned)call->values[0]);
	return result < 0 ? -errno : 0;
}

int64_t broker_move(struct broker_call *call)
{
	struct call_path paths[2];
	/* A link's target is not checked here, so Landlock must judge a call that follows one. */
	if (broker_call_read_path(call, 0, &paths[0]) < 0 ||
	    broker_call_read_path(call, 1, &paths[1]) < 0 || paths[0].follows_link)
		return BROKER_CONTINUE;
	cleanup_free char *both = xformat("%s\n%s", paths[0].text, paths[1].text);
	const struct last_move this = { .thread = call->thread,
					.checksum = checksum(both, strlen(both)) };
	struct last_move *last = &call->broker->last_move;
	if (last->thread == this.thread && last->checksum == this.checksum) {
		if (broker_is_awaited(call->broker, call->id))
			last->thread = 0;
		return 0;
	}

	cleanup(end_close) struct end from = { .folder = NO_TARGET };
	cleanup(end_close) struct end to = { .folder = NO_TARGET };
	int result = end_open(&from, call, &paths[0]);
	if (result == 0)
		result = end_open(&to, call, &paths[1]);
	if (result == 0)
		result = move(call, &from, &to);
	if (result == 0 && !broker_is_awaited(call->broker, call->id))
		*last = this;
	return result;
}
