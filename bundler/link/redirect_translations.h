/* What the redirect library needs to know of the gettext catalogues in the tree. */
#pragma once

#include "bundler/link/redirect_entries.h"
#include "bundler/link/tree.h"

/* Adds the keys of KEY_CATALOGUE and REDIRECT_DOMAINS, and the links in REDIRECT_LANGUAGES to
 * `utf8_locale`, which may be null. Returns how many catalogues there are, or -1. */
int redirect_translations_add(struct tree *tree, struct redirect_entries *entries,
			      const struct tree_node *utf8_locale, struct error *err);
