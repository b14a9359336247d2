#include "bundler/source/layer.h"

#include "bundler/source/source.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/manifest.h"

#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WHITEOUT ".wh."
#define OPAQUE WHITEOUT WHITEOUT ".opq"

/* Real software shrinks to a tenth at best. */
enum { MAX_EXPANSION = 200, FREE_ALLOWANCE = 1 << 30, BLOCK_SIZE = 64 * 1024 };

struct laying {
	struct source root;
	enum layer_kind kind;
	const char *prefix; /* of the names, when a folder is read */
	uint64_t allowance;
	size_t entries;
};

void layer_close(struct archive **archive)
{
	archive_read_free(*archive);
}

static int fail_to_read(struct archive *archive, struct error *err)
{
	return fail(err, cure("get a whole tar, cpio, zip, .deb or .rpm file"),
		    "it is damaged, or no archive that holdall reads (%s)",
		    archive_error_string(archive) ?: "no detail");
}

/* Only what libarchive does by itself: some other filters start a program. */
static struct archive *new_reader(void)
{
	static int (*const supports[])(struct archive *) = {
		archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
		archive_read_support_filter_xz,	  archive_read_support_filter_lzma,
		archive_read_support_filter_zstd, archive_read_support_filter_compress,
		archive_read_support_filter_rpm,  archive_read_support_format_tar,
		archive_read_support_format_cpio, archive_read_support_format_zip,
		archive_read_support_format_ar,
	};
	struct archive *archive = must_exist(archive_read_new());
	for (size_t i = 0; i < COUNT(supports); i++)
		supports[i](archive);
	return archive;
}

struct archive *layer_open(const char *path, struct error *err)
{
	cleanup(layer_close) struct archive *archive = new_reader();
	if (archive_read_open_filename(archive, path, BLOCK_SIZE) != ARCHIVE_OK)
		return fail_to_read(archive, err), NULL;
	return steal(archive);
}

/* The real path of a folder in the root, which is made if need be; also behind a dangling link. */
static const char *make_folder(struct source *root, const char *path, int depth)
{
	cleanup_free char *as_folder = xformat("%s/", path);
	const char *real = source_walk(root, as_folder, NULL);
	if (real || errno != ENOENT || depth > PATH_MAX / 2)
		return real;
	cleanup_free char *above = path_folder(path);
	const char *parent = make_folder(root, above, depth + 1);
	if (!parent)
		return NULL;
	cleanup_free char *place = path_join(parent, path_name(path));
	cleanup_free char *host_path = source_host_path(root, place);
	cleanup_free char *target = read_link_at(AT_FDCWD, host_path);
	if (!target)
		return mkdir(host_path, 0755) < 0 ? NULL : source_walk(root, place, NULL);
	cleanup_free char *joined = path_join(target[0] == '/' ? "/" : parent, target);
	cleanup_free char *normal = path_normal(joined);
	return make_folder(root, normal, depth + 64);
}

/* The host path for an entry's name, with no link in its folder. */
static char *place_of(struct laying *laying, const char *name, struct error *err)
{
	cleanup_free char *padded = xformat("/%s/", name ?: "");
	if (!name || name[0] == '/' || strstr(padded, "/../")) {
		error_set(err, cure("do not trust this file"),
			  "the entry '%s' points outside the archive", name ?: "");
		return NULL;
	}
	cleanup_free char *path = path_normal(padded);
	cleanup_free char *folder = path_folder(path);
	const char *real = make_folder(&laying->root, folder, 0);
	if (!real)
		return error_set_errno(err, errno,
				       cure("check the archive, and the space in TMPDIR"),
				       "cannot make the folder of '%s'", name),
		       NULL;
	cleanup_free char *place = path_join(real, path_name(path));
	return source_host_path(&laying->root, place);
}

