#include "bundler/apt/downloads.h"

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/log.h"
#include "common/base/progress.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *download_path(struct apt *apt, const struct fetched_package *package)
{
	return pool_format(&apt->pool, "%s/" DOWNLOADED_PACKAGES "/%s.deb", apt->folder,
			   package->sha256);
}

/* apt goes on where an interrupted download ended. */
static const char *partial_path(struct apt *apt, const struct fetched_package *package)
{
	return pool_format(&apt->pool, "%s.partial", download_path(apt, package));
}

/* The file's time becomes that of its last use. */
static bool is_whole(const char *path, const struct fetched_package *package)
{
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, path);
	struct stat status;
	struct digest digest;
	if (fd < 0 || fstat(fd, &status) < 0 ||
	    hash_file_range(fd, 0, (uint64_t)status.st_size, &digest) < 0 ||
	    strcasecmp(text_hex(digest.bytes, sizeof digest.bytes).text, package->sha256) != 0)
		return false;
	touch_file(fd);
	return true;
}

/* For a download that is not whole. If it has the full size, its hash is wrong, and going on with
 * it cannot help. Returns whether it was removed. */
static bool remove_if_full_size(const char *partial, const struct fetched_package *package)
{
	struct stat status;
	return stat(partial, &status) == 0 && status.st_size > 0 &&
	       (uint64_t)status.st_size == package->size && unlink(partial) == 0;
}

/* Keeps in the list only those that the cache still lacks. Returns whether one of them has come
 * with the wrong hash, which apt 3 does not say for a mirror in a folder. */
static bool drop_present(struct apt *apt, fetched_package_list *packages)
{
	bool has_wrong_hash = false;
	size_t kept = 0;
	vector_each (package, packages) {
		const char *path = download_path(apt, package),
			   *partial = partial_path(apt, package);
		bool is_present = is_whole(path, package) ||
				  (is_whole(partial, package) && rename(partial, path) == 0);
		/* That is how apt renames a file with the wrong hash. */
		has_wrong_hash |= unlink(pool_format(&apt->pool, "%s.FAILED", partial)) == 0;
		if (is_present)
			continue;
		has_wrong_hash |= remove_if_full_size(partial, package);
		packages->items[kept++] = *package;
	}
	packages->count = kept;
	return has_wrong_hash;
}

static uint64_t total_size(const fetched_package_list *packages)
{
	uint64_t size = 0;
	vector_each (package, packages)
		size += package->size;
	return size;
}

/* The line is dlstatus:FILES:PERCENT:TEXT */
static void note_progress(void *context, char *line)
{
	struct progress *progress = context;
	const char *files = text_after(line, "dlstatus:");
	const char *percent = files ? strchr(files, ':') : NULL;
	if (!percent)
		return;
	uint64_t done = progress->total * strtoul(percent + 1, NULL, 10) / 100;
	if (done > progress->done)
		progress_add(progress, done - progress->done);
}

/* What has gone wrong so far. */
struct trouble {
	const char *cause; /* in apt's words */
	bool is_wrong_hash;
	bool is_unreachable; /* so the file may still be there */
};

static void note_trouble(struct apt *apt, const struct tool_run *run, bool is_wrong_hash,
			 struct trouble *trouble)
{
	is_wrong_hash |= strstr(run->complaints, "Hash Sum mismatch") != NULL;
	bool is_gone = strstr(run->complaints, " 404 ") || strstr(run->complaints, " 410 ") ||
		       strstr(run->complaints, "No such file");
	if (is_wrong_hash || (!is_gone && !trouble->is_wrong_hash))
		trouble->cause = pool_keep(&apt->pool, tool_run_cause(run));
	trouble->is_wrong_hash |= is_wrong_hash;
	trouble->is_unreachable |= !is_gone && !is_wrong_hash;
}

