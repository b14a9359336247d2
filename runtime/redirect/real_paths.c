/* realpath. Some programs tell whether they are installed by comparing the real path of their
 * compiled-in folder, such as /usr/bin, with that of /proc/self/exe. The two must then agree. */
#define WRAPPER_GROUP "reads"
#include "runtime/redirect/forward.h"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/tree.h"

#include <limits.h>
#include <string.h>

/* Whether `path` is the folder that the running program had before it was packed. Fills the buffer
 * with the folder that it has now. */
static bool is_programs_folder(const char *path, char folder[PATH_MAX])
{
	long length = kernel_call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", folder, PATH_MAX - 1);
	if (length <= 0)
		return false;
	folder[length] = '\0';
	folder[path_last_part(folder) - folder - 1] = '\0';
	const char *original = tree_relative(folder);
	return original && *original && strcmp(original, path) == 0;
}

static word resolve(any_function *next, word arguments[MAX_ARGUMENTS])
{
	static const struct signature signature = { PATH_FIRST, RETURNS_POINTER };
	/* Any other /usr/bin, such as one that a user has typed, means the host's. */
	const char *path = (const char *)arguments[0];
	if (path && is_constant_of_program(path)) {
		char *folder = __builtin_alloca(PATH_MAX);
		if (is_programs_folder(path, folder))
			arguments[0] = (word)folder;
	}
	return forward(next, &signature, arguments);
}

#define DEFINE_REALPATH(id, name, version, ...)                                    \
	WRAPPER(word, id, word path, word result, word result_size)                \
	{                                                                          \
		word arguments[MAX_ARGUMENTS] = { path, result, result_size };     \
		return resolve(NEXT_AS(any_function *, name, version), arguments); \
	}

/* clang-format off */
EACH_VERSION(DEFINE_REALPATH, realpath, )
ANY_VERSION(DEFINE_REALPATH, __realpath_chk, )
ANY_VERSION(DEFINE_REALPATH, canonicalize_file_name, )
/* clang-format on */
