/* The cached tree's files have no write bits, and a copy of one would get none either. So stat
 * shows the owner's bit, as it would on a read-only mount of the installed files. */
#pragma once

#include "runtime/redirect/serve.h"

/* `status` is the result of the request's stat, in any of the layouts of today's glibc and musl. */
void status_restore_mode(void *status, const struct path_request *request);
void extended_status_restore_mode(void *statx_result, const struct path_request *request);

/* Those layouts differ on i386, but not in the place of the mode. */
mode_t *status_mode(void *status);
