#include "runtime/desktop/receipt.h"

#include "common/base/cursor.h"
#include "common/base/files.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FILE = 64 << 20 };

/* The file holds the two paths, and then each item's kind, checksum and path. */
int receipt_read(const char *path, struct receipt *receipt, struct error *err)
{
	size_t size;
	*receipt = (struct receipt){ .bytes = read_whole_file_at(AT_FDCWD, path, LONGEST_FILE,
								 &size) };
	if (!receipt->bytes && (errno == ENOENT || errno == ENOTDIR))
		return 0;
	if (!receipt->bytes)
		return fail_errno(err, cure("check its permissions"), "cannot read %s", path);
	struct cursor fields = { .at = (const uint8_t *)receipt->bytes, .left = size };
	receipt->bundle = cursor_string(&fields);
	receipt->program = cursor_string(&fields);
	while (fields.left && !fields.failed) {
		struct item item = { .kind = (enum item_kind)cursor_number(&fields, 1) };
		item.checksum = cursor_u64(&fields);
		item.path = cursor_string(&fields);
		vector_push(&receipt->items, item);
	}
	if (fields.failed)
		return fail(err, cure("remove that file, and remove the installed files by hand"),
			    "%s is damaged", path);
	return 0;
}

int receipt_write(const char *path, const struct receipt *receipt, struct error *err)
{
	cleanup_vector byte_buffer bytes = { 0 };
	append_string(&bytes, receipt->bundle);
	append_string(&bytes, receipt->program);
	vector_each (item, &receipt->items) {
		append_number(&bytes, item->kind, 1);
		append_number(&bytes, item->checksum, 8);
		append_string(&bytes, item->path);
	}
	if (replace_file(path, bytes.items, bytes.count, 0600) < 0)
		return fail_errno(err, cure("free some space, or set XDG_DATA_HOME"),
				  "cannot write %s", path);
	return 0;
}

void receipt_free(struct receipt *receipt)
{
	free(receipt->items.items);
	free(receipt->bytes);
}

bool receipt_owns(const struct receipt *receipt, const char *path)
{
	cleanup_free char *target = read_link_at(AT_FDCWD, path);
	size_t size = target ? strlen(target) : 0;
	cleanup_free char *content =
		target ? NULL : read_whole_file_at(AT_FDCWD, path, LONGEST_FILE, &size);
	if (!target && !content)
		return false;
	enum item_kind kind = target ? ITEM_LINK : ITEM_FILE;
	uint64_t sum = checksum(target ?: content, size);
	vector_each (item, &receipt->items)
		if (item->kind == kind && item->checksum == sum && text_equal(item->path, path))
			return true;
	return false;
}

const struct item *items_find(const item_list *items, const char *path)
{
	vector_each (item, items)
		if (text_equal(item->path, path))
			return item;
	return NULL;
}
