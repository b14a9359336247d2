#include "bundler/link/compiled_files.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

/* 1990-01-01: before the time of any other file, in a tree or an archive. */
enum { EARLY_TIME = 631152000 };

/* Copying or unpacking a folder gives its files times in any order, but this close together. */
#define SAME_AGE_NANOSECONDS 1000000000ULL

/* How a compiled file's name ends, and how its source's does. */
static const struct kind {
	const char *compiled, *source;
} kinds[] = {
	{ .compiled = ".go", .source = ".scm" },
	{ .compiled = ".so", .source = ".scm" },
	{ .compiled = ".so", .source = ".ss" },
	{ .compiled = ".so", .source = ".sls" },
	{ .compiled = "_rkt.zo", .source = ".rkt" },
	{ .compiled = ".elc", .source = ".el" },
	{ .compiled = ".elc", .source = ".el.gz" },
	{ .compiled = ".fasl", .source = ".lisp" },
	{ .compiled = ".fas", .source = ".lisp" },
	{ .compiled = ".fas", .source = ".lsp" },
	{ .compiled = "__init.class", .source = ".clj" },
	{ .compiled = "__init.class", .source = ".cljc" },
	{ .compiled = ".class", .source = ".java" },
	{ .compiled = ".class", .source = ".groovy" },
	{ .compiled = ".beam", .source = ".erl" },
	{ .compiled = ".qlf", .source = ".pl" },
	{ .compiled = ".pmc", .source = ".pm" },
	{ .compiled = ".luac", .source = ".lua" },
	{ .compiled = ".Rc", .source = ".R" },
	{ .compiled = ".zwc", .source = "" },
	{ .compiled = ".spl", .source = "" },
	{ .compiled = ".mo", .source = ".po" },
	{ .compiled = ".hi", .source = ".hs" },
	{ .compiled = ".cmi", .source = ".mli" },
	{ .compiled = ".cmo", .source = ".ml" },
	{ .compiled = ".cmx", .source = ".ml" },
	{ .compiled = ".vo", .source = ".v" },
	{ .compiled = ".ali", .source = ".adb" },
	{ .compiled = ".o", .source = ".c" },
	{ .compiled = ".o", .source = ".cpp" },
	{ .compiled = ".gch", .source = "" },
};

/* How well two paths agree: the length of their common start and of their folders' common end.
 * Guile keeps share/guile/ice-9/match.scm apart from lib/guile/ccache/ice-9/match.go. */
static size_t likeness(const char *first, const char *second)
{
	size_t start = 0, end = 0;
	while (first[start] && first[start] == second[start])
		start++;
	size_t first_length = (size_t)(path_name(first) - first);
	size_t second_length = (size_t)(path_name(second) - second);
	while (end < first_length && end < second_length &&
	       first[first_length - end - 1] == second[second_length - end - 1])
		end++;
	return start + end;
}

static struct tree_node *find_source(const struct table *by_name, const struct tree_node *compiled,
				     const struct kind *kind)
{
	const char *name = path_name(compiled->path);
	cleanup_free char *source_name =
		xformat("%.*s%s", (int)(strlen(name) - strlen(kind->compiled)), name, kind->source);
	const tree_node_list *candidates = table_get(by_name, source_name);
	if (!candidates)
		return NULL;
	struct tree_node *best = candidates->items[0];
	vector_each (node, candidates)
		if (likeness((*node)->path, compiled->path) > likeness(best->path, compiled->path))
			best = *node;
	return best;
}

/* A compiled file that was out of date stays so, or the program would run the old code. */
static void order_pair(struct tree_node *source, struct tree_node *compiled)
{
	bool is_out_of_date = source->origin->status.modified >=
			      compiled->origin->status.modified + SAME_AGE_NANOSECONDS;
	struct tree_node *older = is_out_of_date ? compiled : source;
	if (older->flags & ENTRY_TIMED)
		return;
	older->flags |= ENTRY_TIMED;
	older->time = EARLY_TIME;
}

static bool is_gathered_file(const struct tree_node *node)
{
	return node->type == ENTRY_FILE && node->origin;
}

static void list_by_name(const tree_node_list *nodes, struct pool *pool, struct table *by_name)
{
	vector_each (node, nodes) {
		if (!is_gathered_file(*node))
			continue;
		const char *name = path_name((*node)->path);
		tree_node_list *list = table_get(by_name, name);
		if (!list) {
			list = pool_new(pool, tree_node_list);
			pool_adopt(pool, list);
			table_put(by_name, name, list);
		}
		vector_push(list, *node);
	}
}

void compiled_files_keep_order(struct tree *tree)
{
	cleanup_vector tree_node_list nodes = { 0 };
	tree_list_nodes(tree, &nodes);
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup(table_free) struct table by_name = { 0 };
	list_by_name(&nodes, &pool, &by_name);
	vector_each (node, &nodes)
		for (const struct kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
			if (!is_gathered_file(*node) ||
			    !text_ends_with(path_name((*node)->path), kind->compiled))
				continue;
			struct tree_node *source = find_source(&by_name, *node, kind);
			if (source)
				order_pair(source, *node);
		}
}
