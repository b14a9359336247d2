#include "bundler/request/lock_file.h"

#include "common/base/files.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* The first format had no such line. Its readers take this one for a comment. */
#define HEADING "# holdall lock 2"
#define SEPARATOR "  "

enum { DIGITS = 64, LONGEST_LOCK = 1 << 30 };

/* Cuts the first line off `*rest`, which is null after the last. A line ends in LF, CRLF or CR. */
static char *next_line(char **rest)
{
	const char *end = *rest + strcspn(*rest, "\r\n");
	bool has_crlf = text_after(end, "\r\n");
	char *line = strsep(rest, "\r\n");
	if (has_crlf)
		(*rest)++;
	return line;
}

int lock_file_parse(const char *path, char *text, struct lock_file *lock, struct error *err)
{
	*lock = (struct lock_file){ .exists = true, .is_first_format = true, .text = text };
	char *rest = (char *)text_after(text, BYTE_ORDER_MARK) ?: text;
	for (int number = 1; rest; number++) {
		char *line = next_line(&rest);
		if (strncasecmp(line + strspn(line, " \t"), HEADING, strlen(HEADING)) == 0)
			lock->is_first_format = false;
		if (!line[strspn(line, " \t")] || *line == '#')
			continue;
		if (strspn(line, "0123456789abcdefABCDEF") != DIGITS ||
		    !text_after(line + DIGITS, SEPARATOR "/"))
			return fail(err, cure("restore the lock file, or remove it"),
				    "%s:%d: expected a SHA-256, two spaces and a path", path,
				    number);
		line[DIGITS] = '\0';
		vector_push(&lock->inputs,
			    (struct locked_input){ .path = line + DIGITS + strlen(SEPARATOR),
						   .sha256 = line });
	}
	return 0;
}

int lock_file_read(const char *path, struct lock_file *lock, struct error *err)
{
	char *text = read_whole_file_at(AT_FDCWD, path, LONGEST_LOCK, NULL);
	if (text)
		return lock_file_parse(path, text, lock, err);
	if (errno == ENOENT)
		return 0;
	return fail_errno(err, cure("check its path"), "cannot read the lock file %s", path);
}

void lock_file_free(struct lock_file *lock)
{
	free(lock->inputs.items);
	free(lock->text);
}

int lock_file_write(const char *path, const locked_input_list *inputs, struct error *err)
{
	cleanup_vector byte_buffer text = { 0 };
	byte_buffer_append(&text, HEADING "\n", strlen(HEADING "\n"));
	vector_each (input, inputs) {
		cleanup_free char *line =
			xformat("%s" SEPARATOR "%s\n", input->sha256, input->path);
		byte_buffer_append(&text, line, strlen(line));
	}
	if (replace_file(path, text.items, text.count, 0644) < 0)
		return fail_errno(err, cure("choose another place"),
				  "cannot write the lock file %s", path);
	return 0;
}
