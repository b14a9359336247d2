#include "bundler/describe/signer.h"

#include "common/format/signature_block.h"

#include <endian.h>
#include <glib.h>
#include <string.h>

#define BEGIN_LINE "-----BEGIN SSH SIGNATURE-----\n"

/* "SSHSIG" and the version come before the key; see PROTOCOL.sshsig in OpenSSH's source. */
enum { KEY_AT = 10 };

static struct cursor take_field(struct cursor *fields)
{
	uint32_t size;
	cursor_copy(fields, &size, sizeof size);
	return cursor_take(fields, be32toh(size));
}

int signer_read(const struct bundle *bundle, struct signer *signer, struct error *err)
{
	struct signature_block block;
	if (signature_block_read(bundle, &block, err) < 0)
		return -1;
	gsize size;
	cleanup_free uint8_t *bytes =
		g_base64_decode(text_after(block.text, BEGIN_LINE) ?: "", &size);
	struct cursor fields = cursor_at((struct cursor){ .at = bytes, .left = size }, KEY_AT);
	const struct cursor key = take_field(&fields);
	struct cursor key_fields = key;
	const struct cursor type = take_field(&key_fields);
	*signer = (struct signer){ 0 };
	if (type.left == 0 || type.left >= sizeof signer->key_type.text)
		return fail_damaged(err, "its signature contains no key");
	memcpy(signer->key_type.text, type.at, type.left);
	if (strstr(signer->key_type.text, "-cert-"))
		return 0;
	const struct digest digest = hash_bytes(key.at, key.left);
	cleanup_free char *encoded = g_base64_encode(digest.bytes, sizeof digest.bytes);
	snprintf(signer->fingerprint.text, sizeof signer->fingerprint.text, "SHA256:%.*s",
		 (int)strcspn(encoded, "="), encoded);
	return 0;
}
