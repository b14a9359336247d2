/* The table that says which absolute paths lead into the tree. The packer writes it.
 *
 * It is a hash table: a 32-bit number of slots, which is a power of two, and for each slot the
 * 32-bit offset of an entry, or 0. A key that is not in its slot is in one of the next.
 *
 * An entry is a byte of flags, a key, and candidates: strings that each end with a zero, and then
 * an empty one. The first candidate that exists wins, or else the last. A candidate is a host
 * path, or "@" and a path in the tree.
 *
 * A key is a letter for its kind and then a text. Where that is a path, each folder above it has an
 * entry too, if need be with no candidates, so that a lookup can stop at the first unknown part.
 * The path of the root folder is empty. */
#pragma once

#include "common/format/layout.h"

#include <stddef.h>
#include <stdint.h>

#define REDIRECT_TABLE TREE_PRIVATE "/redirects"
/* Links to the programs that can be started by name. */
#define REDIRECT_NAMES TREE_PRIVATE "/bin"
/* For each language that the bundle has translations for, a link to the C.UTF-8 locale. */
#define REDIRECT_LANGUAGES TREE_PRIVATE "/languages"

/* Starts a candidate in the tree. */
#define REDIRECT_IN_TREE '@'

enum redirect_kind {
	KEY_PATH = 'p',
	KEY_TO_RUN = 'x', /* a path, when it is run or loaded */
	KEY_IN_HOME = '~', /* a path under the caller's HOME */
	KEY_IN_TREE = '@', /* a path in the tree, for which the host may have something better */
	KEY_NAME = 'n', /* the last part of some path: only such a name can start a relative one */
	KEY_CATALOGUE = 'm', /* FOLDER/DOMAIN, where the bundle has gettext catalogues */
	KEY_SETTING = '=',
};

enum redirect_flag {
	/* It serves all that lies under the path too; the rest is appended to each candidate. */
	REDIRECT_COVERS = 1,
	/* A folder that is served only because something under it is. */
	REDIRECT_ABOVE = 2,
	/* It shows in listings of the host's folder above it, and its contents in the host's. */
	REDIRECT_LISTED = 4,
	/* An empty folder on the host counts as missing. */
	REDIRECT_SKIPS_EMPTY = 8,
};

/* Settings that are followed by the machine's name. */
#define REDIRECT_CHARSETS "charsets-" /* the folder of glibc's conversion modules */
#define REDIRECT_LOCALES "locales-" /* the folder of the C.UTF-8 locale */
#define REDIRECT_NAME_SERVICES "name-services-" /* no candidates */
#define REDIRECT_LDCONFIG "ldconfig-" /* likewise; the tree has TREE_LDCONFIG */
/* Settings whose candidates are plain words. */
#define REDIRECT_DOMAINS "domains" /* the gettext domains that are packed in the default folder */
/* The bundle's name, and then the paths of --writable. A folder's ends with a slash. */
#define REDIRECT_WRITABLE "writable"

#define REDIRECT_DEFAULT_CATALOGUES "/usr/share/locale"

/* A key's hash starts as its kind, and takes in the text one character at a time. */
static inline uint32_t redirect_hash_add(uint32_t hash, char character)
{
	return hash * 33 + (uint8_t)character;
}

static inline uint32_t redirect_first_slot(uint32_t hash, uint32_t slot_count)
{
	/* Multiplying by 2^32 / phi spreads keys that differ only in their last character. */
	return (uint32_t)(((uint64_t)(hash * 2654435769U) * slot_count) >> 32);
}
