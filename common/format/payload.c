#include "common/format/payload.h"

#include "common/base/files.h"
#include "common/base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

enum { FRAME_DESCRIPTOR_AT = 4, FRAME_HAS_CHECKSUM = 0x04, FRAME_CHECKSUM_SIZE = 4 };

void frame_reader_free(void *reader)
{
	struct frame_reader *own = reader;
	ZSTD_freeDCtx(own->decoder);
	free(own->packed.items);
	free(own->content.items);
	*own = (struct frame_reader){ 0 };
}

static uint64_t offset_of(const struct bundle *bundle, const struct frame *frame)
{
	return bundle->trailer.stub_size + frame->offset;
}

int frame_load(const struct bundle *bundle, const struct frame *frame, struct frame_reader *reader,
	       struct error *err)
{
	return bundle_read(bundle, byte_buffer_reserve(&reader->packed, frame->packed_size),
			   frame->packed_size, offset_of(bundle, frame), err);
}

int frame_check_digest(const struct bundle *bundle, const struct frame *frame,
		       const struct frame_reader *reader, struct error *err)
{
	if (!digest_equal(hash_bytes(reader->packed.items, frame->packed_size), *frame->digest))
		return fail_damaged(err, "the frame at byte %" PRIu64 " does not match its SHA-256",
				    offset_of(bundle, frame));
	return 0;
}

int frame_read(const struct bundle *bundle, const struct frame *frame, struct frame_reader *reader,
	       struct error *err)
{
	if (frame_load(bundle, frame, reader, err) < 0)
		return -1;
	const uint8_t *packed = reader->packed.items;
	if (!reader->decoder)
		reader->decoder = must_exist(ZSTD_createDCtx());
	size_t size = ZSTD_decompressDCtx(reader->decoder,
					  byte_buffer_reserve(&reader->content, frame->size),
					  frame->size, packed, frame->packed_size);
	if (size != frame->size || !(packed[FRAME_DESCRIPTOR_AT] & FRAME_HAS_CHECKSUM))
		return fail_damaged(err, "the frame at byte %" PRIu64 " fails its checksum",
				    offset_of(bundle, frame));
	return 0;
}

bool frame_read_checksum(const struct bundle *bundle, const struct frame *frame, uint32_t *sum)
{
	uint8_t recorded[FRAME_CHECKSUM_SIZE];
	uint64_t end = offset_of(bundle, frame) + frame->packed_size;
	if (read_exactly(bundle->fd, recorded, sizeof recorded, end - sizeof recorded) < 0)
		return false;
	*sum = cursor_u32(&(struct cursor){ .at = recorded, .left = sizeof recorded });
	return true;
}

bool frame_matches_file(const struct bundle *bundle, const struct frame *frame, int fd,
			struct frame_reader *reader)
{
	uint32_t sum;
	uint8_t *content = byte_buffer_reserve(&reader->content, frame->size);
	return frame_read_checksum(bundle, frame, &sum) &&
	       read_exactly(fd, content, frame->size, frame->file_offset) == 0 &&
	       sum == (uint32_t)checksum(content, frame->size);
}

static void archive_release(struct archive **archive)
{
	archive_read_free(*archive);
}

/* Reads the next member and gives its content, if it is the one that the manifest expects. */
static bool read_member(struct archive *tar, const struct entry *entry, const void **content)
{
	struct archive_entry *header;
	if (archive_read_next_header(tar, &header) != ARCHIVE_OK)
		return false;
	const char *name = archive_entry_pathname(header);
	const char *rest = name ? text_after(name, entry->path) : NULL;
	if (!rest || !text_equal(rest, entry->type == ENTRY_FOLDER ? "/" : ""))
		return false;
	if (entry->type != ENTRY_FILE)
		return true;
	if (archive_entry_filetype(header) != AE_IFREG ||
	    (uint64_t)archive_entry_size(header) != entry->size)
		return false;

	/* The archive is one block of memory, so the content comes in one piece. */
	size_t size = 0;
	la_int64_t offset = 0;
	*content = "";
	return entry->size == 0 ||
	       (archive_read_data_block(tar, content, &size, &offset) == ARCHIVE_OK &&
		size == entry->size && offset == 0);
}

int frame_visit_files(const struct bundle *bundle, const struct frame *frame,
		      const struct frame_reader *reader, file_visitor *visit, void *context,
		      struct error *err)
{
	cleanup(archive_release) struct archive *tar = must_exist(archive_read_new());
	archive_read_support_format_tar(tar);
	/* Otherwise a file named "._x" would be taken for Apple's metadata. */
	archive_read_set_format_option(tar, "tar", "mac-ext", NULL);
	if (archive_read_open_memory(tar, reader->content.items, frame->size) != ARCHIVE_OK)
		return fail_damaged(err, "the payload is not a tar stream");

	cleanup_vector member_list members = { 0 };
	group_list_members(frame, bundle->manifest.entries.items, &members);
	vector_each (member, &members) {
		const struct entry *entry = *member;
		const void *content = NULL;
		if (!read_member(tar, entry, &content))
			return fail_damaged(err, "the payload does not contain /%s as listed",
					    entry->path);
		if (entry->type == ENTRY_FILE && visit(context, entry, content, err) < 0)
			return -1;
	}
	return 0;
}