/* With a null mirror, each package comes from its own address. */
static int download_from(struct apt *apt, const char *mirror, fetched_package_list *missing,
			 struct trouble *trouble, struct error *err)
{
	if (missing->count == 0)
		return 0;
	struct progress progress;
	progress_start(&progress, "fetching", total_size(missing));
	cleanup(tool_run_free) struct tool_run run = apt_new_run(apt, "apt-helper");
	run.visit = note_progress;
	run.context = &progress;
	tool_run_add(&run, "-o", "APT::Status-Fd=1", "-o", "quiet=2", "download-file");
	vector_each (package, missing)
		tool_run_add(&run,
			     mirror ? pool_format(&apt->pool, "%s/%s", mirror, package->place) :
				      package->address,
			     partial_path(apt, package),
			     pool_format(&apt->pool, "SHA256:%s", package->sha256));
	int result = tool_run(&run, err);
	progress_end(&progress);
	if (result < 0)
		return -1;
	bool is_wrong_hash = drop_present(apt, missing);
	if (missing->count)
		note_trouble(apt, &run, is_wrong_hash, trouble);
	return 0;
}

static int download_from_any(struct apt *apt, const struct target *target,
			     fetched_package_list *missing, struct trouble *trouble,
			     struct error *err)
{
	cleanup_vector string_list mirrors = { 0 };
	if (apt_list_mirrors(apt, target, &mirrors, err) < 0)
		return -1;
	vector_each (mirror, &mirrors) {
		if (download_from(apt, *mirror, missing, trouble, err) < 0)
			return -1;
		/* A refusal there says nothing of whether the first archive has the file. */
		struct trouble ignored = { 0 };
		if (target->distribution == &debian && !trouble->is_unreachable &&
		    download_from(apt, apt_security_mirror(apt, *mirror), missing, &ignored, err) <
			    0)
			return -1;
	}
	return 0;
}

static int fail_on_missing(struct apt *apt, const struct target *target,
			   const fetched_package_list *missing, const struct trouble *trouble,
			   struct error *err)
{
	cleanup_vector string_list names = { 0 };
	vector_each (package, missing)
		vector_push(&names,
			    pool_format(&apt->pool, "%s %s", package->name, package->version));
	cleanup_free char *list = string_list_join(&names, ", ");
	if (trouble->is_wrong_hash)
		return fail(err, cure("do not trust that mirror; choose another with --mirror"),
			    "a download has the wrong hash, so %.3000s is refused (%s)", list,
			    trouble->cause);
	if (trouble->is_unreachable)
		return fail(err, cure("try again to resume the download, or use another --mirror"),
			    "cannot download %.3000s (%s)", list, trouble->cause);
	if (missing->items[0].address)
		return fail(err, cure("try again later, or choose another mirror with --mirror"),
			    "the mirror lists %.3000s, but does not have the file", list);
	return fail(err, cure("%s", target->distribution->where_old_files_are),
		    "the mirror no longer has %.5000s", list);
}

int downloads_fetch(struct apt *apt, const struct target *target,
		    const fetched_package_list *packages, struct error *err)
{
	const char *folder = pool_format(&apt->pool, "%s/" DOWNLOADED_PACKAGES, apt->folder);
	if (make_folders(folder, 0700) < 0)
		return fail_errno(err, cure("free some space, or set HOLDALL_CACHE"),
				  "cannot create %s", folder);
	cleanup_vector fetched_package_list missing = { 0 };
	vector_each (package, packages)
		vector_push(&missing, *package);
	drop_present(apt, &missing);
	if (missing.count == 0)
		return 0;

	const char *what = missing.count == 1 ?
				   missing.items[0].name :
				   pool_format(&apt->pool, "%zu packages", missing.count);
	report("fetching %s (%s) from %s", what, text_size(total_size(&missing)).text,
	       target_title(target, &apt->pool));
	struct trouble trouble = { 0 };
	int result = missing.items[0].address ?
			     download_from(apt, NULL, &missing, &trouble, err) :
			     download_from_any(apt, target, &missing, &trouble, err);
	if (result < 0)
		return -1;
	return missing.count ? fail_on_missing(apt, target, &missing, &trouble, err) : 0;
}
