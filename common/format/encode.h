/* Writes the records that launch.c and manifest.c read. */
#pragma once

#include "common/format/launch.h"
#include "common/format/manifest.h"

void encode_launch(byte_buffer *out, const struct launch *launch);
void encode_manifest(byte_buffer *out, const struct manifest *manifest);
