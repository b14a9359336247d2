#include "bundler/source/integrity.h"

#include "bundler/base/table.h"
#include "bundler/source/archive.h"
#include "common/base/cursor.h"
#include "common/base/files.h"
#include "common/base/text.h"

#include <archive_entry.h>
#include <fcntl.h>
#include <nettle/md5.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_SIZE = 64 * 1024, LONGEST_MD5SUMS = 256 << 20 };

static int fail_checksum(struct error *err, const char *part)
{
	return fail(err, cure("download or copy it again"), "it is damaged: %s fails its checksum",
		    part);
}

/* Compressed streams */

enum stream_kind { COMPRESSION_GZIP, COMPRESSION_WITH_CHECKSUM, COMPRESSION_UNCHECKED };

static enum stream_kind compression_at(int fd, uint64_t offset)
{
	enum { XZ_CHECK_AT = 7, ZSTD_FLAGS_AT = 4, ZSTD_HAS_CHECKSUM = 0x04 };
	uint8_t start[8];
	if (read_exactly(fd, start, sizeof start, offset) < 0)
		return COMPRESSION_UNCHECKED;
	if (memcmp(start, "\x1f\x8b", 2) == 0)
		return COMPRESSION_GZIP;
	bool is_bzip2 = memcmp(start, "BZh", 3) == 0;
	bool is_checked_xz = memcmp(start, "\3757zXZ", 6) == 0 && start[XZ_CHECK_AT];
	bool is_checked_zstd = memcmp(start, "\x28\xb5\x2f\xfd", 4) == 0 &&
			       (start[ZSTD_FLAGS_AT] & ZSTD_HAS_CHECKSUM);
	if (is_bzip2 || is_checked_xz || is_checked_zstd)
		return COMPRESSION_WITH_CHECKSUM;
	return COMPRESSION_UNCHECKED;
}

/* zlib ignores what follows the stream. */
static int check_gzip(int fd, uint64_t offset, const char *part, struct error *err)
{
	lseek(fd, (off_t)offset, SEEK_SET);
	gzFile stream = must_exist(gzdopen(dup(fd), "r"));
	char block[BLOCK_SIZE];
	int size;
	do
		size = gzread(stream, block, sizeof block);
	while (size > 0);
	return gzclose(stream) != Z_OK || size < 0 ? fail_checksum(err, part) : 0;
}

/* Takes the raw reader, which may be null after a failure. */
static int read_to_end(struct archive *raw, struct error *err)
{
	cleanup(archive_close) struct archive *stream = raw;
	struct archive_entry *entry;
	if (!stream)
		return -1;
	int status = archive_read_next_header(stream, &entry);
	const void *block;
	size_t size;
	while (status == ARCHIVE_OK)
		status = archive_read_data_block(stream, &block, &size, &(la_int64_t){ 0 });
	return status == ARCHIVE_EOF ? 0 : archive_fail(stream, err);
}

/* Debian's packages */

static struct short_text md5_text(struct md5_ctx *state)
{
	uint8_t digest[MD5_DIGEST_SIZE];
	md5_digest(state, sizeof digest, digest);
	return text_hex(digest, sizeof digest);
}

static const char *plain_name(struct archive_entry *entry)
{
	const char *name = archive_entry_pathname(entry) ?: "";
	return text_after(name, "./") ?: name;
}

/* Its lines are an MD5 in hex, two spaces and a path. */
static void read_md5sums(struct archive *deb, struct pool *pool, struct table *sums)
{
	enum { PATH_AT = 2 * MD5_DIGEST_SIZE + 2 };
	cleanup(archive_close) struct archive *control =
		archive_open_member(deb, &(struct error){ 0 });
	struct archive_entry *entry;
	while (control && archive_read_next_header(control, &entry) == ARCHIVE_OK) {
		size_t size = (size_t)archive_entry_size(entry);
		if (!text_equal(plain_name(entry), "md5sums") || size > LONGEST_MD5SUMS)
			continue;
		char *rest = pool_keep(pool, xcalloc(size + 1, 1));
		archive_read_data(control, rest, size);
		for (char *line; (line = strsep(&rest, "\n"));)
			if (strlen(line) > PATH_AT)
				table_put(sums, line + PATH_AT, line);
	}
}

static int check_md5sums(struct archive *deb, const struct table *sums, struct error *err)
{
	cleanup(archive_close) struct archive *data = archive_open_member(deb, err);
	if (!data)
		return -1;
	struct archive_entry *entry;
	while (archive_read_next_header(data, &entry) == ARCHIVE_OK) {
		const char *expected = table_get(sums, plain_name(entry));
		if (!expected || archive_entry_size(entry) == 0)
			continue;
		struct md5_ctx state;
		md5_init(&state);
		uint8_t block[BLOCK_SIZE];
		for (la_ssize_t size; (size = archive_read_data(data, block, sizeof block)) > 0;)
			md5_update(&state, (size_t)size, block);
		if (!text_after(expected, md5_text(&state).text))
			return fail_checksum(err, plain_name(entry));
	}
	return 0;
}