static int write_file(struct laying *laying, struct archive *archive, struct archive_entry *entry,
		      int fd, struct error *err)
{
	const void *block;
	size_t size;
	la_int64_t offset;
	int status;
	while ((status = archive_read_data_block(archive, &block, &size, &offset)) == ARCHIVE_OK) {
		if (__builtin_sub_overflow(laying->allowance, size, &laying->allowance))
			return fail(err, cure("if you trust it, unpack it and name the folder"),
				    "it unpacks to over %d times its size", MAX_EXPANSION);
		if (write_exactly(fd, block, size, (uint64_t)offset) < 0)
			return fail_errno(err, cure("set TMPDIR to a folder with more space"),
					  "cannot unpack it");
	}
	if (status != ARCHIVE_EOF)
		return fail_to_read(archive, err);
	/* A sparse file may end with a hole. */
	if (archive_entry_sparse_count(entry) && ftruncate(fd, archive_entry_size(entry)) < 0)
		return fail_errno(err, cure("set TMPDIR to a folder with more space"),
				  "cannot unpack it");
	futimens(fd, (struct timespec[]){ { .tv_nsec = UTIME_OMIT },
					  { .tv_sec = archive_entry_mtime(entry) } });
	return 0;
}

/* A later layer adds to a folder that is there. */
static bool stays(struct laying *laying, const char *place, mode_t type)
{
	struct stat status;
	cleanup_free char *as_folder = xformat("%s/", place + strlen(laying->root.root));
	if (lstat(place, &status) < 0)
		return false;
	if (laying->kind == LAYER_IMAGE)
		return type == AE_IFDIR && S_ISDIR(status.st_mode);
	return (type == AE_IFDIR && source_walk(&laying->root, as_folder, NULL)) ||
	       (type == AE_IFLNK && S_ISDIR(status.st_mode));
}

static int create(struct laying *laying, struct archive *archive, struct archive_entry *entry,
		  const char *place, struct error *err)
{
	const char *twin = archive_entry_hardlink(entry);
	mode_t type = twin ? AE_IFREG : archive_entry_filetype(entry);
	if ((type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK) ||
	    stays(laying, place, type))
		return 0;
	cleanup_free char *original = twin ? place_of(laying, twin, err) : NULL;
	if (twin && (!original || text_equal(original, place)))
		return original ? 0 : -1;

	cleanup_fd int fd = -1;
	int result = remove_tree(place);
	if (result == 0 && type == AE_IFDIR)
		result = mkdir(place, 0755);
	else if (result == 0 && type == AE_IFLNK)
		result = symlink(archive_entry_symlink(entry) ?: "", place);
	else if (result == 0 && !twin)
		result = fd = create_at(AT_FDCWD, place, (archive_entry_perm(entry) & 0755) | 0600);
	/* cpio puts the content with a file's last name. */
	else if (result == 0 && (result = link(original, place)) == 0 &&
		 archive_entry_size(entry) > 0)
		result = fd = open(place, O_WRONLY | O_TRUNC | O_NOFOLLOW | O_CLOEXEC);
	if (result < 0)
		return fail_errno(err, cure("check the archive, and the space in TMPDIR"),
				  "cannot unpack '%s'", archive_entry_pathname(entry));
	return fd < 0 ? 0 : write_file(laying, archive, entry, fd, err);
}

static int remove_whited_out(const char *place, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	const char *folder = pool_keep(&pool, path_folder(place)),
		   *name = path_name(place) + strlen(WHITEOUT);
	if (text_equal(path_name(place), OPAQUE))
		list_folder(folder, &pool, &names);
	else if (strspn(name, ".") == strlen(name) && strlen(name) <= 2)
		return fail(err, cure("do not trust this image"),
			    "a whiteout points outside its folder");
	else
		vector_push(&names, name);
	vector_each (item, &names)
		remove_tree(pool_format(&pool, "%s/%s", folder, *item));
	return 0;
}

