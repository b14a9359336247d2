#include "runtime/cache/site.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "runtime/cache/place.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Testing the status of this many entries adds a few milliseconds to a start. */
enum { MOST_ENTRIES_WATCHED = 2000 };

void site_init(struct site *site, struct bundle *bundle, enum tree_kind kind, const char *place)
{
	static const char *const suffixes[] = {
		[TREE_PRIVATE_TO_USER] = "", [TREE_OPEN_TO_OTHERS] = "o", [TREE_FOR_SANDBOX] = "v"
	};
	*site = (struct site){ .bundle = bundle, .kind = kind, .place = place };
	/* A tree names its own location, so its name depends on the place too. */
	site->name = text_hex(bundle->trailer.id.bytes, TREE_ID_DIGITS / 2);
	sprintf(site->name.text + TREE_ID_DIGITS, "-%08x%s",
		(uint32_t)checksum(place, strlen(place)), suffixes[kind]);
	site->root = xformat("%s/" CACHE_TREES "/%s", place, site->name.text);
}

void site_free(struct site *site)
{
	free(site->root);
}

int site_make_hosts_folder(const struct site *site)
{
	cleanup_free char *hosts = path_join(site->place, CACHE_HOSTS);
	cleanup_free char *folder = path_join(hosts, site->name.text);
	if (make_folders(hosts, place_folder_mode()) < 0)
		return -1;
	return make_folders(folder, site->kind == TREE_OPEN_TO_OTHERS ? 0755 : 0700);
}

struct tree_style site_style(const struct site *site)
{
	return (struct tree_style){
		/* Modes do not bind root, whose write to one file would change its twins too. Every
		 * start tests the large files that it shares. */
		.links_small_copies = geteuid() != 0,
		.links_large_copies = geteuid() != 0 || site_shares_files(site),
		.modified = style_time_now(),
		.accessed = place_is_temporary(site->place) ? ACCESS_TIME_AGAINST_CLEANERS : 0,
	};
}

/* The entry that opening `given` leads to, or null. */
static const struct entry *find_through_links(const struct manifest *manifest, const char *given)
{
	enum { MOST_LINKS = 40 };
	cleanup(pool_free) struct pool pool = { 0 };
	const char *path = given;
	size_t length = strcspn(path, "/");
	for (int links = 0; links < MOST_LINKS;) {
		const struct entry *entry =
			manifest_find(manifest, pool_keep(&pool, xstrndup(path, length)));
		if (!entry || (entry->type != ENTRY_LINK && !path[length]))
			return entry;
		if (entry->type == ENTRY_LINK) {
			const char *joined = pool_format(&pool, "/%s/../%s%s", entry->path,
							 entry->target, path + length);
			path = (char *)pool_keep(&pool, path_normal(joined)) + 1;
			length = strcspn(path, "/");
			links++;
		} else {
			length += 1 + strcspn(path + length + 1, "/");
		}
	}
	return NULL;
}

static bool is_dynamic_program(const struct manifest *manifest, const char *path)
{
	const struct entry *program = find_through_links(manifest, path);
	vector_each (slot, &manifest->slots)
		if (&manifest->entries.items[slot->entry] == program)
			return true;
	return false;
}

/* Root's writes are refused only by the preloaded library, which a static program does not load. */
static bool program_can_write(const struct site *site)
{
	if (geteuid() != 0 || site->kind == TREE_FOR_SANDBOX)
		return false;
	vector_each (command, &site->bundle->launch.commands)
		if (!is_dynamic_program(&site->bundle->manifest, command->program))
			return true;
	return false;
}

bool site_shares_files(const struct site *site)
{
	return site->kind != TREE_FOR_SANDBOX && !program_can_write(site);
}

void site_list_watched(const struct site *site, string_list *paths)
{
	const struct manifest *manifest = &site->bundle->manifest;
	if (program_can_write(site) && manifest->entries.count <= MOST_ENTRIES_WATCHED) {
		vector_push(paths, ".");
		vector_each (entry, &manifest->entries)
			vector_push(paths, entry->path);
		return;
	}
	vector_each (file, &site->bundle->launch.vital_files)
		vector_push(paths, file->path);
	if (geteuid() != 0)
		return;
	/* A raw system call of another bundle's program can change a shared file. */
	cleanup_vector string_list large = { 0 };
	vector_each (entry, &manifest->entries)
		if ((entry->flags & ENTRY_LARGE) && !string_list_has(paths, entry->path))
			vector_push(&large, entry->path);
	vector_each (path, &large)
		vector_push(paths, *path);
}
