#include "bundler/source/layer.h"

#include "bundler/source/archive.h"
#include "bundler/source/deb_control.h"
#include "bundler/source/integrity.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/manifest.h"

#include <archive_entry.h>
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WHITEOUT ".wh."
#define OPAQUE WHITEOUT WHITEOUT ".opq"
#define NO_SPACE_CURE cure("set TMPDIR to a directory with more space")
#define BAD_ENTRY_CURE cure("check the archive, and the free space in TMPDIR")

/* Against decompression bombs. Real software shrinks to a tenth at best. */
enum { MAX_EXPANSION = 200, FREE_ALLOWANCE = 1 << 30 };

struct layer {
	struct root *root;
	enum layer_kind kind;
	bool only_removals;
	uint64_t bytes_left;
	size_t entries;
	struct unpacked_package *package; /* null if it is none */
	/* A zip that was made on Windows does not say which files are executable. */
	bool has_modes;
	string_list zip_files; /* as the host names them */
};

/* The path in the root for an entry's name, with no link in its folder. */
static char *place_of(struct layer *layer, const char *name, struct error *err)
{
	cleanup_free char *padded = xformat("/%s/", name);
	/* Nix starts the names in its images with a slash. */
	if ((name[0] == '/' && layer->kind != LAYER_IMAGE) || strstr(padded, "/../")) {
		error_set(err, cure("do not trust this file"),
			  "the entry '%s' points outside the archive", name);
		return NULL;
	}
	cleanup_free char *path = path_normal(padded);
	cleanup_free char *folder = path_folder(path);
	cleanup_free char *real = root_find_folder(layer->root, folder, true);
	if (!real) {
		error_set_errno(err, errno, BAD_ENTRY_CURE, "cannot create the directory for '%s'",
				name);
		return NULL;
	}
	return path_join(real, path_name(path));
}

static int write_content(struct layer *layer, struct archive *archive, struct archive_entry *entry,
			 int fd, struct error *err)
{
	const void *block;
	size_t size;
	la_int64_t offset;
	int status;
	while ((status = archive_read_data_block(archive, &block, &size, &offset)) == ARCHIVE_OK) {
		if (size > layer->bytes_left)
			return fail(
				err,
				cure("if you trust the archive, unpack it and pass the directory"),
				"it unpacks to over %d times its size", MAX_EXPANSION);
		layer->bytes_left -= size;
		if (write_exactly(fd, block, size, (uint64_t)offset) < 0)
			return fail_errno(err, NO_SPACE_CURE, "cannot unpack it");
	}
	if (status != ARCHIVE_EOF)
		return archive_fail(archive, err);
	/* A sparse file may end with a hole. */
	if (archive_entry_sparse_count(entry) && ftruncate(fd, archive_entry_size(entry)) < 0)
		return fail_errno(err, NO_SPACE_CURE, "cannot unpack it");
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT },
					  { .tv_sec = archive_entry_mtime(entry) } };
	futimens(fd, times);
	return 0;
}

static int fail_to_create(struct archive_entry *entry, struct error *err)
{
	return fail_errno(err, BAD_ENTRY_CURE, "cannot unpack '%s'", archive_entry_pathname(entry));
}

static int create_hard_link(struct layer *layer, struct archive *archive,
			    struct archive_entry *entry, const char *host_path, struct error *err)
{
	cleanup_free char *place = place_of(layer, archive_entry_hardlink(entry), err);
	if (!place)
		return -1;
	cleanup_free char *original = path_join(layer->root->path, place);
	if (text_equal(original, host_path))
		return 0;
	if (remove_tree(host_path) < 0 || link(original, host_path) < 0)
		return fail_to_create(entry, err);
	/* cpio puts the content with a file's last name. */
	if (archive_entry_size(entry) == 0)
		return 0;
	cleanup_fd int fd = open(host_path, O_WRONLY | O_TRUNC | O_NOFOLLOW | O_CLOEXEC);
	return fd < 0 ? fail_to_create(entry, err) : write_content(layer, archive, entry, fd, err);
}

