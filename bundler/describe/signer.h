/* Who a bundle says has signed it. Nothing here checks that. */
#pragma once

#include "common/base/text.h"
#include "common/format/bundle.h"

struct signer {
	struct short_text key_type; /* such as "ssh-ed25519" */
	struct short_text fingerprint; /* as ssh-keygen -l prints it; empty for a certificate */
};

/* For a signed bundle. */
int signer_read(const struct bundle *bundle, struct signer *signer, struct error *err);
