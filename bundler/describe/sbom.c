#include "bundler/describe/sbom.h"

#include "bundler/describe/json.h"
#include "bundler/describe/json_stream.h"
#include "common/base/text.h"

#include <ctype.h>
#include <string.h>

/* The files of each owner, as linked lists of entry indexes that end with NO_ENTRY. Owner 0 has
 * the files that belong to no package. */
struct files_by_owner {
	uint32_t *first; /* by owner */
	uint32_t *next; /* by entry */
};

static struct files_by_owner group_by_owner(struct pool *pool, const struct manifest *manifest)
{
	size_t owners = manifest->packages.count + 1;
	struct files_by_owner files = {
		.first = pool_keep(pool, xcalloc(owners, sizeof(uint32_t))),
		.next = pool_keep(pool, xcalloc(manifest->entries.count, sizeof(uint32_t))),
	};
	for (size_t owner = 0; owner < owners; owner++)
		files.first[owner] = NO_ENTRY;
	/* Backwards, so that each list is sorted by path. */
	for (uint32_t i = (uint32_t)manifest->entries.count; i-- > 0;) {
		const struct entry *entry = &manifest->entries.items[i];
		if (entry_has_content(entry)) {
			files.next[i] = files.first[entry->owner];
			files.first[entry->owner] = i;
		}
	}
	return files;
}

static const char *percent_encode(struct pool *pool, const char *text)
{
	char *encoded = pool_keep(pool, xmalloc(3 * strlen(text) + 1));
	char *end = encoded;
	for (; *text; text++) {
		if (isalnum((unsigned char)*text) || strchr(".-_~:", *text))
			*end++ = *text;
		else
			end += sprintf(end, "%%%02X", (unsigned char)*text);
	}
	*end = '\0';
	return encoded;
}

static json_t *package_url(const struct package *package)
{
	cleanup(pool_free) struct pool pool = { 0 };
	const char *kind = percent_encode(&pool, package->kind);
	const char *vendor = percent_encode(&pool, package->vendor);
	const char *name = percent_encode(&pool, package->name);
	const char *version = percent_encode(&pool, package->version);
	const char *architecture = percent_encode(&pool, package->architecture);
	if (text_equal(kind, "conda"))
		return json_sprintf("pkg:conda/%s@%s?channel=%s&subdir=%s", name, version, vendor,
				    architecture);
	if (text_equal(kind, "pypi"))
		return json_sprintf("pkg:pypi/%s@%s", name, version);
	if (!*vendor)
		vendor = "unknown";
	const char *colon = strchr(version, ':');
	if (text_equal(kind, "rpm") && colon)
		return json_sprintf("pkg:rpm/%s/%s@%s?arch=%s&epoch=%.*s", vendor, name, colon + 1,
				    architecture, (int)(colon - version), version);
	return json_sprintf("pkg:%s/%s/%s@%s?arch=%s", kind, vendor, name, version, architecture);
}

static void put_files(struct json_stream *out, const struct manifest *manifest,
		      const struct files_by_owner *files, uint32_t owner)
{
	for (uint32_t i = files->first[owner]; i != NO_ENTRY; i = files->next[i]) {
		const struct entry *entry = &manifest->entries.items[i];
		json_t *digest = json_digest(entry->digest);
		json_stream_begin_object(out, NULL);
		json_stream_put(out, "type", json_string("file"));
		json_stream_put(out, "name", json_path(entry->path));
		json_stream_put(out, "hashes",
				json_pack("[{ss so}]", "alg", "SHA-256", "content", digest));
		json_stream_end_object(out);
	}
}

static void put_package(struct json_stream *out, const struct manifest *manifest,
			const struct files_by_owner *files, uint32_t owner)
{
	const struct package *package = &manifest->packages.items[owner - 1];
	json_stream_begin_object(out, NULL);
	json_stream_put(out, "type", json_string("library"));
	json_stream_put(out, "name", json_text(package->name));
	json_stream_put(out, "version", json_text(package->version));
	json_stream_put(out, "purl", package_url(package));
	json_stream_begin_array(out, "components");
	put_files(out, manifest, files, owner);
	json_stream_end_array(out);
	if (*package->licence) {
		json_t *name = json_text(package->licence);
		json_stream_put(out, "licenses", json_pack("[{s{so}}]", "license", "name", name));
	}
	json_stream_end_object(out);
}

/* With no time and no serial number, one bundle always gives the same text. */
static json_t *metadata(const struct bundle *bundle)
{
	json_t *tool = json_pack("{ss ss so}", "type", "application", "name", "holdall", "version",
				 json_text(bundle->launch.packer_version));
	json_t *program = json_pack("{ss so so}", "type", "application", "name",
				    json_text(bundle->launch.name), "bom-ref",
				    json_digest(&bundle->trailer.id));
	return json_pack("{s{s[o]} so}", "tools", "components", tool, "component", program);
}

void sbom_print(const struct bundle *bundle)
{
	const struct manifest *manifest = &bundle->manifest;
	cleanup(pool_free) struct pool pool = { 0 };
	struct files_by_owner files = group_by_owner(&pool, manifest);
	struct json_stream out = { 0 };
	json_stream_begin_object(&out, NULL);
	json_stream_put(&out, "bomFormat", json_string("CycloneDX"));
	json_stream_put(&out, "specVersion", json_string("1.5"));
	json_stream_put(&out, "version", json_integer(1));
	json_stream_put(&out, "metadata", metadata(bundle));
	json_stream_begin_array(&out, "components");
	for (uint32_t owner = 1; owner <= manifest->packages.count; owner++)
		put_package(&out, manifest, &files, owner);
	put_files(&out, manifest, &files, 0);
	json_stream_end_array(&out);
	json_stream_end_object(&out);
}
