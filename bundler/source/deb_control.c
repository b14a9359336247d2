#include "bundler/source/deb_control.h"

#include "bundler/source/archive.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <archive_entry.h>

enum { LONGEST_TEXT = 16 << 20 };

/* Null for a member that is of no use here. */
static char **place_for(struct unpacked_package *package, const char *name)
{
	if (text_equal(name, "control"))
		return &package->control;
	return text_equal(name, "postinst") ? &package->postinst : NULL;
}

static int read_members(struct archive *members, struct pool *pool,
			struct unpacked_package *package, struct error *err)
{
	struct archive_entry *entry;
	for (int status; (status = archive_read_next_header(members, &entry)) != ARCHIVE_EOF;) {
		if (status < ARCHIVE_WARN)
			return archive_fail(members, err);
		char **place = place_for(package, path_name(archive_entry_pathname(entry) ?: ""));
		uint64_t size = (uint64_t)archive_entry_size(entry);
		if (!place || *place || size > LONGEST_TEXT)
			continue;
		*place = pool_keep(pool, xcalloc(size + 1, 1));
		if (archive_read_data(members, *place, size) < 0)
			return archive_fail(members, err);
	}
	return 0;
}

int deb_control_read(const char *path, struct pool *pool, struct unpacked_package *package,
		     struct error *err)
{
	cleanup(archive_close) struct archive *deb = archive_open_file(path, err);
	if (!deb)
		return -1;
	struct archive_entry *entry;
	while (archive_read_next_header(deb, &entry) == ARCHIVE_OK && archive_is_deb(deb)) {
		if (!text_after(archive_entry_pathname(entry) ?: "", "control.tar"))
			continue;
		cleanup(archive_close) struct archive *members = archive_open_member(deb, err);
		return members ? read_members(members, pool, package, err) : -1;
	}
	return 0;
}
