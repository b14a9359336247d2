/* Builds the strings that the shim needs, from its settings and the caller's variables. */
#pragma once

#include "runtime/shim/settings.h"
#include "runtime/shim/system.h"

extern const struct shim_settings shim_settings;

/* What follows `prefix` in `text`, or null. */
const char *after_prefix(const char *text, const char *prefix);

const char *path_in_tree(const char *relative);
/* Call it once, before the rest, with the caller's LD_PRELOAD or null. */
void paths_find_host_folders(const char *callers_preloads);
const char *loader_path(void);
/* "LD_LIBRARY_PATH=...". `callers` is the caller's value, or null. */
const char *library_path_variable(const char *callers);
/* "LD_PRELOAD=...", or null if the bundle preloads nothing. */
const char *preload_variable(const char *callers);
