/* The back end for hosts that forbid namespaces. It keeps the program from opening files
 * outside its view. That they look absent is the broker's doing, and no protection. */
#pragma once

#include "runtime/sandbox/confinement.h"

/* 0 if the kernel has no Landlock. */
int landlock_abi(void);
/* Confines this process, which must have no_new_privs. With ABI 0 it does nothing. */
int landlock_confine(const struct confinement *confinement, struct error *err);
