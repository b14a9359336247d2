#include "bundler/write/oci.h"

#include "bundler/base/scratch.h"
#include "bundler/describe/json.h"
#include "bundler/write/tar.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/system/machines.h"
#include "runtime/extract/extract.h"

#include <archive.h>
#include <archive_entry.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TREE_NAME "holdall"
#define TREE_PLACE "/" TREE_NAME
#define MEDIA(type) "application/vnd.oci.image." type

static int add_member(struct archive *tar, const char *folder, const char *name,
		      const struct manifest *manifest);

static int add_children(struct archive *tar, const char *folder, const char *name,
			const struct manifest *manifest)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	int result = list_folder(pool_keep(&pool, path_join(folder, name)), &pool, &names);
	vector_each (child, &names)
		if (result == 0)
			result = add_member(tar, folder, pool_keep(&pool, path_join(name, *child)),
					    manifest);
	return result;
}

/* Of a file's metadata, only what the bundle records goes in. */
static int add_member(struct archive *tar, const char *folder, const char *name,
		      const struct manifest *manifest)
{
	cleanup_free char *path = path_join(folder, name), *target = read_link_at(AT_FDCWD, path);
	struct stat status;
	if (lstat(path, &status) < 0)
		return -1;
	const struct entry *listed = manifest_find(manifest, text_after(name, TREE_NAME "/") ?: "");
	mode_t mode = (status.st_mode & 0100) ? 0755 : 0644;
	if (text_equal(name, "tmp"))
		mode = 01777;
	struct archive_entry *header = must_exist(archive_entry_new());
	archive_entry_set_pathname(header, name);
	archive_entry_set_symlink(header, target);
	archive_entry_set_mode(header, (status.st_mode & S_IFMT) | mode);
	archive_entry_set_size(header, S_ISREG(status.st_mode) ? status.st_size : 0);
	archive_entry_set_mtime(
		header, listed && (listed->flags & ENTRY_TIMED) ? listed->time : TAR_TIME, 0);
	int written = archive_write_header(tar, header);
	archive_entry_free(header);
	if (written < ARCHIVE_WARN)
		return -1;
	if (S_ISDIR(status.st_mode))
		return add_children(tar, folder, name, manifest);
	if (!S_ISREG(status.st_mode))
		return 0;

	cleanup_fd int fd = open_to_read_at(AT_FDCWD, path);
	static char block[1 << 18];
	ssize_t size;
	while ((size = read(fd, block, sizeof block)) > 0)
		if (archive_write_data(tar, block, (size_t)size) != size)
			return -1;
	return (int)size;
}

static int write_tar(int fd, const char *folder, const struct manifest *manifest)
{
	struct archive *tar = must_exist(archive_write_new());
	archive_write_set_format_gnutar(tar);
	bool is_written = archive_write_open_fd(tar, fd) == ARCHIVE_OK &&
			  add_children(tar, folder, "", manifest) == 0 &&
			  archive_write_close(tar) == ARCHIVE_OK;
	int cause = errno;
	archive_write_free(tar);
	errno = cause;
	return is_written ? 0 : -1;
}

/* Moves the file "draft" among the blobs, and gives its descriptor; null on failure. */
static json_t *add_blob(int layout_fd, const char *media_type)
{
	cleanup_fd int fd = open_to_read_at(layout_fd, "draft");
	struct stat status;
	struct digest digest;
	if (fd < 0 || fstat(fd, &status) < 0 ||
	    hash_file_range(fd, 0, (uint64_t)status.st_size, &digest) < 0)
		return NULL;
	struct short_text hex = text_hex(digest.bytes, sizeof digest.bytes);
	cleanup_free char *name = path_join("blobs/sha256", hex.text);
	if (renameat(layout_fd, "draft", layout_fd, name) < 0)
		return NULL;
	return json_pack("{ss ss+ sI}", "mediaType", media_type, "digest", "sha256:", hex.text,
			 "size", (json_int_t)status.st_size);
}

/* Takes the document, which may be null after a failure. */
static int write_json(int layout_fd, const char *name, json_t *document)
{
	cleanup_free char *text = json_dumps(document, JSON_COMPACT);
	json_decref(document);
	return text ? create_with_text_at(layout_fd, name, text) : -1;
}

/* Whether the bundle links to one of these libraries of the driver, or holds its name to open it.
 */
static bool uses_any(const struct bundle *bundle, const char *tree, const char *const *names)
{
	if (!(bundle->launch.drivers.kinds & DRIVER_CUDA))
		return false;
	for (; *names; names++) {
		vector_each (library, &bundle->launch.host_libraries)
			if (text_after(library->name, *names))
				return true;
		vector_each (entry, &bundle->manifest.entries) {
			bool is_code =
				(entry->flags & ENTRY_EXECUTABLE) || strstr(entry->path, ".so");
			cleanup_free char *path = path_join(tree, entry->path);
			if (entry->type == ENTRY_FILE && is_code && file_contains(path, *names))
				return true;
		}
	}
	return false;
}

