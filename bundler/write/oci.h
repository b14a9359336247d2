/* Writes a bundle as an OCI image archive: one layer with the extracted tree, ready to run. */
#pragma once

#include "common/base/output.h"
#include "common/format/bundle.h"

/* The manifest must be loaded. The same bundle gives the same bytes. */
int oci_write(const struct bundle *bundle, struct output *output, struct error *err);
