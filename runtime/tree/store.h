/* The large files that trees share by hard links. Sharing only saves time and space, so nothing
 * here is an error, and `store_fd` may be -1. */
#pragma once

#include "common/format/manifest.h"

enum store_result {
	STORE_LACKS,
	STORE_LINKED, /* its content is still to be checked */
	STORE_LINKED_CHECKED, /* it is unchanged since this boot checked or wrote it */
};

bool store_has(int store_fd, const struct entry *entry);
/* Links the entry's file into the tree. */
enum store_result store_link(int store_fd, const struct entry *entry, int dir_fd);
void store_offer(int store_fd, const struct entry *entry, int dir_fd);
void store_drop(int store_fd, const struct entry *entry);
/* Notes that the shared files of a finished tree are right, so that the next tree need not read
 * them. */
void store_record_checks(int store_fd, const struct manifest *manifest, int dir_fd);
