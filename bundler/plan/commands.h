/* The programs by which a bundle can be started. */
#pragma once

#include "bundler/plan/plan.h"

/* Checks the program that the user named, and adds it to the tree and the launch record. Gives
 * the real path of the ELF file that has to be loaded. */
const char *commands_add(struct plan *plan, const char *name, const char *given,
			 const string_list *arguments, struct error *err);
