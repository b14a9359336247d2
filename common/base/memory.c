#include "common/base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int out_of_memory_status = EXIT_FAILURE;

void free_indirect(void *pointer_to_pointer)
{
	int saved = errno;
	free(steal_indirect(pointer_to_pointer));
	errno = saved;
}

void close_indirect(int *fd)
{
	int saved = errno;
	if (*fd >= 0)
		close(steal_fd(fd));
	errno = saved;
}

void *steal_indirect(void *pointer_to_pointer)
{
	void *value;
	memcpy(&value, pointer_to_pointer, sizeof value);
	memset(pointer_to_pointer, 0, sizeof value);
	return value;
}

int steal_fd(int *fd)
{
	int value = *fd;
	*fd = -1;
	return value;
}

void exit_out_of_memory(void)
{
	fputs("holdall: out of memory; free some memory, or raise the limit (ulimit -v)\n", stderr);
	_exit(out_of_memory_status);
}

void *must_exist(void *allocation)
{
	if (!allocation)
		exit_out_of_memory();
	return allocation;
}

void *xmalloc(size_t size)
{
	return must_exist(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
	return must_exist(calloc(count ? count : 1, size));
}

char *xstrdup(const char *text)
{
	return must_exist(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return must_exist(strndup(text, length));
}

char *xformat(const char *format, ...)
{
	char *text = NULL;
	va_list arguments;
	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0)
		exit_out_of_memory();
	return text;
}

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
	if (items && needed <= *capacity)
		return items;
	*capacity = needed + needed / 2 + 4;
	return must_exist(reallocarray(items, *capacity, item_size));
}

bool string_list_has(const string_list *list, const char *text)
{
	vector_each (item, list)
		if (strcmp(*item, text) == 0)
			return true;
	return false;
}

bool string_list_add_once(string_list *list, const char *text)
{
	if (string_list_has(list, text))
		return false;
	vector_push(list, text);
	return true;
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void string_list_sort(string_list *list)
{
	if (list->count)
		qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

bool sorted_list_has(const string_list *list, const char *text)
{
	return list->count &&
	       bsearch(&text, list->items, list->count, sizeof *list->items, compare_strings);
}

char *string_list_join(const string_list *list, const char *separator)
{
	byte_buffer text = { 0 };
	vector_each (item, list) {
		if (item != list->items)
			byte_buffer_append(&text, separator, strlen(separator));
		byte_buffer_append(&text, *item, strlen(*item));
	}
	byte_buffer_append(&text, "", 1);
	return (char *)text.items;
}

uint8_t *byte_buffer_reserve(byte_buffer *buffer, size_t size)
{
	buffer->items = vector_grow(buffer->items, &buffer->capacity, size, 1);
	return buffer->items;
}

void byte_buffer_append(byte_buffer *buffer, const void *data, size_t size)
{
	byte_buffer_reserve(buffer, buffer->count + size);
	if (size)
		memcpy(buffer->items + buffer->count, data, size);
	buffer->count += size;
}

void *pool_keep(struct pool *pool, void *allocation)
{
	vector_push(&pool->owned, allocation);
	return allocation;
}

void pool_adopt(struct pool *pool, void *vector)
{
	vector_push(&pool->vectors, vector);
}

char *pool_copy(struct pool *pool, const char *text)
{
	return pool_keep(pool, xstrdup(text));
}

void pool_split(struct pool *pool, const char *text, const char *separators, string_list *parts)
{
	for (char *rest = pool_copy(pool, text); rest;)
		vector_push(parts, strsep(&rest, separators));
}

void pool_free(struct pool *pool)
{
	vector_each (vector, &pool->vectors)
		free_indirect(*vector);
	free(pool->vectors.items);
	vector_each (allocation, &pool->owned)
		free(*allocation);
	free(pool->owned.items);
	*pool = (struct pool){ 0 };
}
