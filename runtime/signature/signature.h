/* Makes and checks signatures. The host's ssh-keygen does all the cryptography.
 *
 * Errors from here do not name the bundle; callers add that. */
#pragma once

#include "common/base/text.h"
#include "common/format/signature_block.h"

/* What ssh-keygen calls the use of a signature, so that one made for another use does not pass. */
#define SIGNATURE_NAMESPACE "holdall"

/* `key` is a private key's file, or a public key's if an agent has the private one. */
int signature_make(const struct bundle *bundle, const char *key, struct signature_block *block,
		   struct error *err);
/* Fails unless someone in the allowed-signers file has signed the bundle as it is. Gives the name
 * that the file has for them, for the caller to free. */
char *signature_check_signer(const struct bundle *bundle, const char *signers, struct error *err);
/* Fails unless it is signed as it is, by any key. Gives that key's fingerprint. */
int signature_check_key(const struct bundle *bundle, struct short_text *fingerprint,
			struct error *err);