/* A later layer adds to a folder that is there. */
static bool keeps_what_is_there(struct layer *layer, const char *place, mode_t type)
{
	if (layer->kind == LAYER_IMAGE)
		return type == AE_IFDIR && root_has_folder_at(layer->root, place);
	if (type != AE_IFDIR)
		return type == AE_IFLNK && root_has_folder_at(layer->root, place);
	cleanup_free char *folder = root_find_folder(layer->root, place, false);
	return folder != NULL;
}

static void note_zip_file(struct layer *layer, struct archive_entry *entry, const char *host_path)
{
	/* libarchive takes these for executable by their names. */
	static const char *const windows_programs[] = { "*.exe", "*.bat", "*.cmd", "*.com", NULL };
	if ((archive_entry_perm(entry) & S_IXUSR) &&
	    !path_matches_any(path_name(host_path), windows_programs))
		layer->has_modes = true;
	vector_push(&layer->zip_files, pool_copy(&layer->root->pool, host_path));
}

static void mark_programs(const string_list *host_paths)
{
	vector_each (path, host_paths) {
		/* A later entry may have put a link in the way. */
		cleanup_free char *real = realpath(*path, NULL);
		if (!real || !text_equal(real, *path))
			continue;
		cleanup_free char *start = read_text_at(AT_FDCWD, real, SELFMAG);
		if (start && (text_equal(start, ELFMAG) || text_after(start, "#!")))
			chmod(real, 0755);
	}
}

static int create(struct layer *layer, struct archive *archive, struct archive_entry *entry,
		  const char *place, struct error *err)
{
	cleanup_free char *host_path = path_join(layer->root->path, place);
	if (archive_entry_hardlink(entry))
		return create_hard_link(layer, archive, entry, host_path, err);
	mode_t type = archive_entry_filetype(entry);
	bool is_device = type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK;
	if (is_device || keeps_what_is_there(layer, place, type))
		return 0;

	if (remove_tree(host_path) < 0)
		return fail_to_create(entry, err);
	if (type == AE_IFDIR)
		return mkdir(host_path, 0755) < 0 ? fail_to_create(entry, err) : 0;
	if (type == AE_IFLNK) {
		const char *target = archive_entry_symlink(entry) ?: "";
		return symlink(target, host_path) < 0 ? fail_to_create(entry, err) : 0;
	}
	if (archive_is_zip(archive))
		note_zip_file(layer, entry, host_path);
	cleanup_fd int fd =
		create_at(AT_FDCWD, host_path, (archive_entry_perm(entry) & 0755) | 0600);
	return fd < 0 ? fail_to_create(entry, err) : write_content(layer, archive, entry, fd, err);
}

/* An image's folder replaces a file or a link below, and leaves the link's target as it is. */
static int make_way_for_folder(struct layer *layer, const char *name, struct error *err)
{
	cleanup_free char *place = place_of(layer, name, err);
	if (!place)
		return -1;
	cleanup_free char *host_path = path_join(layer->root->path, place);
	if (!root_has_folder_at(layer->root, place))
		unlink(host_path);
	return 0;
}

static int apply_whiteout(struct layer *layer, const char *entry_name, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	bool is_opaque = text_equal(path_name(entry_name), OPAQUE);
	const char *name = path_name(entry_name) + strlen(WHITEOUT);
	if (!is_opaque && !manifest_path_is_plain(name))
		return fail(err, cure("do not trust this image"),
			    "a whiteout points outside its directory");
	if (is_opaque &&
	    make_way_for_folder(layer, pool_keep(&pool, path_folder(entry_name)), err) < 0)
		return -1;

	cleanup_free char *place = place_of(layer, entry_name, err);
	if (!place)
		return -1;
	cleanup_free char *host_path = path_join(layer->root->path, place);
	cleanup_free char *folder = path_folder(host_path);
	cleanup_vector string_list names = { 0 };
	if (is_opaque)
		list_folder(folder, &pool, &names);
	else
		vector_push(&names, name);
	vector_each (item, &names)
		remove_tree(pool_keep(&pool, path_join(folder, *item)));
	return 0;
}

static void list_in_package(struct layer *layer, const char *name)
{
	cleanup_free char *absolute = xformat("/%s", name);
	vector_push(&layer->package->files, pool_keep(&layer->root->pool, path_normal(absolute)));
}

