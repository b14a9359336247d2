/* The back end for hosts that forbid namespaces: the host's files stay visible, but closed. */
#pragma once

#include "runtime/sandbox/confinement.h"

/* 0 if the kernel has no Landlock. */
int landlock_abi(void);
/* Confines this process, which must have no_new_privs. */
int landlock_confine(const struct confinement *confinement, struct error *err);
