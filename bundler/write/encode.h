/* Writes the records that common/format reads. */
#pragma once

#include "bundler/write/payload.h"
#include "common/format/launch.h"

void encode_launch(byte_buffer *out, const struct launch *launch);
void encode_manifest(byte_buffer *out, const struct payload *payload, struct digest stub_digest);
