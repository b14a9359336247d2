/* The functions that make, change or remove a file. */
#define WRAPPER_GROUP "writes"
#include "runtime/redirect/forward.h"

#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

#define MAKES_TEMPORARY PATH_FIRST, CREATES, .result_kind = RESULT_NEW_NAME

/* clang-format off */
FORWARD_BOTH(creat, PATH_FIRST, OVERWRITES)
FORWARD_BOTH(truncate, PATH_FIRST, CHANGES)
FORWARD(mkdir, PATH_FIRST, CREATES)
FORWARD(mkdirat, DIR_AND_PATH, CREATES)
FORWARD(mkfifo, PATH_FIRST, CREATES)
FORWARD(mkfifoat, DIR_AND_PATH, CREATES)
FORWARD(mknod, PATH_FIRST, CREATES)
FORWARD(mknodat, DIR_AND_PATH, CREATES)
FORWARD(__xmknod, .path = 2, CREATES)
FORWARD(__xmknodat, .dir = 2, .path = 3, CREATES)
FORWARD(symlink, .path = 2, CREATES)
FORWARD(symlinkat, .dir = 2, .path = 3, CREATES)
FORWARD(link, TWO_PATHS, LINKS)
FORWARD(linkat, TWO_DIRS_AND_PATHS, LINKS, FLAGS(5, LINKAT))

FORWARD_BOTH(mkstemp, MAKES_TEMPORARY)
FORWARD_BOTH(mkstemps, MAKES_TEMPORARY)
FORWARD_BOTH(mkostemp, MAKES_TEMPORARY)
FORWARD_BOTH(mkostemps, MAKES_TEMPORARY)
FORWARD(mkdtemp, PATH_FIRST, CREATES, .result_kind = RESULT_NEW_PATH)

FORWARD(rename, TWO_PATHS, RENAMES)
FORWARD(renameat, TWO_DIRS_AND_PATHS, RENAMES)
FORWARD(renameat2, TWO_DIRS_AND_PATHS, RENAMES)
FORWARD(remove, PATH_FIRST, CHANGES_NAME)
FORWARD(rmdir, PATH_FIRST, CHANGES_NAME)
FORWARD(unlink, PATH_FIRST, CHANGES_NAME)
FORWARD(unlinkat, DIR_AND_PATH, CHANGES_NAME)

FORWARD(updwtmp, PATH_FIRST, CHANGES)
FORWARD(updwtmpx, PATH_FIRST, CHANGES)
FORWARD(acct, PATH_FIRST, CHANGES)
/* clang-format on */

/* Binding a socket to a path makes a file. */
EXPORT(int, bind, int fd, const struct sockaddr_un *address, socklen_t size)
{
	const size_t start = offsetof(struct sockaddr_un, sun_path);
	if (!address || size <= start || size > sizeof *address || address->sun_family != AF_UNIX)
		return NEXT(bind)(fd, address, size);

	char memory[sizeof address->sun_path + 1];
	struct buffer path = BUFFER_IN(memory);
	buffer_add_part(&path, address->sun_path, size - start);
	/* An address has no room for a longer path, and connect would have to know it too. */
	struct path_request request = request_to(USE_CREATES | USE_LINK_ITSELF, path.text);
	SERVE(&request);
	if (!request.error) {
		request.use |= USE_AS_GIVEN;
		SERVE(&request);
	}
	if (!request.error)
		return NEXT(bind)(fd, address, size);
	errno = request.error;
	return -1;
}
