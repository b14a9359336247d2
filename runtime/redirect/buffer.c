#include "runtime/redirect/buffer.h"

#include "runtime/redirect/kernel.h"

#include <errno.h>
#include <string.h>

struct buffer buffer_in(char *memory, size_t size)
{
	memory[0] = '\0';
	return (struct buffer){ .text = memory, .size = size };
}

void buffer_cut(struct buffer *buffer, size_t length)
{
	if (length <= buffer->length) {
		buffer->length = length;
		buffer->text[length] = '\0';
	}
}

void buffer_add_part(struct buffer *buffer, const char *text, size_t length)
{
	if (buffer->length + length >= buffer->size) {
		buffer->is_full = true;
		return;
	}
	memmove(buffer->text + buffer->length, text, length);
	buffer->length += length;
	buffer->text[buffer->length] = '\0';
}

void buffer_add(struct buffer *buffer, const char *text)
{
	buffer_add_part(buffer, text, strlen(text));
}

size_t buffer_replace_start(struct buffer *buffer, size_t length, const char *first,
			    const char *second)
{
	size_t first_length = strlen(first), new_length = first_length + strlen(second);
	if (length > buffer->length || buffer->length - length + new_length >= buffer->size) {
		buffer->is_full = true;
		return 0;
	}
	size_t rest = buffer->length - length;
	memmove(buffer->text + new_length, buffer->text + length, rest + 1);
	memmove(buffer->text, first, first_length);
	memmove(buffer->text + first_length, second, new_length - first_length);
	buffer->length = new_length + rest;
	return new_length;
}

void buffer_add_number(struct buffer *buffer, unsigned number)
{
	char digits[10];
	size_t start = sizeof digits;
	do {
		digits[--start] = (char)('0' + number % 10);
		number /= 10;
	} while (number);
	buffer_add_part(buffer, digits + start, sizeof digits - start);
}

void buffer_add_fd_link(struct buffer *buffer, int fd)
{
	buffer_add(buffer, "/proc/self/fd/");
	buffer_add_number(buffer, (unsigned)fd);
}

bool buffer_set_to_fd(struct buffer *buffer, int fd)
{
	long length;
	if (fd == AT_FDCWD) {
		/* The kernel counts the final zero. */
		length = kernel_call(SYS_getcwd, buffer->text, buffer->size);
		buffer->is_full |= length == -ERANGE;
		length--;
	} else {
		char memory[32];
		struct buffer link = BUFFER_IN(memory);
		buffer_add_fd_link(&link, fd);
		length = kernel_call(SYS_readlinkat, AT_FDCWD, link.text, buffer->text,
				     buffer->size);
		buffer->is_full |= length == (long)buffer->size;
	}
	bool is_known = length > 0 && !buffer->is_full && buffer->text[0] == '/';
	buffer->length = is_known ? (size_t)length : 0;
	buffer->text[buffer->length] = '\0';
	return is_known;
}

void buffer_normalise(struct buffer *buffer)
{
	const char *from = buffer->text;
	char *end = buffer->text;
	bool names_folder = false;
	while (*from) {
		from++;
		size_t length = strcspn(from, "/");
		bool is_parent = length == 2 && from[0] == '.' && from[1] == '.';
		names_folder = is_parent || length == 0 || (length == 1 && from[0] == '.');
		if (is_parent) {
			while (end > buffer->text && *--end != '/')
				continue;
		} else if (!names_folder) {
			*end++ = '/';
			memmove(end, from, length);
			end += length;
		}
		from += length;
	}
	if (names_folder)
		*end++ = '/';
	buffer_cut(buffer, (size_t)(end - buffer->text));
}

const char *path_after(const char *path, const char *folder, size_t folder_length)
{
	if (strncmp(path, folder, folder_length) != 0)
		return NULL;
	const char *rest = path + folder_length;
	return *rest == '/' || *rest == '\0' ? rest : NULL;
}

const char *path_last_part(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}
