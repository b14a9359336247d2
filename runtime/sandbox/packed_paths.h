/* With namespaces, the bundle's paths are also mounted at their places, so that static programs and
 * raw system calls find them. */
#pragma once

#include "runtime/sandbox/sandbox.h"
#include "runtime/sandbox/view.h"

/* For init, in its new root. The bundle may be hostile, and so may its list of paths. */
int packed_paths_mount(const struct sandboxed *program, const struct view *view, struct error *err);
