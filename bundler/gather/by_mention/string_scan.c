#include "bundler/gather/by_mention/string_scan.h"

#include "common/base/cursor.h"
#include "common/base/parallel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIECE_SIZE = 512 << 10, MOST_THREADS = 16 };

struct piece {
	struct cursor bytes;
	mention_filter *filter;
	const void *filter_context;
	byte_buffer found; /* a kind, a form and a text for each mention */
};

static void collect(void *context, enum mention_kind kind, enum mention_form form, const char *text)
{
	struct piece *piece = context;
	if (!piece->filter(piece->filter_context, kind, form, text))
		return;
	const uint8_t head[] = { (uint8_t)kind, (uint8_t)form };
	byte_buffer_append(&piece->found, head, sizeof head);
	append_string(&piece->found, text);
}

/* A piece ends with a zero byte, so that no string is cut. */
static size_t size_of_first_piece(struct cursor bytes)
{
	if (bytes.left <= PIECE_SIZE)
		return bytes.left;
	const uint8_t *zero = memchr(bytes.at + PIECE_SIZE, 0, bytes.left - PIECE_SIZE);
	return zero ? (size_t)(zero + 1 - bytes.at) : bytes.left;
}

/* Mapped pages count as the packer's memory once they are touched. */
static void drop_pages(struct cursor bytes)
{
	size_t before = (uintptr_t)bytes.at % (size_t)getpagesize();
	madvise((void *)(bytes.at - before), before + bytes.left, MADV_DONTNEED);
}

static int scan_piece(void *pieces, void *unused, size_t task, struct error *err)
{
	struct piece *piece = (struct piece *)pieces + task;
	mentions_in_strings(piece->bytes,
			    &(struct mention_sink){ .add = collect, .context = piece });
	drop_pages(piece->bytes);
	return 0;
}

static void replay(const struct piece *piece, const struct mention_sink *sink)
{
	struct cursor found = { .at = piece->found.items, .left = piece->found.count };
	while (found.left) {
		enum mention_kind kind = (enum mention_kind)cursor_number(&found, 1);
		enum mention_form form = (enum mention_form)cursor_number(&found, 1);
		sink->add(sink->context, kind, form, cursor_string(&found));
	}
}

void string_scan(struct cursor bytes, mention_filter *filter, const struct mention_sink *sink)
{
	cleanup_vector VECTOR(struct piece) pieces = { 0 };
	while (bytes.left) {
		const struct cursor piece = cursor_take(&bytes, size_of_first_piece(bytes));
		drop_pages(piece);
		vector_push(&pieces, (struct piece){ .bytes = piece,
						     .filter = filter,
						     .filter_context = sink->context });
	}
	const struct parallel_job job = { .task_count = pieces.count,
					  .thread_limit = MOST_THREADS,
					  .context = pieces.items,
					  .run = scan_piece };
	struct error never;
	parallel_run(&job, &never);
	vector_each (piece, &pieces) {
		replay(piece, sink);
		free(piece->found.items);
	}
}
