/* What an installation has put in place. Only what is still as its receipt says is ever replaced or
 * removed. */
#pragma once

#include "common/base/error.h"

enum item_kind { ITEM_FOLDER = 'd', ITEM_FILE = 'f', ITEM_LINK = 'l' };

struct item {
	enum item_kind kind;
	const char *path;
	uint64_t checksum; /* of a file's content or a link's target */
};
typedef VECTOR(struct item) item_list;

struct receipt {
	const char *bundle; /* its path; null if nothing is installed */
	const char *program; /* in its tree, by which a later version is known */
	item_list items; /* a folder before what is in it; a path may come twice */
	char *bytes;
};

/* A missing file gives an empty one. Free it even after a failure. */
int receipt_read(const char *path, struct receipt *receipt, struct error *err);
int receipt_write(const char *path, const struct receipt *receipt, struct error *err);
void receipt_free(struct receipt *receipt);

/* Whether the file or link at `path` is one of the items, and unchanged. */
bool receipt_owns(const struct receipt *receipt, const char *path);
/* Null if it has no item with that path. */
const struct item *items_find(const item_list *items, const char *path);