static int take_entry(struct layer *layer, struct archive *archive, struct archive_entry *entry,
		      struct error *err)
{
	if (++layer->entries > 2 * MANIFEST_MAX_ENTRIES)
		return fail(err, cure("unpack the archive and pass the directory"),
			    "it has over %d entries", MANIFEST_MAX_ENTRIES);
	const char *name = archive_entry_pathname(entry);
	if (!name)
		return fail(err, cure("do not trust this file"), "one of its entries has no name");
	bool is_top = strspn(name, "./") == strlen(name) && !strstr(name, "..");
	bool is_whiteout = layer->kind == LAYER_IMAGE && text_after(path_name(name), WHITEOUT);
	if (is_top)
		return 0;
	if (is_whiteout)
		return layer->only_removals ? apply_whiteout(layer, name, err) : 0;
	if (layer->only_removals)
		return archive_entry_filetype(entry) == AE_IFDIR ?
			       make_way_for_folder(layer, name, err) :
			       0;

	cleanup_free char *place = place_of(layer, name, err);
	if (!place)
		return -1;
	if (layer->package)
		list_in_package(layer, name);
	return create(layer, archive, entry, place, err);
}

static void start_package(struct layer *layer)
{
	struct root *root = layer->root;
	layer->package = pool_new(&root->pool, struct unpacked_package);
	pool_adopt(&root->pool, &layer->package->files);
	vector_push(&root->packages, layer->package);
}

static int take_entries(struct layer *layer, struct archive *archive, struct error *err);

/* The member data.tar holds a .deb's files. */
static int take_deb(struct layer *layer, struct archive *deb, struct archive_entry *entry,
		    struct error *err)
{
	while (!text_after(archive_entry_pathname(entry) ?: "", "data.tar"))
		if (archive_read_next_header(deb, &entry) != ARCHIVE_OK)
			return fail(err, cure("get a complete copy"),
				    "it is a truncated .deb, or not a .deb at all");
	layer->entries++;
	cleanup(archive_close) struct archive *data = archive_open_member(deb, err);
	return data ? take_entries(layer, data, err) : -1;
}

static int take_entries(struct layer *layer, struct archive *archive, struct error *err)
{
	struct archive_entry *entry;
	for (int status; (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
		/* A warning means a name that is not in the locale's character set; its bytes are
		 * kept. */
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return archive_fail(archive, err);
		if (layer->entries == 0 && (archive_is_deb(archive) || archive_is_rpm(archive)))
			start_package(layer);
		if (layer->entries == 0 && archive_is_deb(archive))
			return take_deb(layer, archive, entry, err);
		if (take_entry(layer, archive, entry, err) < 0)
			return -1;
	}
	return 0;
}

static int read_archive(struct layer *layer, const char *path, struct error *err)
{
	cleanup(archive_close) struct archive *archive = archive_open_file(path, err);
	return archive ? take_entries(layer, archive, err) : -1;
}

int layer_apply(struct root *root, const char *path, enum layer_kind kind, struct error *err)
{
	struct stat status;
	if (stat(path, &status) < 0)
		return fail_errno(err, cure("check the path"), "cannot read it");
	struct layer layer = {
		.root = root,
		.kind = kind,
		.bytes_left = FREE_ALLOWANCE + MAX_EXPANSION * (uint64_t)status.st_size,
	};
	/* A whiteout is about the layers below, wherever it stands in its own. */
	layer.only_removals = true;
	if (kind == LAYER_IMAGE && read_archive(&layer, path, err) < 0)
		return -1;
	layer.only_removals = false;
	int result = read_archive(&layer, path, err);
	if (!layer.has_modes)
		mark_programs(&layer.zip_files);
	free(layer.zip_files.items);

	/* Unpacking goes first, since its limits also bound the time that the check can take. */
	if (result < 0 || (kind != LAYER_CHECKED_FILES && integrity_check(path, err) < 0))
		return -1;
	if (!layer.package)
		return 0;
	layer.package->path = pool_copy(&root->pool, path);
	return deb_control_read(path, &root->pool, layer.package, err);
}
