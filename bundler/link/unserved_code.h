/* Code whose file calls the redirect library cannot see. */
#pragma once

#include "bundler/link/tree.h"

/* Names --paths mount, once, if such code is likely to need a packed path. */
void unserved_code_warn(const struct tree *tree);
