/* This host's identity, and its folder beside a tree. */
#pragma once

#include "common/base/text.h"

struct short_text host_key(void);

/* Creates TREE_HOSTS/`name` for the tree at `root` if need be; null with errno set on failure. */
char *host_folder_create(const char *root, const char *name);

enum { BOOT_NAME_SIZE = 64 };

/* A text that changes when the host starts again. */
char *host_boot(void);
