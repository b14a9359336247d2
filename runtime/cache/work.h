/* The work area, where trees are built before they are published and deleted after they are
 * withdrawn. Nothing in it is ever run. */
#pragma once

#include "common/base/memory.h"

/* Whoever unpacks, checks or repairs the tree `name` holds this lock. */
NEVER_NULL char *work_lock_path(const char *place, const char *name);
/* A fresh path for building that tree. */
NEVER_NULL char *work_folder_path(const char *place, const char *name);

/* Renames `path` into the work area, so that it is never seen half deleted, and gives its new
 * path; null with errno set on failure. */
char *work_withdraw(const char *place, const char *path);

/* Deletes what dead processes left behind and returns how many things that was. The caller holds
 * the lock for `held_name`, which may be null. */
size_t work_sweep(const char *place, const char *held_name);
