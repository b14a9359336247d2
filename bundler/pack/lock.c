#include "bundler/pack/lock.h"

#include "common/base/text.h"

#include <string.h>

/* A link's content is its target. */
static int hash_input(const struct entry *entry, const struct image_content *content,
		      struct digest *digest, struct error *err)
{
	const struct gathered_file *origin = content->origin;
	/* It was rewritten so as not to depend on where it lies. */
	if (content->data) {
		*digest = hash_bytes(content->data, entry->size);
		return 0;
	}
	if (entry->type == ENTRY_LINK) {
		*digest = hash_bytes(entry->target, strlen(entry->target));
		return 0;
	}
	cleanup_fd int fd = source_open_real(origin->place);
	if (fd < 0 || hash_file_range(fd, 0, entry->size, digest) < 0)
		return fail_errno(err, cure("make it readable, or --exclude it"), "cannot read %s",
				  origin->place->text);
	return 0;
}

int lock_list_inputs(const struct image *image, struct pool *pool, locked_input_list *inputs,
		     struct error *err)
{
	for (size_t i = 0; i < image->manifest.entries.count; i++) {
		const struct entry *entry = &image->manifest.entries.items[i];
		const struct image_content *content = &image->contents[i];
		if (!content->origin || entry->type == ENTRY_FOLDER)
			continue;
		struct digest digest;
		if (hash_input(entry, content, &digest, err) < 0)
			return -1;
		cleanup_free char *printable = text_printable(entry->path);
		vector_push(inputs,
			    (struct locked_input){
				    .path = pool_format(pool, "/%s", printable),
				    .sha256 = pool_copy(
					    pool, text_hex(digest.bytes, sizeof digest.bytes).text),
			    });
	}
	return 0;
}

int lock_compare(const char *path, const struct lock_file *lock, const locked_input_list *inputs,
		 struct error *err)
{
	cleanup(table_free) struct table hashes = { 0 }, listed = { 0 };
	vector_each (input, inputs)
		table_put(&hashes, input->path, input->sha256);

	vector_each (locked, &lock->inputs) {
		const char *sha256 = table_get(&hashes, locked->path);
		if (!sha256 &&
		    (text_ends_with(locked->path, " ") || text_ends_with(locked->path, "\t")))
			return fail(err, cure("remove the white space, unless the name had it"),
				    "%s: '%s' ends in white space, and the bundle has no such file",
				    path, locked->path);
		if (!sha256 || strcasecmp(sha256, locked->sha256) != 0)
			return fail(err,
				    cure("restore it, or remove %s to accept the change", path),
				    "%s %s since it was locked", locked->path,
				    sha256 ? "has changed" : "has left the bundle");
		table_add(&listed, locked->path);
	}
	vector_each (input, inputs)
		if (!table_get(&listed, input->path))
			return fail(err, cure("leave it out, or remove %s to accept it", path),
				    "%s is new since the inputs were locked", input->path);
	return 0;
}
