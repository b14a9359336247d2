/* A bundle's packages and files as CycloneDX 1.5. */
#pragma once

#include "bundler/describe/json.h"

json_t *sbom_of_bundle(const struct bundle *bundle);
