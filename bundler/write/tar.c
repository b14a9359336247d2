#include "bundler/write/tar.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

static const uint8_t zeros[2 * TAR_BLOCK];

struct sink {
	byte_buffer *stream; /* null once the header is out */
};

static la_ssize_t take_bytes(struct archive *tar, void *context, const void *data, size_t size)
{
	const struct sink *sink = context;
	if (!sink->stream)
		return ARCHIVE_FATAL;
	byte_buffer_append(sink->stream, data, size);
	return (la_ssize_t)size;
}

static void describe(struct archive_entry *header, const struct entry *entries,
		     const struct entry *entry)
{
	static const mode_t types[] = { [ENTRY_FOLDER] = AE_IFDIR,
					[ENTRY_FILE] = AE_IFREG,
					[ENTRY_LINK] = AE_IFLNK,
					[ENTRY_COPY] = AE_IFREG };
	bool is_plain = types[entry->type] == AE_IFREG && !(entry->flags & ENTRY_EXECUTABLE);
	archive_entry_set_pathname(header, entry->path);
	archive_entry_set_mode(header, types[entry->type] | (is_plain ? 0644 : 0755));
	archive_entry_set_mtime(header, (entry->flags & ENTRY_TIMED) ? entry->time : TAR_TIME, 0);
	archive_entry_set_size(header, entry->type == ENTRY_FILE ? (la_int64_t)entry->size : 0);
	if (entry->type == ENTRY_LINK)
		archive_entry_set_symlink(header, entry->target);
	if (entry->type == ENTRY_COPY)
		archive_entry_set_hardlink(header, entries[entry->original].path);
}

int tar_append_header(byte_buffer *stream, const struct entry *entries, uint32_t index,
		      struct error *err)
{
	const struct entry *entry = &entries[index];
	struct sink sink = { .stream = stream };
	struct archive *tar = must_exist(archive_write_new());
	struct archive_entry *header = must_exist(archive_entry_new());
	describe(header, entries, entry);
	/* Unlike pax, GNU's format keeps a name's bytes in every locale. */
	archive_write_set_format_gnutar(tar);
	archive_write_set_bytes_per_block(tar, 0);
	int result = 0;
	if (archive_write_open(tar, &sink, NULL, take_bytes, NULL) != ARCHIVE_OK ||
	    archive_write_header(tar, header) != ARCHIVE_OK)
		result = fail(err, cure("--exclude it"), "cannot archive /%s: %s", entry->path,
			      archive_error_string(tar));
	sink.stream = NULL;
	archive_entry_free(header);
	archive_write_free(tar);
	return result;
}

void tar_append_padding(byte_buffer *stream, uint64_t content_size)
{
	byte_buffer_append(stream, zeros, -content_size % TAR_BLOCK);
}

void tar_append_end(byte_buffer *stream)
{
	byte_buffer_append(stream, zeros, sizeof zeros);
}

size_t tar_overhead(const struct entry *entries, uint32_t index)
{
	enum { LONGEST_SHORT_NAME = 98 };
	const struct entry *entry = &entries[index];
	const char *target =
		entry->type == ENTRY_COPY ? entries[entry->original].path : entry->target;
	size_t names = strlen(entry->path) + (target ? strlen(target) : 0);
	/* A name that does not fit the header comes before it, as a member of its own. */
	return names < LONGEST_SHORT_NAME ? 2UL * TAR_BLOCK : 6UL * TAR_BLOCK + names;
}
