/* The user's copies of the paths that a bundle was packed with as --writable. */
#pragma once

#include "common/format/bundle.h"
#include "runtime/sandbox/policy.h"

/* Copies from the tree each such file that the user has never been given. Call it with the
 * program's own variables set, since the redirect library finds the copies by those. A user with no
 * place for them gets a warning, and the program's writes then fail. */
int user_copies_prepare(const struct bundle *bundle, const char *root, struct error *err);
/* Where the copies lie, laid out as the tree is; null if the bundle or the user has none. */
char *user_copies_folder(const struct launch *launch);
/* Opens the bundle's folder of copies to a sandbox. The copying is still done inside, where a link
 * that the program has left there leads to nothing of the host's. */
int user_copies_allow(const struct launch *launch, struct pool *pool, struct policy *policy,
		      struct error *err);
