/* The tree that a bundle will hold, as data. Nothing is read or written until it is complete. */
#pragma once

#include "bundler/elf/edits.h"
#include "bundler/plan/placement.h"
#include "common/format/manifest.h"

struct node;

/* Why something is in the bundle. */
struct why {
	const char *text;
	const struct node *parent;
	uint32_t index; /* the writer's */
};

struct owner {
	struct package package;
	uint32_t index; /* the writer's */
};

struct node_slot {
	struct slot slot;
	const struct node *interpreter;
};

struct node {
	const char *path; /* in the tree, with a leading slash */
	const char *origin; /* in the source; null for what holdall makes */
	struct why *why;
	uint8_t type; /* enum entry_type; only the writer makes copies */
	uint8_t flags; /* enum entry_flag */
	uint8_t new_search_tag; /* see dynamic_section_repair */
	bool is_repaired;
	uint32_t time; /* with ENTRY_TIMED */
	uint64_t size;
	uint64_t changed_at; /* in nanoseconds, to notice a file that changes under the packer */
	const void *data; /* of a file that holdall makes */
	struct edits *edits;
	struct node_slot *slot;
	struct owner *owner; /* null if no package is known to have it */
	const char *target; /* of a link */
	const char *final; /* the tree's path that a link ends at */

	/* The writer's. */
	uint32_t index;
	const struct node *original;
	struct digest digest;
};
typedef VECTOR(struct node *) node_list;

struct contents {
	struct source *source;
	struct placement placement;
	struct table nodes;
	struct table whys;
	struct pool pool;
};

int contents_init(struct contents *contents, const struct request *request, struct source *source,
		  struct error *err);
void contents_free(struct contents *contents);

NEVER_NULL PRINTF(3) struct why *contents_why(struct contents *contents, const struct node *parent,
					      const char *format, ...);

NEVER_NULL struct why *contents_why_runtime(struct contents *contents);

/* Each of these returns the node, or null if it fails. The first reason for a node stays. */

/* Adds what `path` leads to, and every link on the way. A folder comes without its contents. */
struct node *contents_add_path(struct contents *contents, const char *path, struct why *why,
			       struct error *err);
/* Adds the one thing at a path whose folder is real; of a link, not its target. */
struct node *contents_add_item(struct contents *contents, const char *path,
			       const struct stat *status, struct why *why, struct error *err);
/* Adds a file that holdall makes. `data` must outlive the contents. */
struct node *contents_make_file(struct contents *contents, const char *path, const void *data,
				size_t size, struct why *why, struct error *err);
struct node *contents_make_link(struct contents *contents, const char *path, const char *final,
				struct why *why, struct error *err);
struct node *contents_make_folder(struct contents *contents, const char *path, struct why *why,
				  struct error *err);

/* By its path in the tree; null if absent. */
struct node *contents_at(const struct contents *contents, const char *path);
/* The same, but a link gives what it ends at. */
struct node *contents_behind(const struct contents *contents, const char *path);
/* By a real path in the source. */
struct node *contents_of(const struct contents *contents, const char *real);
/* Sorted by path. */
void contents_list(const struct contents *contents, node_list *nodes);
NEVER_NULL struct edits *contents_edits(struct contents *contents, struct node *node);

uint64_t change_time(const struct stat *status);
