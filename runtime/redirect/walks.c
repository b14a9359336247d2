/* The functions that walk a folder by themselves. They report the paths that they were given, so
 * a walk of an added folder names the files in the tree. */
#define WRAPPER_GROUP "reads"
#include "runtime/redirect/forward.h"

#include <stdlib.h>
#include <string.h>

typedef void *fts_opener(const char *const *paths, int options, void *compare);

/* fts_open makes its own copies of the paths. */
static void *open_walk(fts_opener *next, const char **paths, int options, void *compare)
{
	size_t count = 0;
	while (paths[count])
		count++;
	const char **served = calloc(count + 1, sizeof *served);
	bool is_whole = served != NULL;
	for (size_t i = 0; is_whole && i < count; i++) {
		served[i] = serve_copy(paths[i], USE_READS);
		is_whole = served[i] != NULL;
	}
	void *walk = is_whole ? next(served, options, compare) : NULL;
	for (size_t i = 0; served && served[i]; i++)
		free((char *)served[i]);
	free(served);
	return walk;
}

#define DEFINE_FTS_OPEN(id, name, version, ...)                                                  \
	WRAPPER(void *, id, const char **paths, int options, void *compare)                      \
	{                                                                                        \
		return open_walk(NEXT_AS(fts_opener *, name, version), paths, options, compare); \
	}

/* clang-format off */
FORWARD_BOTH(ftw, PATH_FIRST)
EACH_VERSION(DEFINE_FORWARDER, nftw, PATH_FIRST)
EACH_VERSION(DEFINE_FORWARDER, nftw64, PATH_FIRST)
ANY_VERSION(DEFINE_FTS_OPEN, fts_open, )
ANY_VERSION(DEFINE_FTS_OPEN, fts64_open, )
#ifdef __i386__
FORWARD(__ftw64_time64, PATH_FIRST)
FORWARD(__nftw64_time64, PATH_FIRST)
ANY_VERSION(DEFINE_FTS_OPEN, __fts64_open_time64, )
#endif
/* clang-format on */
