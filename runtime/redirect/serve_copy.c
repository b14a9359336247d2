/* Served paths that outlast the wrapper's own frame. */
#include "runtime/redirect/serve.h"

#include "runtime/redirect/registry.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *serve_copy(const char *path, unsigned use)
{
	struct path_request request = request_to(use, path);
	SERVE(&request);
	if (!request.error)
		return strdup(request.served);
	errno = request.error;
	return NULL;
}

const char *serve_lasting(const char *path, unsigned use)
{
	static struct record *kept_paths;
	struct path_request request = request_to(use, path);
	SERVE(&request);
	if (request.error) {
		errno = request.error;
		return NULL;
	}
	if (request.served == path)
		return path;
	const struct record *record = __atomic_load_n(&kept_paths, __ATOMIC_ACQUIRE);
	for (; record; record = record->next)
		if (strcmp(record->key, request.served) == 0)
			return record->key;
	char *copy = strdup(request.served);
	if (copy)
		registry_add(&kept_paths, copy, sizeof(struct record));
	return copy;
}
