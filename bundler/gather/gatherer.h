/* A gatherer knows one way in which a program comes to need files. It reads what has been gathered
 * so far and says what else it wants. It calls no other gatherer and changes nothing, except
 * that gatherers/loader.c loads libraries into the gathering's processes.
 *
 * To add one, write a file in gatherers/ and give it a line in the table there. */
#pragma once

#include "bundler/gather/gathering.h"

struct gatherer {
	/* Its own memory between calls, zeroed at first and released at last. */
	size_t state_size;
	void (*release)(void *state); /* may be null */
	/* It is called again after every change, so it must say each thing only once. */
	int (*run)(void *state, const struct gathering *so_far, struct wants *wants,
		   struct error *err);
};
