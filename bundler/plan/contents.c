#include "bundler/plan/contents.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/layout.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/xattr.h>

int contents_init(struct contents *contents, const struct request *request, struct source *source,
		  struct error *err)
{
	*contents = (struct contents){ .source = source };
	return placement_init(&contents->placement, request, source, &contents->pool, err);
}

void contents_free(struct contents *contents)
{
	table_free(&contents->nodes);
	table_free(&contents->whys);
	pool_free(&contents->pool);
}

struct why *contents_why(struct contents *contents, const struct node *parent, const char *format,
			 ...)
{
	char text[8192];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);

	cleanup_free char *key = xformat("%s\n%s", text, parent ? parent->path : "");
	struct why *why = table_get(&contents->whys, key);
	if (!why) {
		why = pool_new(&contents->pool, struct why);
		*why = (struct why){ pool_copy(&contents->pool, text), parent, NO_ENTRY };
		table_put(&contents->whys, pool_keep(&contents->pool, steal(key)), why);
	}
	return why;
}

struct why *contents_why_runtime(struct contents *contents)
{
	return contents_why(contents, NULL, "part of holdall's runtime");
}

struct node *contents_at(const struct contents *contents, const char *path)
{
	return table_get(&contents->nodes, path);
}

struct node *contents_behind(const struct contents *contents, const char *path)
{
	struct node *node = contents_at(contents, path);
	if (node && node->type == ENTRY_LINK)
		return node->final ? contents_at(contents, node->final) : NULL;
	return node;
}

struct node *contents_of(const struct contents *contents, const char *real)
{
	return contents_at(contents, placement_map(&contents->placement, real));
}

static void append_node(void *nodes, void *node)
{
	if (!text_equal(((struct node *)node)->path, "/"))
		vector_push((node_list *)nodes, node);
}

void contents_list(const struct contents *contents, node_list *nodes)
{
	table_each(&contents->nodes, append_node, nodes);
}

struct edits *contents_edits(struct contents *contents, struct node *node)
{
	if (!node->edits)
		node->edits = edits_new(&contents->pool);
	return node->edits;
}

