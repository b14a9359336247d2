#include "runtime/tree/style.h"

#include <fcntl.h>
#include <sys/stat.h>

time_t style_time_now(void)
{
	return time(NULL) - 2;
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

int style_seal_tree(const struct tree_style *style, const struct manifest *manifest, int dir_fd,
		    mode_t root_mode)
{
	const struct file_times times = style_times(style, NULL);
	if (fchmodat(dir_fd, ".", root_mode, 0) < 0)
		return -1;
	vector_each (entry, &manifest->entries) {
		if (entry_has_content(entry))
			continue;
		if (entry->type == ENTRY_FOLDER && fchmodat(dir_fd, entry->path, 0555, 0) < 0)
			return -1;
		if (utimensat(dir_fd, entry->path, times.pair, AT_SYMLINK_NOFOLLOW) < 0)
			return -1;
	}
	return utimensat(dir_fd, ".", times.pair, 0);
}
