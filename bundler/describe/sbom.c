#include "bundler/describe/sbom.h"

#include "common/base/text.h"

#include <ctype.h>
#include <string.h>

static const char *for_url(struct pool *pool, const char *text)
{
	char *encoded = pool_keep(pool, xmalloc(3 * strlen(text) + 1)), *end = encoded;
	for (*end = '\0'; *text; text++)
		end += sprintf(end,
			       isalnum((unsigned char)*text) || strchr(".-_~", *text) ? "%c" :
											"%%%02X",
			       (unsigned char)*text);
	return encoded;
}

static json_t *package_url(const struct package *package)
{
	cleanup(pool_free) struct pool pool = { 0 };
	const char *vendor = for_url(&pool, package->vendor), *name = for_url(&pool, package->name),
		   *version = for_url(&pool, package->version),
		   *architecture = for_url(&pool, package->architecture);
	if (text_equal(package->kind, "conda"))
		return json_sprintf("pkg:conda/%s@%s?channel=%s&subdir=%s", name, version, vendor,
				    architecture);
	return json_sprintf("pkg:%s/%s/%s@%s?arch=%s", for_url(&pool, package->kind),
			    *vendor ? vendor : "unknown", name, version, architecture);
}

static json_t *hashes(const struct digest *digest)
{
	return json_pack("[{ss ss}]", "alg", "SHA-256", "content",
			 text_hex(digest->bytes, sizeof digest->bytes).text);
}

json_t *sbom_of_bundle(const struct bundle *bundle)
{
	const struct manifest *manifest = &bundle->manifest;
	json_t *components = json_array();
	vector_each (package, &manifest->packages) {
		json_t *component =
			json_pack("{ss so so so s[]}", "type", "library", "name",
				  json_text(package->name), "version", json_text(package->version),
				  "purl", package_url(package), "components");
		if (*package->licence)
			json_object_set_new(component, "licenses",
					    json_pack("[{s{so}}]", "license", "name",
						      json_text(package->licence)));
		json_array_append_new(components, component);
	}
	vector_each (entry, &manifest->entries) {
		if (!entry_has_content(entry))
			continue;
		cleanup_free char *path = xformat("/%s", entry->path);
		json_array_append_new(
			entry->owner ? json_object_get(json_array_get(components, entry->owner - 1),
						       "components") :
				       components,
			json_pack("{ss so so}", "type", "file", "name", json_text(path), "hashes",
				  hashes(entry->digest)));
	}
	/* With no time and no serial number, one bundle always gives the same text. */
	const struct digest *id = &bundle->trailer.id;
	return json_pack("{ss ss si s{s{s[{ss ss so}]} s{ss so ss}} so}", "bomFormat", "CycloneDX",
			 "specVersion", "1.5", "version", 1, "metadata", "tools", "components",
			 "type", "application", "name", "holdall", "version",
			 json_text(bundle->launch.packer_version), "component", "type",
			 "application", "name", json_text(bundle->launch.name), "bom-ref",
			 text_hex(id->bytes, sizeof id->bytes).text, "components", components);
}
