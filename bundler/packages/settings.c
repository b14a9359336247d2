/* Tells a package's default settings from those that an administrator has edited. */
#include "bundler/packages/packages.h"

#include "common/base/text.h"

#include <nettle/md5.h>
#include <string.h>

enum { LONGEST_SETTING = 64 << 20 };

static bool has_digest(const struct source_path *place, const char *digest)
{
	size_t size;
	cleanup_free char *text = source_read(place, LONGEST_SETTING, &size);
	if (!text)
		return false;
	if (strlen(digest) != 2 * (size_t)MD5_DIGEST_SIZE) {
		struct digest sha256 = hash_bytes(text, size);
		return text_equal(text_hex(sha256.bytes, sizeof sha256.bytes).text, digest);
	}
	struct md5_ctx state;
	uint8_t md5[MD5_DIGEST_SIZE];
	md5_init(&state);
	md5_update(&state, size, (const uint8_t *)text);
	md5_digest(&state, sizeof md5, md5);
	return text_equal(text_hex(md5, sizeof md5).text, digest);
}

bool package_setting_is_changed(const struct installed_package *package,
				const struct source_path *place)
{
	vector_each (setting, &package->settings)
		if (text_ends_with(setting->path, place->name) &&
		    source_place(package_file(package, setting->path)) == place)
			return !has_digest(place, setting->digest);
	return false;
}
