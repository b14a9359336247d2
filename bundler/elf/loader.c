#include "bundler/elf/loader.h"

#include "common/elf/loader_strings.h"

#include <string.h>

const struct loader_facts *loader_facts_read(struct cursor file, struct pool *pool)
{
	const struct loader_strings *strings = loader_strings_read(file, pool);
	if (!strings)
		return NULL;
	struct loader_facts *facts = pool_new(pool, struct loader_facts);
	facts->libc = strings->is_musl ? LIBC_MUSL : LIBC_GLIBC;
	facts->default_folders = strings->default_folders;
	/* "/lib/x86_64-linux-gnu" gives "lib/x86_64-linux-gnu", and "/usr/lib64" gives "lib64". */
	if (!strings->is_musl)
		facts->lib_token = strstr(facts->default_folders.items[0], "/lib") + 1;
	facts->closing = edits_new(pool);
	edits_describe(facts->closing,
		       "no longer searches the host's cache and default directories");
	vector_each (offset, &strings->garble_offsets)
		edits_patch_number(facts->closing, *offset, LOADER_GARBLE_BYTE, 1);
	return facts;
}
