/* The tree that a bundle will hold, as data: the gathered files at their places, and what holdall
 * makes. Nothing is written until it is complete, and a file is read only to examine or change it.
 */
#pragma once

#include "bundler/elf/edits.h"
#include "bundler/gather/gathering.h"

struct tree_node {
	const char *path; /* in the tree, with a leading slash */
	const struct file_reason *reason;
	uint8_t type; /* enum entry_type, but never a copy */
	uint8_t flags; /* enum entry_flag */
	uint32_t time; /* with ENTRY_TIMED */
	uint64_t size;

	/* A file's content is `data` if that is set, and else its origin's. */
	const struct gathered_file *origin;
	const void *data;
	const struct edits *edits; /* may be null */
	const struct slot *slot; /* may be null; its entries are not set */
	const struct tree_node *shim; /* that a program's slot names */
	const struct package *package; /* null if none is known to have it */

	const char *target; /* of a link */
	const char *final; /* the tree's path that a link ends at; null if it dangles */
};
typedef VECTOR(struct tree_node *) tree_node_list;

struct tree {
	const struct gathering *gathering;
	struct table nodes;
	struct pool pool;
};

/* The reason for what every bundle has. */
extern const struct file_reason runtime_reason;

/* Starts with the gathered files. Free the tree even after a failure. */
int tree_init(struct tree *tree, const struct gathering *gathering, struct error *err);
void tree_free(struct tree *tree);

/* Each of these returns the node, or null if something else lies there. Paths are copied; `data`
 * must outlive the tree. */
struct tree_node *tree_add_file(struct tree *tree, const char *path, const void *data, size_t size,
				const struct file_reason *reason, struct error *err);
struct tree_node *tree_add_link(struct tree *tree, const char *path, const char *final,
				const struct file_reason *reason, struct error *err);

/* By its path in the tree; null if absent. */
struct tree_node *tree_at(const struct tree *tree, const char *path);
/* The same, but a link gives what it ends at. */
struct tree_node *tree_behind(const struct tree *tree, const char *path);
/* By a source path whose folder is real, or null. */
struct tree_node *tree_of(const struct tree *tree, const struct source_path *place);
/* Appends all but the root, sorted by path. */
void tree_list_nodes(const struct tree *tree, tree_node_list *nodes);

/* The node's edits, to add to. */
NEVER_NULL struct edits *tree_edits(struct tree *tree, struct tree_node *node);
