/* Ownership: cleanup attributes, allocators that never return null, vectors and pools. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define cleanup(function) __attribute__((cleanup(function)))
#define cleanup_free cleanup(free_indirect)
#define cleanup_fd cleanup(close_indirect)
/* For any VECTOR: its first member is the allocation. */
#define cleanup_vector cleanup(free_indirect)

/* Both keep errno. */
void free_indirect(void *pointer_to_pointer);
void close_indirect(int *fd);

/* Takes a value away from its cleanup variable. */
#define steal(variable) ((__typeof__(variable))steal_indirect(&(variable)))
void *steal_indirect(void *pointer_to_pointer);
int steal_fd(int *fd);

/* What the process exits with when memory runs out. */
extern int out_of_memory_status;
_Noreturn void exit_out_of_memory(void);

#define NEVER_NULL __attribute__((returns_nonnull))
/* Passes on another allocator's result, and exits if that is null. */
NEVER_NULL void *must_exist(void *allocation);
NEVER_NULL void *xmalloc(size_t size);
NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL char *xstrdup(const char *text);
NEVER_NULL char *xstrndup(const char *text, size_t length);
NEVER_NULL PRINTF(1) char *xformat(const char *format, ...);

/* A growing array. All zeros is the empty one. */
#define VECTOR(type)             \
	struct {                 \
		type *items;     \
		size_t count;    \
		size_t capacity; \
	}
/* It grows the vector first, and evaluates the new item before it counts it. */
#define vector_push(vector, ...)                                                                  \
	((vector)->items = vector_grow((vector)->items, &(vector)->capacity, (vector)->count + 1, \
				       sizeof(__typeof__(*(vector)->items))),                     \
	 (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)
/* `item` points to each item in turn. The loop must not push to the same vector. */
#define vector_each(item, vector)                \
	for (__auto_type item = (vector)->items; \
	     (item) && (item) < (vector)->items + (vector)->count; (item)++)
#define vector_last(vector) (&(vector)->items[(vector)->count - 1])
NEVER_NULL void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

/* A list that does not own its strings. */
typedef VECTOR(const char *) string_list;
bool string_list_has(const string_list *list, const char *text);
/* Returns false, and adds nothing, if the list has `text` already. */
bool string_list_add_once(string_list *list, const char *text);
/* By their bytes. */
void string_list_sort(string_list *list);
bool sorted_list_has(const string_list *list, const char *text);
NEVER_NULL char *string_list_join(const string_list *list, const char *separator);

typedef VECTOR(uint8_t) byte_buffer;
void byte_buffer_append(byte_buffer *buffer, const void *data, size_t size);
/* Makes room for that many bytes in all, and gives the start. */
NEVER_NULL uint8_t *byte_buffer_reserve(byte_buffer *buffer, size_t size);

/* Allocations that are freed together. All zeros is the empty pool. */
struct pool {
	VECTOR(void *) owned;
	VECTOR(void *) vectors;
};
/* Takes over an allocation, and returns it. */
NEVER_NULL void *pool_keep(struct pool *pool, void *allocation);
/* Frees a VECTOR's items with the pool, however it has grown. The vector must outlive that. */
void pool_adopt(struct pool *pool, void *vector);
NEVER_NULL char *pool_copy(struct pool *pool, const char *text);
#define pool_new(pool, type) ((type *)pool_keep(pool, xcalloc(1, sizeof(type))))
#define pool_format(pool, ...) ((char *)pool_keep(pool, xformat(__VA_ARGS__)))
/* Appends the parts of `text` between any of the `separators`, empty ones too. */
void pool_split(struct pool *pool, const char *text, const char *separators, string_list *parts);
void pool_free(struct pool *pool);
