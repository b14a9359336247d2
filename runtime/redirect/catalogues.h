/* Translations, which the libc opens out of our sight in the folder that a domain is bound to. */
#pragma once

/* Binds the packed domains that the program expects in gettext's default folder. No text is
 * translated before a locale is set, so that is the time to call it. */
void catalogues_bind_defaults(void);
