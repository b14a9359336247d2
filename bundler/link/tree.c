#include "bundler/link/tree.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"

const struct file_reason runtime_reason = { .text = "part of holdall's runtime" };

struct tree_node *tree_at(const struct tree *tree, const char *path)
{
	return table_get(&tree->nodes, path);
}

struct tree_node *tree_behind(const struct tree *tree, const char *path)
{
	struct tree_node *node = tree_at(tree, path);
	if (node && node->type == ENTRY_LINK)
		return node->final ? tree_at(tree, node->final) : NULL;
	return node;
}

struct tree_node *tree_of(const struct tree *tree, const struct source_path *place)
{
	return place ? tree_at(tree, gathering_tree_path(tree->gathering, place)) : NULL;
}

void tree_list_nodes(const struct tree *tree, tree_node_list *nodes)
{
	table_list(&tree->nodes, nodes);
}

struct edits *tree_edits(struct tree *tree, struct tree_node *node)
{
	if (!node->edits)
		node->edits = edits_new(&tree->pool);
	return (struct edits *)node->edits;
}

static bool is_same_thing(const struct tree_node *a, const struct tree_node *b)
{
	if (a->type != b->type)
		return false;
	return a->type == ENTRY_FOLDER ||
	       (a->type == ENTRY_LINK && text_equal(a->target, b->target));
}

static const char *origin_text(const struct tree_node *node)
{
	if (node->origin)
		return node->origin->place->text;
	return node->type == ENTRY_FOLDER ? "a directory" : "one of holdall's own files";
}

static struct tree_node *insert(struct tree *tree, struct tree_node wanted, struct error *err);

static bool make_folder_for(struct tree *tree, const struct tree_node *node, struct error *err)
{
	cleanup_free char *path = path_folder(node->path);
	const struct tree_node *there = tree_at(tree, path);
	if (text_equal(path, "/") || (there && there->type == ENTRY_FOLDER))
		return true;
	const struct tree_node folder = { .path = pool_copy(&tree->pool, path),
					  .reason = node->reason,
					  .type = ENTRY_FOLDER };
	return insert(tree, folder, err);
}

/* The node's path must outlive the tree. */
static struct tree_node *insert(struct tree *tree, struct tree_node wanted, struct error *err)
{
	struct tree_node *node = tree_at(tree, wanted.path);
	if (node && is_same_thing(node, &wanted))
		return node;
	if (node) {
		error_set(err, cure("move one with --map, or --exclude it"),
			  "%s and %s would both be at %s in the bundle", origin_text(node),
			  origin_text(&wanted), wanted.path);
		return NULL;
	}
	if (!manifest_path_is_plain(wanted.path + 1) ||
	    (wanted.origin && path_under(wanted.path, "/" TREE_PRIVATE))) {
		error_set(err, cure("move it to another path with --map"),
			  "%s: this path is too long or reserved", wanted.path);
		return NULL;
	}
	if (!make_folder_for(tree, &wanted, err))
		return NULL;
	node = pool_new(&tree->pool, struct tree_node);
	*node = wanted;
	table_put(&tree->nodes, node->path, node);
	return node;
}

struct tree_node *tree_add_file(struct tree *tree, const char *path, const void *data, size_t size,
				const struct file_reason *reason, struct error *err)
{
	const struct tree_node file = { .path = pool_copy(&tree->pool, path),
					.reason = reason,
					.type = ENTRY_FILE,
					.size = size,
					.data = data };
	return insert(tree, file, err);
}

struct tree_node *tree_add_link(struct tree *tree, const char *path, const char *final,
				const struct file_reason *reason, struct error *err)
{
	cleanup_free char *folder = path_folder(path);
	const struct tree_node link = {
		.path = pool_copy(&tree->pool, path),
		.reason = reason,
		.type = ENTRY_LINK,
		.target = pool_keep(&tree->pool, path_relative(folder, final)),
		.final = pool_copy(&tree->pool, final),
	};
	return insert(tree, link, err);
}

/* A link keeps its text where that leads to the same place in the tree. Otherwise it gets the
 * relative way there, since an absolute one would lead to the host. */
static const char *link_text_in_tree(struct tree *tree, const struct source_path *link,
				     const char *tree_path)
{
	const struct gathering *gathering = tree->gathering;
	const char *text = source_link_text(link) ?: "";
	const struct source_path *target = source_join(link->folder, text);
	cleanup_free char *normal = path_normal(target->text);
	const struct source_path *as_written = source_join(link, normal);

	cleanup_free char *tree_folder = path_folder(tree_path);
	cleanup_free char *joined = path_join(tree_folder, text);
	cleanup_free char *reached = path_normal(joined);
	if (path_link_stays_inside(text, path_depth(tree_folder)) &&
	    text_equal(reached, gathering_tree_path(gathering, as_written)))
		return text;
	const struct source_path *next = source_place(target) ?: as_written;
	return pool_keep(&tree->pool,
			 path_relative(tree_folder, gathering_tree_path(gathering, next)));
}

static int add_gathered(struct tree *tree, const struct gathered_file *file, struct error *err)
{
	struct tree_node node = {
		.path = gathering_tree_path(tree->gathering, file->place),
		.reason = file->reason,
		.type = ENTRY_FOLDER,
		.origin = file,
	};
	if (S_ISLNK(file->status.mode)) {
		const struct source_path *real = source_real(file->place);
		node.type = ENTRY_LINK;
		node.target = link_text_in_tree(tree, file->place, node.path);
		node.final = real ? gathering_tree_path(tree->gathering, real) : NULL;
	} else if (S_ISREG(file->status.mode)) {
		node.type = ENTRY_FILE;
		node.flags = (file->status.mode & 0111) ? ENTRY_EXECUTABLE : 0;
		node.size = file->status.size;
	} else if (text_equal(node.path, "/")) {
		return 0;
	}
	return insert(tree, node, err) ? 0 : -1;
}

int tree_init(struct tree *tree, const struct gathering *gathering, struct error *err)
{
	*tree = (struct tree){ .gathering = gathering };
	vector_each (file, &gathering->files)
		if (add_gathered(tree, *file, err) < 0)
			return -1;
	const struct tree_node private = { .path = "/" TREE_PRIVATE,
					   .reason = &runtime_reason,
					   .type = ENTRY_FOLDER };
	return insert(tree, private, err) ? 0 : -1;
}

void tree_free(struct tree *tree)
{
	table_free(&tree->nodes);
	pool_free(&tree->pool);
}
