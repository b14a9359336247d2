#include "runtime/extract/extract.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "runtime/cache/place.h"
#include "runtime/extract/staging.h"
#include "runtime/tree/slots.h"
#include "runtime/tree/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* These end an extraction only after it has cleaned up. */
static const int stop_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
static atomic_int stop_signal;

/* The launcher is the bundle without its payload. */
static int write_launcher(const struct bundle *bundle, int dir_fd, struct error *err)
{
	struct trailer trailer = bundle->trailer;
	size_t size = trailer.manifest_size + trailer.launch_size;
	cleanup_vector byte_buffer tail = { .items = xmalloc(size),
					    .count = size,
					    .capacity = size };
	uint64_t offset = trailer.stub_size + trailer.payload_size;
	if (bundle_read(bundle, tail.items, size, offset, err) < 0)
		return -1;
	trailer.payload_size = 0;
	trailer_append(&tail, &trailer);

	cleanup_fd int fd = create_at(dir_fd, TREE_LAUNCHER, 0755);
	if (fd < 0 || copy_bytes(bundle->fd, fd, trailer.stub_size) < 0 ||
	    write_exactly(fd, tail.items, tail.count, trailer.stub_size) < 0 ||
	    close_written(&fd) < 0)
		return fail_errno(err, NO_CURE, "cannot write " TREE_LAUNCHER);
	return 0;
}

int tree_extract_for(const struct bundle *bundle, const char *work, const char *root,
		     struct error *err)
{
	cleanup_fd int dir_fd = open(work, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir_fd < 0)
		return fail_errno(err, NO_CURE, "cannot write there");
	const struct unpack_target target = {
		.dir_fd = dir_fd,
		.root = root,
		.store_fd = -1,
		.style = { .is_writable = true, .modified = style_time_now() },
		.stop_signal = &stop_signal,
	};
	if (space_require(work, tree_space_needed(&bundle->manifest, &target), err) < 0)
		return -1;
	if (tree_unpack(bundle, &target, err) < 0 || write_launcher(bundle, dir_fd, err) < 0)
		return -1;
	if (mkdirat(dir_fd, TREE_HOSTS, 0755) < 0 ||
	    create_with_text_at(dir_fd, TREE_LOCATION, root) < 0)
		return fail_errno(err, NO_CURE, "cannot write " TREE_PRIVATE);
	return 0;
}

static int extract_into(const struct bundle *bundle, const char *folder, struct error *err)
{
	cleanup_free char *root = realpath(folder, NULL);
	if (!root)
		return fail_errno(err, cure("specify a new or empty directory"), "cannot list it");
	cleanup(staging_close) struct staging staging;
	if (staging_open(&staging, root, err) < 0)
		return -1;
	if (tree_extract_for(bundle, staging.tree, root, err) == 0)
		return staging_publish(&staging, err);
	if (!error_is_bundles_fault(err))
		error_add_cure(err, "free some space or choose another directory");
	return -1;
}

static int create_and_extract(const struct bundle *bundle, const char *folder, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list created = { 0 }; /* the innermost first */
	for (const char *path = folder; *path && access(path, F_OK) < 0 && errno == ENOENT;
	     path = pool_keep(&pool, path_folder(path)))
		vector_push(&created, path);

	int result = 0;
	if (make_folders(folder, 0777) < 0)
		result = fail_errno(err, cure("choose another directory"), "cannot create %s",
				    folder);
	else if (extract_into(bundle, folder, err) < 0)
		result = fail_in(err, "cannot extract into %s", folder);
	for (size_t i = 0; result < 0 && i < created.count; i++)
		rmdir(created.items[i]);
	return result;
}

static void note_stop_signal(int number)
{
	stop_signal = number;
}

int tree_extract(struct bundle *bundle, const char *folder, struct error *err)
{
	if (bundle_require_payload(bundle, err) < 0)
		return -1;
	const struct sigaction noting = { .sa_handler = note_stop_signal, .sa_flags = SA_RESTART };
	struct sigaction callers[COUNT(stop_signals)], callers_size_limit;
	for (size_t i = 0; i < COUNT(stop_signals); i++) {
		sigaction(stop_signals[i], NULL, &callers[i]);
		if (callers[i].sa_handler != SIG_IGN)
			sigaction(stop_signals[i], &noting, NULL);
	}
	/* Under a file size limit, a write should fail and say so. */
	sigaction(SIGXFSZ, &(struct sigaction){ .sa_handler = SIG_IGN }, &callers_size_limit);

	int result = create_and_extract(bundle, folder, err);

	sigaction(SIGXFSZ, &callers_size_limit, NULL);
	for (size_t i = 0; i < COUNT(stop_signals); i++)
		sigaction(stop_signals[i], &callers[i], NULL);
	if (stop_signal)
		raise(stop_signal);
	return result;
}

static int record_location(const char *folder, const char *root)
{
	cleanup_free char *path = path_join(folder, TREE_LOCATION);
	return replace_file(path, root, strlen(root), 0644);
}

int tree_settle(struct bundle *launcher, const char *folder, char **root, struct error *err)
{
	cleanup_fd int dir_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	cleanup_free char *before = read_text_at(dir_fd, TREE_LOCATION, TREE_ROOT_SIZE);
	if (!before)
		return fail_errno(err,
				  cure("keep the launcher in the extracted directory, and create a "
				       "symlink to it"),
				  "cannot read " TREE_LOCATION " beside it");
	cleanup_free char *now =
		path_suits_loader(folder) ? xstrdup(folder) : cache_alias(folder, err);
	if (!now)
		return -1;

	if (!text_equal(before, now)) {
		debug("the extracted directory has moved from %s to %s", before, now);
		if (bundle_load_manifest(launcher, err) < 0)
			return -1;
		/* If this is interrupted, the next start must redo it, wherever the tree is then.
		 */
		if (record_location(folder, "") < 0)
			return fail_errno(
				err, cure("run it once as a user who can write to %s", folder),
				"the extracted directory has moved and cannot be updated");
		if (slots_refill(&launcher->manifest, dir_fd, now, err) < 0)
			return fail_with_cure(
				err, "move the directory to a shorter path with free space");
		if (record_location(folder, now) < 0)
			return fail_errno(err, cure("free some space"),
					  "cannot write " TREE_LOCATION);
	}
	*root = steal(now);
	return 0;
}