/* NVIDIA's container runtime mounts only the driver's libraries that this variable asks for. */
static char *driver_capabilities(const struct bundle *bundle, const char *tree)
{
	static const char *const video[] = { "libnvcuvid.so", "libnvidia-encode.so",
					     "libnvidia-opticalflow.so", NULL };
	static const char *const ray_tracing[] = { "libnvoptix.so", NULL };
	uint32_t kinds = bundle->launch.drivers.kinds;
	bool uses_video = (kinds & DRIVER_VIDEO) || uses_any(bundle, tree, video);
	bool uses_graphics =
		(kinds & (DRIVER_OPENGL | DRIVER_VULKAN)) || uses_any(bundle, tree, ray_tracing);
	/* The video libraries need libcuda. */
	bool uses_compute = (kinds & (DRIVER_CUDA | DRIVER_OPENCL)) || uses_video;
	return xformat("NVIDIA_DRIVER_CAPABILITIES=%sutility%s%s", uses_compute ? "compute," : "",
		       uses_graphics ? ",graphics,display" : "", uses_video ? ",video" : "");
}

static json_t *configuration(const struct launch *launch, const char *capabilities,
			     const json_t *layer)
{
	/* An image may be read-only, so the folders where engines put the driver are named here. */
	json_t *variables = json_array();
	if (launch->drivers.kinds & DRIVER_GPU_KINDS)
		json_array_append_new(
			variables, json_sprintf("LD_LIBRARY_PATH=/.singularity.d/libs:/usr/local/"
						"nvidia/lib64:/usr/lib/%s-linux-gnu:/usr/lib64",
						machine_name(launch->machine)));
	if (launch->drivers.kinds & DRIVER_GPU_KINDS)
		json_array_append_new(variables, json_string(capabilities));
	return json_pack("{ss ss s{s[s] so} s{ss s[O]}}", "architecture",
			 machine_find(machine_family(launch->machine))->oci_name, "os", "linux",
			 "config", "Entrypoint", TREE_PLACE "/" TREE_LAUNCHER, "Env", variables,
			 "rootfs", "type", "layers", "diff_ids", json_object_get(layer, "digest"));
}

static int write_layout(const struct bundle *bundle, const char *root, const char *layout)
{
	cleanup_free char *tree = path_join(root, TREE_NAME);
	cleanup_free char *capabilities = driver_capabilities(bundle, tree);
	cleanup_free char *blobs = path_join(layout, "blobs/sha256");
	if (make_folders(blobs, 0755) < 0)
		return -1;
	cleanup_fd int layout_fd = open(layout, O_PATH | O_CLOEXEC);
	cleanup_fd int fd = layout_fd < 0 ? -1 : create_at(layout_fd, "draft", 0644);
	if (fd < 0 || write_tar(fd, root, &bundle->manifest) < 0 || close_written(&fd) < 0 ||
	    remove_tree(root) < 0)
		return -1;
	cleanup(json_decrefp) json_t *layer = add_blob(layout_fd, MEDIA("layer.v1.tar"));
	if (!layer ||
	    write_json(layout_fd, "draft", configuration(&bundle->launch, capabilities, layer)) <
		    0 ||
	    write_json(layout_fd, "draft",
		       json_pack("{si ss so s[O]}", "schemaVersion", 2, "mediaType",
				 MEDIA("manifest.v1+json"), "config",
				 add_blob(layout_fd, MEDIA("config.v1+json")), "layers", layer)) <
		    0 ||
	    write_json(layout_fd, "index.json",
		       json_pack("{si s[o]}", "schemaVersion", 2, "manifests",
				 add_blob(layout_fd, MEDIA("manifest.v1+json")))) < 0)
		return -1;
	return write_json(layout_fd, "oci-layout",
			  json_pack("{ss}", "imageLayoutVersion", "1.0.0"));
}

static int fill(const struct bundle *bundle, const char *scratch, int output_fd, struct error *err)
{
	static const char *const folders[] = { TREE_NAME, "dev", "etc", "proc", "sys", "tmp" };
	cleanup(pool_free) struct pool pool = { 0 };
	const char *root = pool_keep(&pool, path_join(scratch, "root"));
	for (size_t i = 0; i < COUNT(folders); i++)
		if (make_folders(pool_keep(&pool, path_join(root, folders[i])), 0755) < 0)
			return fail_errno(err, NO_CURE, "cannot write to %s", root);
	if (tree_extract_for(bundle, pool_keep(&pool, path_join(root, TREE_PLACE)), TREE_PLACE,
			     err) < 0)
		return -1;
	const char *layout = pool_keep(&pool, path_join(scratch, "layout"));
	if (write_layout(bundle, root, layout) < 0 ||
	    write_tar(output_fd, layout, &(struct manifest){ 0 }) < 0)
		return fail_errno(err, NO_CURE, "cannot write the image");
	return 0;
}

int oci_write(const struct bundle *bundle, struct output *output, struct error *err)
{
	cleanup(scratch_close) struct scratch scratch;
	if (scratch_open(&scratch, err) < 0)
		return -1;
	mode_t callers_mask = umask(022);
	int result = fill(bundle, scratch.path, output->fd, err);
	umask(callers_mask);
	if (result == 0)
		result = output_forbid_execution(output, err);
	if (result < 0 && !error_is_bundles_fault(err))
		error_add_cure(err, "free some space, also in TMPDIR");
	return result;
}
