/* A bundle's packages and files as CycloneDX 1.5. */
#pragma once

#include "common/format/bundle.h"

/* Prints it one file at a time. The manifest must be loaded. */
void sbom_print(const struct bundle *bundle);
