/* Which absolute paths reach the bundle's copy: the table of runtime/redirect/table.h. */
#pragma once

#include "bundler/plan/contents.h"

enum reach {
	REACH_NONE,
	REACH_ALWAYS,
	REACH_IF_HOST_LACKS,
	/* A program or library: it is run from the bundle, but reading it shows the host's. */
	REACH_TO_RUN,
};

struct alternatives {
	const char *key;
	string_list host_paths;
};

struct redirects {
	struct contents *contents;
	struct table entries;
	VECTOR(struct alternatives) alternatives;
	bool is_needed;
};

void redirects_free(struct redirects *redirects);

/* For a source path that is in the tree, and each link on its way. */
void redirects_add(struct redirects *redirects, const char *path, enum reach reach);
/* The host's folder at this source path is never seen, whether or not the tree has one. */
void redirects_hide(struct redirects *redirects, const char *path);
/* `path`, on the host or in the tree, leads to the first of these host files that exists. */
void redirects_add_alternatives(struct redirects *redirects, const char *path, bool in_tree,
				const string_list *host_paths);
/* `tree_path` may be null. */
void redirects_add_setting(struct redirects *redirects, const char *name, uint32_t machine,
			   const char *tree_path);
/* Lets the programs in the bundle start this one by a name. */
int redirects_add_name(struct redirects *redirects, const char *name, const struct node *program,
		       struct error *err);
/* The same for /bin/sh, unless the bundle has that already. */
void redirects_offer_shell(struct redirects *redirects, const struct node *shell);

/* Adds the table to the tree, if any path needs it. */
int redirects_finish(struct redirects *redirects, struct error *err);
