/* A file that is a standard stream gives the program only the access that the caller opened it
 * with. Where the kernel cannot see to that, the program gets a pipe, and init copies between the
 * two:
 *
 * - Without Landlock, it could open the file anew through /proc/self/fd, in the other direction.
 * - Of a file that is open for appending, it could change or cut off what was there before. */
#pragma once

#include "runtime/sandbox/confinement.h"
#include "runtime/sandbox/signals.h"

enum { RELAY_COUNT = 3 };

struct relay {
	bool is_used;
	bool feeds_program;
	int file;
	int programs_end;
	int own_end; /* or -1 */
	off_t offset; /* of the next byte to feed */
};

/* By the stream's number. All zeros is none. */
struct relays {
	struct relay of[RELAY_COUNT];
	bool errors_join_output; /* both are one file, so they share a pipe and keep their order */
};

int relays_open(struct relays *relays, const struct confinement *confinement, struct error *err);
/* For the sandboxed process: puts the pipes in the streams' places. */
int relays_take_streams(const struct relays *relays, struct error *err);
/* Adds RELAY_COUNT entries, which relays_continue takes after the poll. */
void relays_watch(const struct relays *relays, poll_list *fds);
int relays_continue(struct relays *relays, const struct pollfd *fds, struct error *err);
/* Once the sandbox is empty: writes what is left, and gives back what was not read. */
int relays_finish(struct relays *relays, struct error *err);
