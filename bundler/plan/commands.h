/* The programs by which a bundle can be started. */
#pragma once

#include "bundler/plan/plan.h"

/* The source's path of a program that the user named; null if there is none. */
const char *commands_locate(struct source *source, const char *given, struct error *err);

/* Checks the main program and each --entry, adds them to the tree and the launch record, and
 * queues them, the main one first. */
int commands_add(struct plan *plan, struct error *err);

/* Lets the bundle's programs reach each other, once they are all known. */
int commands_introduce(struct plan *plan, struct error *err);
