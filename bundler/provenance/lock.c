#include "bundler/provenance/lock.h"

#include "common/base/files.h"
#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define CURE "restore it, or remove %s to accept the change"

enum { DIGITS = 64, LONGEST_LOCK = 1 << 30 };

struct input {
	const char *name, *digest;
	bool is_listed;
};

typedef VECTOR(struct input) input_list;

/* A link's content is its target. */
static int list_inputs(const struct contents *contents, struct pool *pool, input_list *inputs,
		       struct error *err)
{
	cleanup_vector node_list nodes = { 0 };
	contents_list(contents, &nodes);
	vector_each (item, &nodes) {
		const struct node *node = *item;
		if (!node->origin || node->type == ENTRY_FOLDER)
			continue;
		cleanup_free char *host_path = source_host_path(contents->source, node->origin);
		cleanup_fd int fd = node->target ? -1 : open_to_read_at(AT_FDCWD, host_path);
		struct digest digest = hash_bytes(node->target ?: "", strlen(node->target ?: ""));
		if (!node->target && (fd < 0 || hash_file_range(fd, 0, node->size, &digest) < 0))
			return fail_errno(err, cure("make it readable, or --exclude it"),
					  "cannot read %s", node->origin);
		vector_push(
			inputs,
			(struct input){
				pool_keep(pool, text_printable(node->path)),
				pool_copy(pool, text_hex(digest.bytes, sizeof digest.bytes).text),
				false });
	}
	return 0;
}

static int compare(const char *path, char *text, const input_list *inputs, struct error *err)
{
	cleanup(table_free) struct table by_name = { 0 };
	vector_each (input, inputs)
		table_put(&by_name, input->name, input);
	int number = 1;
	for (char *rest = (char *)text_after(text, "\xef\xbb\xbf") ?: text, *line;
	     (line = strsep(&rest, "\n")); number++) {
		line[strcspn(line, "\r")] = '\0';
		if (!line[strspn(line, " \t")] || *line == '#')
			continue;
		if (strspn(line, "0123456789abcdefABCDEF") != DIGITS ||
		    !text_after(line + DIGITS, "  /"))
			return fail(err, cure("restore the lock file, or remove it"),
				    "%s:%d: expected a SHA-256, two spaces and a path", path,
				    number);
		struct input *input = table_get(&by_name, line + DIGITS + 2);
		if (!input || strncasecmp(line, input->digest, DIGITS) != 0)
			return fail(err, cure(CURE, path), "%s %s since it was locked",
				    line + DIGITS + 2,
				    input ? "has changed" : "has left the bundle");
		input->is_listed = true;
	}
	vector_each (input, inputs)
		if (!input->is_listed)
			return fail(err, cure("leave it out, or remove %s to accept it", path),
				    "%s is new since the inputs were locked", input->name);
	return 0;
}

int lock_check(const struct contents *contents, const char *path, byte_buffer *new_text,
	       struct error *err)
{
	struct stat status;
	cleanup_free char *text = stat(path, &status) == 0 && status.st_size < LONGEST_LOCK ?
					  read_text_at(AT_FDCWD, path, (size_t)status.st_size) :
					  NULL;
	if (!text && errno != ENOENT)
		return fail_errno(err, cure("check its path"), "cannot read the lock file %s",
				  path);
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector input_list inputs = { 0 };
	if (list_inputs(contents, &pool, &inputs, err) < 0)
		return -1;
	if (text)
		return compare(path, text, &inputs, err);
	vector_each (input, &inputs) {
		cleanup_free char *line = xformat("%s  %s\n", input->digest, input->name);
		byte_buffer_append(new_text, line, strlen(line));
	}
	return 0;
}

int lock_write(const char *path, const byte_buffer *text, struct error *err)
{
	if (text->count && replace_file(path, text->items, text->count, 0644) < 0)
		return fail_errno(err, cure("choose another place"),
				  "cannot write the lock file %s", path);
	return 0;
}
