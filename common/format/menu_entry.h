/* How a bundle keeps its menu entries. Under TREE_DESKTOP they lie with their icons and MIME types
 * as they will under $XDG_DATA_HOME, but each Exec line has a mark in the place of the program. */
#pragma once

#include "common/base/memory.h"

#define MENU_BUNDLE_MARK "@BUNDLE@"

/* These write text by the Desktop Entry Specification. */

/* As the value of a key. */
NEVER_NULL char *menu_entry_escape(const char *text);
/* As one word of an Exec line, in which a percent sign starts a field code such as %f. */
NEVER_NULL char *menu_entry_word_with_codes(const char *word);
/* As one word that stays as it is. */
NEVER_NULL char *menu_entry_word(const char *word);
