#pragma once

#include "bundler/link/tree.h"

/* Notes the package that each file came from, and adds those packages' licence texts. */
int provenance_add(struct tree *tree, struct error *err);
