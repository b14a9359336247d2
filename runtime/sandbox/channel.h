/* Messages between a parent and its child, over a socket pair. The program never holds an end. */
#pragma once

#include "common/base/error.h"
#include "runtime/sandbox/filter.h"
#include "runtime/sandbox/notes.h"

#include <limits.h>

enum message_kind {
	/* Never sent: the other process has closed its end, or has died. */
	MESSAGE_CLOSED,
	/* From the sandboxed process: it is confined. With `verdicts` and any listener. */
	MESSAGE_CONFINED,
	/* From init to both others: the program starts now. */
	MESSAGE_START,
	/* From init: the program has stopped or ended. With `status` and `continues`. */
	MESSAGE_STATUS,
	/* From init. With `note` and `subject`. */
	MESSAGE_NOTE,
	/* From either child. With `error`. */
	MESSAGE_ERROR,
};

struct message {
	enum message_kind kind;
	int status; /* as from waitpid */
	unsigned continues; /* how many SIGCONTs init has had from the supervisor */
	enum note_kind note;
	struct verdicts verdicts;
	union {
		struct error error;
		char subject[PATH_MAX];
	};
};

int channel_open(int *parents_end, int *childs_end, struct error *err);
/* `fd` is a descriptor to pass along, or -1. */
int channel_send(int channel, const struct message *message, int fd, struct error *err);
/* A failure shows at the next use of the channel. */
void channel_send_note(int channel, enum note_kind kind, const char *subject);
/* Waits for one message. `fd` gets the descriptor that came with it, or -1; it may be null. */
int channel_receive(int channel, struct message *message, int *fd, struct error *err);
