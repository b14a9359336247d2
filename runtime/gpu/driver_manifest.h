/* The files by which EGL, Vulkan and OpenCL learn of a driver. */
#pragma once

/* The library that the manifest at `path` names: a bare name, or a path. Null if it names none.
 * The caller frees it. */
char *driver_manifest_library(const char *path, const char *text);
