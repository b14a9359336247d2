#include "bundler/source/archive.h"

enum { BLOCK_SIZE = 64 * 1024 };

void archive_close(struct archive **archive)
{
	archive_read_free(*archive);
}

int archive_fail(struct archive *archive, struct error *err)
{
	return fail(err, cure("get a complete tar, cpio, zip, .deb or .rpm file"),
		    "it is damaged, or is not an archive that holdall can read (%s)",
		    archive_error_string(archive) ?: "no detail");
}

bool archive_is_deb(struct archive *archive)
{
	return (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_AR;
}

bool archive_is_rpm(struct archive *archive)
{
	for (int i = 0; i < archive_filter_count(archive); i++)
		if (archive_filter_code(archive, i) == ARCHIVE_FILTER_RPM)
			return true;
	return false;
}

bool archive_is_zip(struct archive *archive)
{
	return (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
}

/* Only what libarchive does by itself: some other filters start a program. */
static struct archive *new_decompressor(void)
{
	struct archive *archive = must_exist(archive_read_new());
	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_lzma(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_filter_compress(archive);
	archive_read_support_filter_rpm(archive);
	return archive;
}

static struct archive *new_reader(void)
{
	struct archive *archive = new_decompressor();
	archive_read_support_format_tar(archive);
	archive_read_support_format_cpio(archive);
	archive_read_support_format_zip(archive);
	archive_read_support_format_ar(archive);
	return archive;
}

static struct archive *new_raw_reader(void)
{
	struct archive *archive = new_decompressor();
	archive_read_support_format_raw(archive);
	return archive;
}

static struct archive *opened(struct archive *archive, int status, struct error *err)
{
	if (status == ARCHIVE_OK)
		return archive;
	archive_fail(archive, err);
	archive_read_free(archive);
	return NULL;
}

static la_ssize_t read_member(struct archive *inner, void *outer, const void **block)
{
	size_t size;
	int status = archive_read_data_block(outer, block, &size, &(la_int64_t){ 0 });
	if (status == ARCHIVE_OK)
		return (la_ssize_t)size;
	if (status == ARCHIVE_EOF)
		return 0;
	archive_set_error(inner, EIO, "%s", archive_error_string(outer) ?: "truncated");
	return -1;
}

struct archive *archive_open_file(const char *path, struct error *err)
{
	struct archive *archive = new_reader();
	return opened(archive, archive_read_open_filename(archive, path, BLOCK_SIZE), err);
}

struct archive *archive_open_file_raw(const char *path, struct error *err)
{
	struct archive *archive = new_raw_reader();
	return opened(archive, archive_read_open_filename(archive, path, BLOCK_SIZE), err);
}

struct archive *archive_open_member(struct archive *outer, struct error *err)
{
	struct archive *archive = new_reader();
	return opened(archive, archive_read_open(archive, outer, NULL, read_member, NULL), err);
}

struct archive *archive_open_member_raw(struct archive *outer, struct error *err)
{
	struct archive *archive = new_raw_reader();
	return opened(archive, archive_read_open(archive, outer, NULL, read_member, NULL), err);
}
