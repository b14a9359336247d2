/* The large files that trees share by hard links. Sharing only saves time and space, so nothing
 * here is an error, and `store_fd` may be -1. */
#pragma once

#include "common/format/manifest.h"

enum store_result {
	STORE_LACKS,
	STORE_LINKED, /* its content is still to be checked */
	STORE_LINKED_SOUND, /* nothing has touched it since it was checked or written in this boot
			     */
};

bool store_has(int store_fd, const struct entry *entry);
/* Links the entry's file into the tree. */
enum store_result store_link(int store_fd, const struct entry *entry, int dir_fd);
void store_offer(int store_fd, const struct entry *entry, int dir_fd);
void store_drop(int store_fd, const struct entry *entry);
/* Notes that the shared files of a finished tree are sound. */
void store_vouch(int store_fd, const struct manifest *manifest, int dir_fd);
