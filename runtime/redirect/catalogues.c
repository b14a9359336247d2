#define WRAPPER_GROUP "catalogues"
#include "runtime/redirect/catalogues.h"

#include "runtime/redirect/lookup.h"
#include "runtime/redirect/serve.h"
#include "runtime/redirect/tree.h"
#include "runtime/redirect/wrapper.h"

#include <libintl.h>
#include <nl_types.h>
#include <string.h>

/* The host may have the folder too, with the catalogues of other programs. */
static char *bind_domain(const char *domain, const char *folder)
{
	char memory[PATH_MAX];
	struct buffer path = BUFFER_IN(memory);
	const char *packed = NULL;
	const struct tree_place *tree = tree_get();
	if (domain && folder && folder[0] == '/') {
		buffer_add(&path, folder);
		buffer_add(&path, "/");
		buffer_add(&path, domain);
		buffer_normalise(&path);
		packed = lookup_key(KEY_CATALOGUE, path.text, path.length);
	}
	if (packed) {
		buffer_replace_start(&path, path.length, tree->root, packed + 1);
		return LIBC(bindtextdomain)(domain, path.is_full ? folder : path.text);
	}
	struct path_request request = request_to(USE_READS, folder);
	serve_in(&request, memory, sizeof memory);
	return LIBC(bindtextdomain)(domain, request.served);
}

void catalogues_bind_defaults(void)
{
	static bool is_done;
	if (__atomic_exchange_n(&is_done, true, __ATOMIC_ACQ_REL))
		return;
	int saved = errno;
	const char *domain = tree_setting(REDIRECT_DOMAINS);
	for (; domain && *domain; domain = lookup_next(domain)) {
		const char *bound = LIBC(bindtextdomain)(domain, NULL);
		if (bound && strcmp(bound, REDIRECT_DEFAULT_CATALOGUES) == 0)
			bind_domain(domain, REDIRECT_DEFAULT_CATALOGUES);
	}
	errno = saved;
}

EXPORT(char *, bindtextdomain, const char *domain, const char *folder)
{
	return bind_domain(domain, folder);
}

/* A name without a slash is looked for along NLSPATH. */
EXPORT(nl_catd, catopen, const char *name, int flags)
{
	struct path_request request = request_to(USE_READS, name);
	if (!strchr(name, '/'))
		return NEXT(catopen)(name, flags);
	SERVE(&request);
	return NEXT(catopen)(request.served, flags);
}