static la_ssize_t read_member(struct archive *inner, void *outer, const void **block)
{
	size_t size;
	int status = archive_read_data_block(outer, block, &size, &(la_int64_t){ 0 });
	if (status < ARCHIVE_OK)
		archive_set_error(inner, EIO, "%s", archive_error_string(outer) ?: "truncated");
	return status == ARCHIVE_OK ? (la_ssize_t)size : -(status != ARCHIVE_EOF);
}

static int take_entries(struct laying *laying, struct archive *archive, bool whiteouts,
			struct error *err);

/* A .deb is an ar archive, whose member data.tar holds the files. */
static int take_deb(struct laying *laying, struct archive *archive, struct archive_entry *entry,
		    struct error *err)
{
	do {
		if (!text_after(archive_entry_pathname(entry) ?: "", "data.tar"))
			continue;
		cleanup(layer_close) struct archive *inner = new_reader();
		laying->entries++;
		if (archive_read_open(inner, archive, NULL, read_member, NULL) != ARCHIVE_OK)
			return fail_to_read(inner, err);
		return take_entries(laying, inner, false, err);
	} while (archive_read_next_header(archive, &entry) == ARCHIVE_OK);
	return fail(err, cure("get a whole copy"), "it is a truncated .deb, or none");
}

static int take_entries(struct laying *laying, struct archive *archive, bool whiteouts,
			struct error *err)
{
	struct archive_entry *entry;
	/* A warning means a name that is not in the locale's character set; its bytes are kept. */
	for (int status; (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return fail_to_read(archive, err);
		if (!laying->entries &&
		    (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_AR)
			return take_deb(laying, archive, entry, err);
		if (++laying->entries > 2 * MANIFEST_MAX_ENTRIES)
			return fail(err, cure("unpack it and name the folder"),
				    "it has over %d entries", MANIFEST_MAX_ENTRIES);
		const char *name = archive_entry_pathname(entry);
		if (laying->prefix && name) {
			archive_read_disk_descend(archive);
			name += strlen(laying->prefix);
			name += strspn(name, "/");
		}
		bool is_whiteout = laying->kind == LAYER_IMAGE && name &&
				   text_after(path_name(name), WHITEOUT);
		if (is_whiteout != whiteouts ||
		    (name && strspn(name, "./") == strlen(name) && !strstr(name, "..")))
			continue;
		cleanup_free char *place = place_of(laying, name, err);
		if (!place || (whiteouts ? remove_whited_out(place, err) :
					   create(laying, archive, entry, place, err)) < 0)
			return -1;
	}
	return 0;
}

static struct archive *open_folder(const char *path, struct error *err)
{
	cleanup(layer_close) struct archive *archive = must_exist(archive_read_disk_new());
	archive_read_disk_set_behavior(archive, ARCHIVE_READDISK_NO_XATTR |
							ARCHIVE_READDISK_NO_ACL |
							ARCHIVE_READDISK_NO_FFLAGS);
	archive_read_disk_set_symlink_hybrid(archive);
	if (archive_read_disk_open(archive, path) != ARCHIVE_OK)
		return fail_to_read(archive, err), NULL;
	return steal(archive);
}

int layer_apply(const char *root, const char *path, enum layer_kind kind, struct error *err)
{
	struct stat status;
	if (stat(path, &status) < 0)
		return fail_errno(err, cure("check the path"), "cannot read it");
	bool is_folder = S_ISDIR(status.st_mode);
	struct laying laying = { { .root = root, .hides_host = true },
				 kind,
				 is_folder ? path : NULL,
				 is_folder ?
					 UINT64_MAX :
					 FREE_ALLOWANCE + MAX_EXPANSION * (uint64_t)status.st_size,
				 0 };
	/* A whiteout is about the layers below, wherever it stands in its own. */
	int result = 0;
	for (int whiteouts = kind == LAYER_IMAGE; whiteouts >= 0 && result == 0; whiteouts--) {
		cleanup(layer_close) struct archive *archive =
			(is_folder ? open_folder : layer_open)(path, err);
		result = archive ? take_entries(&laying, archive, whiteouts, err) : -1;
	}
	source_free(&laying.root);
	return result;
}
