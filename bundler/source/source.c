/* Makes a source, and names its paths. */
#include "bundler/source/node.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static struct source_node *new_node(struct source *source, struct source_node *folder,
				    const char *name, bool is_at_hand)
{
	const char *above = folder && folder->path.folder ? folder->path.text : "";
	size_t size = sizeof(struct source_node) + strlen(above) + strlen(name) + 3;
	struct source_node *node = pool_keep(&source->pool, xcalloc(1, size));

	/* The key is the text with one letter before it. */
	char *key = (char *)(node + 1);
	key[0] = is_at_hand ? 'h' : 'r';
	char *last_part = stpcpy(stpcpy(key + 1, above), "/");
	stpcpy(last_part, name);
	node->path = (struct source_path){
		.text = key + 1,
		.name = last_part,
		.key = key,
		.folder = folder ? &folder->path : NULL,
	};
	node->source = source;
	node->is_at_hand = is_at_hand;
	return node;
}

static struct source_node *child_of(struct source_node *folder, const char *name)
{
	struct source_node *child = table_get(&folder->children, name);
	if (child)
		return child;
	if (table_is_empty(&folder->children))
		vector_push(&folder->source->folders, folder);
	child = new_node(folder->source, folder, name, folder->is_at_hand);
	table_put(&folder->children, child->path.name, child);
	return child;
}

static struct source *new_source(struct root root)
{
	struct source *source = xcalloc(1, sizeof *source);
	source->root = root;
	source->generation = 1;
	const int flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
	source->host_location = (struct location){ .fd = open("/", flags), .path = "." };
	source->root_location =
		(struct location){ .fd = open(root.path ?: "/", flags), .path = "." };
	source->top = new_node(source, NULL, "", false);
	source->top_at_hand = root.path ? new_node(source, NULL, "", true) : source->top;
	return source;
}

struct source *source_new(const string_list *layers, const struct layer_options *options,
			  const char **culprit, struct error *err)
{
	struct root root;
	if (root_open(&root, layers, options, culprit, err) < 0) {
		root_close(&root);
		return NULL;
	}
	struct source *source = new_source(root);
	source->has_implied_links = root.path != NULL;
	return source;
}

struct source *source_new_host(void)
{
	return new_source((struct root){ 0 });
}

struct source *source_new_empty(struct error *err)
{
	struct root root;
	if (root_open_empty(&root, err) == 0)
		return new_source(root);
	root_close(&root);
	return NULL;
}

struct source *source_of_folder(const char *folder)
{
	return new_source((struct root){ .path = xstrdup(folder) });
}

void source_free(struct source **source)
{
	struct source *own = *source;
	if (!own)
		return;
	vector_each (folder, &own->folders)
		table_free(&(*folder)->children);
	free(own->folders.items);
	pool_free(&own->pool);
	close_indirect(&own->root_location.fd);
	close_indirect(&own->host_location.fd);
	root_close(&own->root);
	free_indirect(source);
}

bool source_is_host(const struct source *source)
{
	return source->top == source->top_at_hand;
}

const struct image_settings *source_image(const struct source *source)
{
	return source->root.image;
}

const char *source_image_variable(const struct source *source, const char *name)
{
	const struct image_settings *image = source->root.image;
	for (size_t i = image ? image->variables.count : 0; i-- > 0;) {
		const char *rest = text_after(image->variables.items[i], name);
		if (rest && *rest == '=')
			return rest + 1;
	}
	return NULL;
}

const unpacked_package_list *source_unpacked_packages(const struct source *source)
{
	return &source->root.packages;
}

void source_forget(const struct source *source)
{
	source->top->source->generation++;
}

const struct source_path *source_join(const struct source_path *folder, const char *text)
{
	struct source_node *node = node_of(folder);
	if (text[0] == '/')
		node = node->is_at_hand ? node->source->top_at_hand : node->source->top;
	cleanup_free char *parts = xstrdup(text);
	for (char *rest = parts; rest;) {
		const char *name = strsep(&rest, "/");
		if (*name && !text_equal(name, "."))
			node = child_of(node, name);
	}
	return &node->path;
}

const struct source_path *source_at(const struct source *source, const char *absolute)
{
	return source_join(&source->top->path, absolute);
}

const struct source_path *source_at_hand(const struct source *source, const char *absolute)
{
	return source_join(&source->top_at_hand->path, absolute);
}

const struct source_path *source_given(const struct source *source, const char *text)
{
	if (text[0] == '/')
		return source_at(source, text);
	cleanup_free char *absolute = path_absolute(text);
	return absolute ? source_at_hand(source, absolute) : NULL;
}

bool source_is_at_hand(const struct source_path *path)
{
	return node_of(path)->is_at_hand;
}

const char *source_under(const struct source_path *path, const struct source_path *folder)
{
	if (source_is_at_hand(path) != source_is_at_hand(folder))
		return NULL;
	return path_under(path->text, folder->text);
}