uint64_t change_time(const struct stat *status)
{
	return (uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec;
}

static bool is_same_thing(const struct node *a, const struct node *b)
{
	if (a->type != b->type)
		return false;
	if (a->type == ENTRY_LINK)
		return text_equal(a->target, b->target);
	return a->type == ENTRY_FOLDER ||
	       (a->origin && b->origin && text_equal(a->origin, b->origin));
}

static struct node *insert(struct contents *contents, struct node wanted, struct error *err)
{
	struct node *node = contents_at(contents, wanted.path);
	if (node && is_same_thing(node, &wanted))
		return node;
	if (node) {
		error_set(err, cure("move one with --map, or --exclude it"),
			  "%s and %s would both lie at %s in the bundle",
			  node->origin ?: "a folder", wanted.origin ?: "a folder", wanted.path);
		return NULL;
	}
	if (!text_equal(wanted.path, "/")) {
		cleanup_free char *folder = path_folder(wanted.path);
		if (!manifest_path_is_plain(wanted.path + 1) ||
		    (wanted.origin && path_under(wanted.path, "/" TREE_PRIVATE))) {
			error_set(err, cure("give it another with --map"),
				  "%s: this path is too long or reserved", wanted.path);
			return NULL;
		}
		if (!contents_make_folder(contents, folder, wanted.why, err))
			return NULL;
	}
	node = pool_new(&contents->pool, struct node);
	*node = wanted;
	node->path = pool_copy(&contents->pool, wanted.path);
	if (wanted.origin)
		node->origin = text_equal(wanted.origin, node->path) ?
				       node->path :
				       pool_copy(&contents->pool, wanted.origin);
	table_put(&contents->nodes, node->path, node);
	return node;
}

struct node *contents_make_folder(struct contents *contents, const char *path, struct why *why,
				  struct error *err)
{
	return insert(contents, (struct node){ path, .why = why, .type = ENTRY_FOLDER }, err);
}

struct node *contents_make_file(struct contents *contents, const char *path, const void *data,
				size_t size, struct why *why, struct error *err)
{
	return insert(
		contents,
		(struct node){ path, .why = why, .type = ENTRY_FILE, .size = size, .data = data },
		err);
}

struct node *contents_make_link(struct contents *contents, const char *path, const char *final,
				struct why *why, struct error *err)
{
	cleanup_free char *folder = path_folder(path);
	const char *target = pool_keep(&contents->pool, path_relative(folder, final));
	return insert(contents,
		      (struct node){ path, .why = why, .type = ENTRY_LINK, .target = target,
				     .final = final },
		      err);
}

/* A link keeps its text where that leads to the same place in the tree. Otherwise it gets the
 * relative way there, since an absolute one would lead to the host. */
static const char *link_text_in_tree(struct contents *contents, const char *path, const char *text)
{
	const struct placement *placement = &contents->placement;
	cleanup_free char *folder = path_folder(path);
	cleanup_free char *tree_folder = path_folder(placement_map(placement, path));
	cleanup_free char *joined = text[0] == '/' ? xstrdup(text) : path_join(folder, text);
	cleanup_free char *as_written = path_normal(joined);
	cleanup_free char *joined_in_tree = path_join(tree_folder, text);
	cleanup_free char *in_tree = path_normal(joined_in_tree);
	if (path_link_stays_inside(text, path_depth(tree_folder)) &&
	    text_equal(in_tree, placement_map(placement, as_written)))
		return pool_copy(&contents->pool, text);

	const char *next = source_real_place(contents->source, joined) ?: as_written;
	return pool_keep(&contents->pool,
			 path_relative(tree_folder, placement_map(placement, next)));
}

static void warn_of_privileges(const char *host_path, const struct node *node,
			       const struct stat *status)
{
	const char *privilege = (status->st_mode & (S_ISUID | S_ISGID)) ? "set-id bit" : NULL;
	if (!privilege && getxattr(host_path, "security.capability", NULL, 0) > 0)
		privilege = "file capabilities";
	if (privilege)
		warn("pack", cure("start the bundle with sudo if it needs them"),
		     "%s will run without its %s", node->origin, privilege);
}

struct node *contents_add_item(struct contents *contents, const char *path,
			       const struct stat *status, struct why *why, struct error *err)
{
	struct node node = { placement_map(&contents->placement, path), path, why,
			     .type = ENTRY_FOLDER };
	cleanup_free char *host_path = source_host_path(contents->source, path);
	if (S_ISLNK(status->st_mode)) {
		cleanup_free char *text = source_read_link(contents->source, path);
		if (!text)
			return error_set_errno(err, errno, cure("check its disk"), "%s", path),
			       NULL;
		const char *real = source_real_path(contents->source, path);
		node.type = ENTRY_LINK;
		node.target = link_text_in_tree(contents, path, text);
		node.final = real ? placement_map(&contents->placement, real) : NULL;
	} else if (S_ISREG(status->st_mode)) {
		node.type = ENTRY_FILE;
		node.flags = (status->st_mode & 0111) ? ENTRY_EXECUTABLE : 0;
		node.size = (uint64_t)status->st_size;
		node.changed_at = change_time(status);
		if (node.flags && !contents_at(contents, node.path))
			warn_of_privileges(host_path, &node, status);
	} else if (!S_ISDIR(status->st_mode)) {
		return error_set(err, cure("name files and folders only"),
				 "%s is a device, socket or FIFO", path),
		       NULL;
	}
	return insert(contents, node, err);
}

struct node *contents_add_path(struct contents *contents, const char *path, struct why *why,
			       struct error *err)
{
	cleanup_vector string_list items = { 0 };
	const char *real = source_walk(contents->source, path, &items);
	if (!real)
		return error_set_errno(err, errno, cure("check the path"), "%s", path), NULL;
	vector_push(&items, real);

	struct node *node = NULL;
	vector_each (item, &items) {
		const char *pattern = placement_exclusion(&contents->placement, *item);
		struct stat status;
		if (pattern)
			return error_set(err,
					 cure("narrow the pattern, or use --host-lib if it is a "
					      "library"),
					 "%s (%s) is left out by --exclude '%s'", *item, why->text,
					 text_after(pattern, "*/") ?: pattern),
			       NULL;
		if (source_lstat(contents->source, *item, &status) < 0)
			return error_set_errno(err, errno, cure("check the path"), "%s", *item),
			       NULL;
		if (!(node = contents_add_item(contents, *item, &status, why, err)))
			return NULL;
	}
	return node;
}
