/* Where a bundle's tree lies in one place of the cache, and how it is kept there. */
#pragma once

#include "common/base/text.h"
#include "common/format/bundle.h"
#include "runtime/tree/style.h"

/* How many hex digits of the bundle's id a tree's name starts with. */
enum { TREE_ID_DIGITS = 32 };

enum tree_kind {
	TREE_PRIVATE_TO_USER,
	/* Root's tree of a bundle that anyone may read. A daemon that drops root can enter it. */
	TREE_OPEN_TO_OTHERS,
	/* Made only from a bundle that matches its SHA-256s. It shares no file with other trees. */
	TREE_FOR_SANDBOX,
};

struct site {
	struct bundle *bundle;
	enum tree_kind kind;
	const char *place;
	struct short_text name;
	char *root;
};

void site_init(struct site *site, struct bundle *bundle, enum tree_kind kind, const char *place);
void site_free(struct site *site);
/* Creates the folder that TREE_HOSTS leads to. */
int site_make_hosts_folder(const struct site *site);

/* The rest need the manifest. */

struct tree_style site_style(const struct site *site);
bool site_shares_files(const struct site *site);
/* Appends the paths whose status every start tests. */
void site_list_watched(const struct site *site, string_list *paths);
