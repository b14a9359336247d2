#pragma once

#include "bundler/image/image.h"

/* Turns each of `entries` that repeats an earlier file into a copy of it. That goes by content and
 * not by hard links, so that the bundle does not depend on how the source stores them. */
int copies_mark(const struct image *image, struct entry *entries, struct error *err);
