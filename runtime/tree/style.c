#include "runtime/tree/style.h"

#include "runtime/tree/entry_job.h"

#include <fcntl.h>
#include <sys/stat.h>

time_t style_time_now(void)
{
	return time(NULL) - 2;
}

bool style_links_copy(const struct tree_style *style, const struct manifest *manifest,
		      const struct entry *copy)
{
	if (manifest->entries.items[copy->original].flags & ENTRY_LARGE)
		return style->links_large_copies;
	return style->links_small_copies;
}

mode_t style_file_mode(const struct tree_style *style, const struct entry *entry)
{
	mode_t mode = (entry->flags & ENTRY_EXECUTABLE) ? 0555 : 0444;
	return style->is_writable ? mode | S_IWUSR : mode;
}

struct file_times style_times(const struct tree_style *style, const struct entry *entry)
{
	struct timespec accessed = { .tv_sec = style->accessed };
	struct timespec modified = { .tv_sec = style->modified };
	if (!style->accessed)
		accessed.tv_nsec = UTIME_OMIT;
	if (entry && (entry->flags & ENTRY_TIMED))
		modified.tv_sec = entry->time;
	return (struct file_times){ .pair = { accessed, modified } };
}

struct sealing {
	int dir_fd;
	struct file_times times;
};

static int seal_entry(void *context, const struct entry *entry)
{
	const struct sealing *sealing = context;
	if (entry_has_content(entry))
		return 0;
	if (entry->type == ENTRY_FOLDER && fchmodat(sealing->dir_fd, entry->path, 0555, 0) < 0)
		return -1;
	return utimensat(sealing->dir_fd, entry->path, sealing->times.pair, AT_SYMLINK_NOFOLLOW);
}

int style_seal_tree(const struct tree_style *style, const struct manifest *manifest, int dir_fd,
		    mode_t root_mode, struct error *err)
{
	struct sealing sealing = { .dir_fd = dir_fd, .times = style_times(style, NULL) };
	if (fchmodat(dir_fd, ".", root_mode, 0) < 0 ||
	    utimensat(dir_fd, ".", sealing.times.pair, 0) < 0)
		return fail_errno(err, NO_CURE, "cannot write there");
	return entry_job_run(manifest, seal_entry, &sealing, err);
}
