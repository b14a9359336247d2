/* Gets the host's device drivers ready for a bundle. The work is remembered until the host's
 * files or the caller's variables change. */
#pragma once

#include "common/base/error.h"
#include "common/format/launch.h"
#include "runtime/checkup/findings.h"
#include "runtime/gpu/cuda_host.h"

enum gpu_check {
	GPU_CHECK, /* fail if the bundle requires a GPU and cannot use this host's */
	GPU_NO_CHECK, /* skip that check, which runs the probe in the tree */
};

/* `stamp` must be empty, and is told which of the host's files the drivers are. */
int drivers_prepare(const struct launch *launch, const char *root, enum gpu_check check,
		    struct stamp *stamp, struct error *err);
/* Says whether this host can run these files' GPU code, and use InfiniBand. `prober` may be null.
 */
void drivers_examine(const struct drivers *drivers, const cuda_file_list *files,
		     const struct prober *prober, struct findings *findings);
