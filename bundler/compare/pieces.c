#include "bundler/compare/pieces.h"

#include <zstd.h>

/* `digest` is null if the manifest has none. */
static int add_piece(const struct bundle *bundle, piece_list *pieces, uint64_t size,
		     const struct digest *digest, struct error *err)
{
	struct piece piece = { .size = size };
	if (pieces->count)
		piece.offset = vector_last(pieces)->offset + vector_last(pieces)->size;
	if (digest)
		piece.digest = *digest;
	else if (hash_file_range(bundle->fd, piece.offset, size, &piece.digest) < 0)
		return fail_errno(err, cure("check the disk that holds it"), "cannot read it");
	vector_push(pieces, piece);
	return 0;
}

static int add_manifest(const struct bundle *bundle, piece_list *pieces, struct error *err)
{
	const struct trailer *trailer = &bundle->trailer;
	cleanup_free uint8_t *bytes = xmalloc(trailer->manifest_size);
	if (bundle_read(bundle, bytes, trailer->manifest_size,
			trailer->stub_size + trailer->payload_size, err) < 0)
		return -1;
	struct cursor rest = { .at = bytes, .left = trailer->manifest_size };
	for (size_t size = SKIPPABLE_HEADER_SIZE; rest.left;
	     size = ZSTD_findFrameCompressedSize(rest.at, rest.left)) {
		if (cursor_take(&rest, size).failed)
			return fail_damaged(err, "it changed while it was read");
		if (add_piece(bundle, pieces, size, NULL, err) < 0)
			return -1;
	}
	return 0;
}

int pieces_list(const struct bundle *bundle, piece_list *pieces, struct error *err)
{
	if (add_piece(bundle, pieces, bundle->trailer.stub_size, &bundle->manifest.stub_digest,
		      err) < 0)
		return -1;
	vector_each (frame, &bundle->manifest.frames)
		if (add_piece(bundle, pieces, frame->packed_size, frame->digest, err) < 0)
			return -1;
	if (add_manifest(bundle, pieces, err) < 0)
		return -1;
	return add_piece(bundle, pieces, bundle->trailer.launch_size + TRAILER_SIZE, NULL, err);
}
