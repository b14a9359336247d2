#include "bundler/image/image.h"

#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/gaps.h"

#include <stdlib.h>
#include <string.h>

struct numbering {
	const struct tree *tree;
	struct manifest *manifest;
	struct table reasons, packages; /* each one's index plus 1 */
	struct pool pool;
};

static uint32_t index_of(const struct manifest *manifest, const struct tree_node *node)
{
	if (!node)
		return NO_ENTRY;
	return (uint32_t)(manifest_find(manifest, node->path + 1) - manifest->entries.items);
}

static uint32_t number_reason(struct numbering *numbering, const struct file_reason *reason)
{
	struct manifest *manifest = numbering->manifest;
	cleanup_free char *key =
		xformat("%s\n%s", reason->text, reason->parent ? reason->parent->key : "");
	size_t number = (size_t)table_get(&numbering->reasons, key);
	if (!number) {
		uint32_t parent = index_of(manifest, tree_of(numbering->tree, reason->parent));
		vector_push(&manifest->reasons, (struct reason){ .kind = reason->kind,
								 .text = reason->text,
								 .parent = parent });
		number = manifest->reasons.count;
		table_put(&numbering->reasons, pool_keep(&numbering->pool, steal(key)),
			  (void *)number);
	}
	return (uint32_t)number - 1;
}

/* As struct entry has it: 1 for the first package, and 0 for none. */
static uint32_t number_package(struct numbering *numbering, const struct package *package)
{
	if (!package)
		return 0;
	cleanup_free char *key = xformat("%p", (const void *)package);
	size_t number = (size_t)table_get(&numbering->packages, key);
	if (!number) {
		vector_push(&numbering->manifest->packages, *package);
		number = numbering->manifest->packages.count;
		table_put(&numbering->packages, pool_keep(&numbering->pool, steal(key)),
			  (void *)number);
	}
	return (uint32_t)number;
}

static void add_details(struct numbering *numbering, uint32_t index, const struct tree_node *node)
{
	struct manifest *manifest = numbering->manifest;
	manifest->entries.items[index].reason = number_reason(numbering, node->reason);
	manifest->entries.items[index].owner = number_package(numbering, node->package);
	if (node->slot) {
		struct slot slot = *node->slot;
		slot.entry = index;
		slot.interpreter = index_of(manifest, node->shim);
		vector_push(&manifest->slots, slot);
	}
	for (size_t i = 0; node->edits && i < node->edits->descriptions.count; i++)
		vector_push(&manifest->repairs,
			    (struct repair){ .entry = index,
					     .text = node->edits->descriptions.items[i] });
}

static int check_limits(const struct manifest *manifest, struct error *err)
{
	if (manifest->entries.count > MANIFEST_MAX_ENTRIES)
		return fail(err, cure("leave some files out with --exclude"),
			    "%zu files exceed a bundle's limit of %d", manifest->entries.count,
			    MANIFEST_MAX_ENTRIES);
	if (manifest->tree_size > TREE_MAX_SIZE)
		return fail(err, cure("leave some files out with --exclude"),
			    "%s exceeds a bundle's limit of %llu GiB",
			    text_size(manifest->tree_size).text, TREE_MAX_SIZE >> 30);
	return 0;
}

int image_make(const struct linked *linked, struct image *image, struct error *err)
{
	cleanup_vector tree_node_list nodes = { 0 };
	tree_list_nodes(&linked->tree, &nodes);
	*image = (struct image){ .contents = xcalloc(nodes.count, sizeof(struct image_content)),
				 .launch = &linked->launch };
	struct manifest *manifest = &image->manifest;
	for (size_t i = 0; i < nodes.count; i++) {
		const struct tree_node *node = nodes.items[i];
		vector_push(&manifest->entries, (struct entry){
							.path = node->path + 1,
							.target = node->target,
							.size = node->size,
							.time = node->time,
							.type = node->type,
							.flags = node->flags,
						});
		manifest->tree_size += node->size;
		image->contents[i] = (struct image_content){ .origin = node->origin,
							     .data = node->data,
							     .edits = node->edits };
	}
	if (check_limits(manifest, err) < 0)
		return -1;

	vector_each (warning, warnings_so_far())
		if (gap_text(warning->code))
			string_list_add_once(&manifest->gaps, warning->code);

	struct numbering numbering = { .tree = &linked->tree, .manifest = manifest };
	for (uint32_t i = 0; i < nodes.count; i++)
		add_details(&numbering, i, nodes.items[i]);
	vector_each (slot, &manifest->slots)
		image->contents[slot->entry].slot = slot;
	table_free(&numbering.reasons);
	table_free(&numbering.packages);
	pool_free(&numbering.pool);
	return 0;
}

void image_free(struct image *image)
{
	manifest_free(&image->manifest);
	free(image->contents);
}

static int read_origin(const struct gathered_file *origin, uint8_t *to, size_t size,
		       uint64_t offset, struct error *err)
{
	cleanup_fd int fd = source_open_real(origin->place);
	bool has_shrunk = false;
	if (fd >= 0 && read_exactly(fd, to, size, offset) < 0) {
		has_shrunk = errno == ENODATA;
		if (!has_shrunk)
			close_indirect(&fd);
	}
	struct stat status;
	if (fd < 0 || fstat(fd, &status) < 0)
		return fail_errno(err, cure("make it readable, or --exclude it"), "cannot read %s",
				  origin->place->text);
	struct source_status now = source_status_of(&status);
	if (has_shrunk || now.size != origin->status.size ||
	    now.modified != origin->status.modified)
		return fail(err, cure("pack again, or --exclude it"),
			    "%s changed while it was packed", origin->place->text);
	return 0;
}

int image_read(const struct image *image, uint32_t entry, uint8_t *to, size_t size, uint64_t offset,
	       struct error *err)
{
	const struct image_content *content = &image->contents[entry];
	if (content->data)
		memcpy(to, (const uint8_t *)content->data + offset, size);
	else if (read_origin(content->origin, to, size, offset, err) < 0)
		return -1;
	edits_apply(content->edits, to, size, offset);
	return 0;
}
