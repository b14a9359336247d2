/* The kinds of pack's warnings after which a bundle may lack something. A manifest records their
 * codes, but not their texts, which name the packer's own files. */
#pragma once

/* What a warning with that code says of the bundle; null if it is no such kind. */
const char *gap_text(const char *code);
