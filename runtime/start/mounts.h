/* --paths mount: shows the packed paths at their places, in a mount namespace of this process. */
#pragma once

#include "common/format/launch.h"

/* Call it last before exec, once the user's copies exist. The process must have one thread. */
int mounts_enter(const struct launch *launch, const char *root, struct error *err);
