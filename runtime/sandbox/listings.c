#include "runtime/sandbox/listings.h"

#include "common/base/hash.h"
#include "common/base/path.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int link_name(const char *listing, const char *folder, const char *path)
{
	const char *rest = path_under(path, folder);
	if (!rest || !*rest)
		return 0;
	cleanup_free char *target = xstrndup(path, (size_t)(strchrnul(rest + 1, '/') - path));
	cleanup_free char *link = path_join(listing, path_name(target));
	return symlink(target, link) < 0 && errno != EEXIST ? -1 : 0;
}

char *listing_make(const struct confinement *confinement, const char *folder)
{
	cleanup_free char *listing =
		xformat("%s/%016" PRIx64, confinement->listings, checksum(folder, strlen(folder)));
	mode_t callers_umask = umask(0);
	int made = mkdir(listing, 0700);
	umask(callers_umask);
	if (made < 0)
		return errno == EEXIST ? steal(listing) : NULL;
	vector_each (entry, &confinement->view->entries)
		if (link_name(listing, folder, entry->path) < 0)
			return NULL;
	return steal(listing);
}
