#include "runtime/state/host.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/format/layout.h"
#include "runtime/state/host_key.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>

struct short_text host_key(void)
{
	struct utsname system = { 0 };
	struct stat root = { 0 };
	uname(&system);
	stat("/", &root);
	struct short_text key;
	host_key_make(key.text, system.nodename, (uint32_t)root.st_dev, (uint32_t)root.st_ino);
	return key;
}

char *host_folder_create(const char *root, const char *name)
{
	/* In a cached tree this is a link, whose target a cleaner may have taken. */
	cleanup_free char *link = path_join(root, TREE_HOSTS);
	cleanup_free char *target = read_link_at(AT_FDCWD, link);
	cleanup_free char *hosts =
		target ? xformat("%s/" TREE_PRIVATE "/%s", root, target) : xstrdup(link);
	cleanup_free char *path = path_join(hosts, name);
	mode_t callers_mask = umask(022);
	/* The names of other trees must not become listable. */
	int result = make_folders(hosts, 0711) < 0 ? -1 : make_folders(path, 0755);
	umask(callers_mask);
	return result < 0 ? NULL : path_join(link, name);
}

char *host_boot(void)
{
	char *id = read_text_at(AT_FDCWD, "/proc/sys/kernel/random/boot_id", BOOT_NAME_SIZE);
	struct timespec now, up;
	if (id)
		return id;
	if (clock_gettime(CLOCK_REALTIME, &now) < 0 || clock_gettime(CLOCK_BOOTTIME, &up) < 0)
		return xstrdup("unknown");
	/* With no /proc, the time of the boot will do: a wrong guess costs one check. */
	return xformat("%lld", (long long)(now.tv_sec - up.tv_sec - (now.tv_nsec < up.tv_nsec)));
}