static int check_deb(int fd, struct archive *deb, struct archive_entry *entry, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup(table_free) struct table sums = { 0 };
	int status;
	do {
		const char *name = plain_name(entry);
		uint64_t offset = (uint64_t)archive_filter_bytes(deb, 0);
		enum stream_kind compression = compression_at(fd, offset);
		if (compression == COMPRESSION_GZIP && check_gzip(fd, offset, name, err) < 0)
			return -1;

		/* Some vendors' md5sums are wrong, so a stream's own checksum is preferred. */
		int result = 0;
		if (text_after(name, "control.tar"))
			read_md5sums(deb, &pool, &sums);
		else if (compression == COMPRESSION_WITH_CHECKSUM)
			result = read_to_end(archive_open_member_raw(deb, err), err);
		else if (compression == COMPRESSION_UNCHECKED && text_after(name, "data.tar"))
			result = check_md5sums(deb, &sums, err);
		if (result < 0)
			return -1;
		status = archive_read_next_header(deb, &entry);
	} while (status == ARCHIVE_OK);
	return status == ARCHIVE_EOF ? 0 : archive_fail(deb, err);
}

/* RPM's packages: a lead, a header of signatures, the main header and the payload */

static uint32_t big_endian_u32(struct cursor *bytes)
{
	return __builtin_bswap32(cursor_u32(bytes));
}

/* Steps over a header, and gives the bytes from the value of the tag on. */
static struct cursor take_rpm_header(struct cursor *file, uint32_t wanted_tag)
{
	enum { MAGIC_SIZE = 8, INDEX_ENTRY_SIZE = 16, OFFSET_AT = 8 };
	cursor_take(file, MAGIC_SIZE);
	uint64_t count = big_endian_u32(file);
	uint32_t size = big_endian_u32(file);
	struct cursor index = cursor_take(file, count * INDEX_ENTRY_SIZE);
	struct cursor values = cursor_take(file, size);
	while (index.left) {
		struct cursor entry = cursor_take(&index, INDEX_ENTRY_SIZE);
		struct cursor offset = cursor_at(entry, OFFSET_AT);
		if (big_endian_u32(&entry) == wanted_tag)
			return cursor_at(values, big_endian_u32(&offset));
	}
	return (struct cursor){ 0 };
}

static int check_rpm(struct cursor whole, struct error *err)
{
	enum { LEAD_SIZE = 96, TAG_MD5 = 1004, TAG_PAYLOAD_SHA256 = 5092 };
	struct cursor rest = cursor_at(whole, LEAD_SIZE);
	struct cursor md5 = take_rpm_header(&rest, TAG_MD5);
	cursor_take(&rest, (rest.left - whole.left) % 8);
	const struct cursor header_and_payload = rest;
	struct cursor sha256 = take_rpm_header(&rest, TAG_PAYLOAD_SHA256);
	if (rest.failed)
		return fail(err, cure("download or copy it again"), "it is a truncated .rpm");

	if (sha256.left) {
		struct digest found = hash_bytes(rest.at, rest.left);
		if (!text_equal(cursor_string(&sha256),
				text_hex(found.bytes, sizeof found.bytes).text))
			return fail_checksum(err, "its payload");
	} else if (md5.left >= MD5_DIGEST_SIZE) {
		struct md5_ctx state;
		md5_init(&state);
		md5_update(&state, header_and_payload.left, header_and_payload.at);
		if (!text_equal(md5_text(&state).text, text_hex(md5.at, MD5_DIGEST_SIZE).text))
			return fail_checksum(err, "its payload");
	}
	return 0;
}

int integrity_check(const char *path, struct error *err)
{
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, path);
	enum stream_kind compression = compression_at(fd, 0);
	if (compression == COMPRESSION_GZIP)
		return check_gzip(fd, 0, "its gzip stream", err);
	if (compression == COMPRESSION_WITH_CHECKSUM)
		return read_to_end(archive_open_file_raw(path, err), err);

	cleanup(mapping_close) struct mapping file = { 0 };
	if (mapping_open(path, &file) == 0 && file.size > 4 &&
	    memcmp(file.data, "\xed\xab\xee\xdb", 4) == 0)
		return check_rpm((struct cursor){ .at = file.data, .left = file.size }, err);

	/* libarchive checks a zip file's members as it unpacks them. */
	cleanup(archive_close) struct archive *archive = archive_open_file(path, err);
	struct archive_entry *entry;
	if (!archive)
		return -1;
	if (archive_read_next_header(archive, &entry) == ARCHIVE_OK && archive_is_deb(archive))
		return check_deb(fd, archive, entry, err);
	return 0;
}
