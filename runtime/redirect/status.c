#include "runtime/redirect/status.h"

#include "runtime/redirect/libc_headers.h"
#include "runtime/redirect/membership.h"
#include "runtime/redirect/tree.h"

#include <linux/stat.h>
#include <stddef.h>

mode_t *status_mode(void *status)
{
	return (mode_t *)((char *)status + offsetof(large_stat, st_mode));
}

static bool lost_its_write_bit(mode_t mode, const struct path_request *request)
{
	if (mode & ANY_WRITE_BIT)
		return false;
	if (request->is_in_tree)
		return !tree_is_extracted();
	if (!request->path || !request->path[0])
		return cached_tree_holds_fd(request->dir_fd);
	return request->served[0] != '/' &&
	       cached_tree_holds(request->dir_fd, request->served, true);
}

void status_restore_mode(void *status, const struct path_request *request)
{
	mode_t *mode = status_mode(status);
	if (lost_its_write_bit(*mode, request))
		*mode |= S_IWUSR;
}

void extended_status_restore_mode(void *statx_result, const struct path_request *request)
{
	struct statx *status = statx_result;
	if ((status->stx_mask & STATX_MODE) && lost_its_write_bit(status->stx_mode, request))
		status->stx_mode |= S_IWUSR;
}
