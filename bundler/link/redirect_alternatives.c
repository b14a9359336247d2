#include "bundler/link/redirect_alternatives.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#define STORE_NAMES "/" TREE_PRIVATE "/store-names"

struct alternatives {
	struct tree *tree;
	struct redirect_entries *entries;
	bool has_any;
};

/* The host's files come first, and then any of them that the bundle has. */
static struct redirect *put_alternatives(struct alternatives *alternatives, enum redirect_kind kind,
					 const char *path, const string_list *host_paths)
{
	struct redirect *entry = redirect_get(alternatives->entries, kind, path);
	entry->candidates.count = 0;
	vector_each (host_path, host_paths)
		redirect_add_candidate(alternatives->entries, entry, *host_path);
	vector_each (host_path, host_paths)
		if (tree_behind(alternatives->tree, *host_path))
			redirect_add_tree_candidate(alternatives->entries, entry, *host_path);
	alternatives->has_any = true;
	return entry;
}

/* Some programs read no store by its name, but each file in its folder. Where the host's folder is
 * missing or empty, they list one that holds only that name, and then open the store by it. */
static int put_folder_of_store(struct alternatives *alternatives, const char *store,
			       struct error *err)
{
	cleanup_free char *folder = path_folder(store);
	if (!text_equal(path_name(folder), "certs"))
		return 0;
	struct redirect *entry = redirect_get(alternatives->entries, KEY_PATH, folder);
	if (entry->candidates.count)
		return 0;
	cleanup_free char *stand_in = xformat(STORE_NAMES "%s", store);
	cleanup_free char *its_folder = path_folder(stand_in);
	entry->flags = REDIRECT_SKIPS_EMPTY;
	redirect_add_candidate(alternatives->entries, entry, folder);
	redirect_add_tree_candidate(alternatives->entries, entry, its_folder);
	return tree_add_file(alternatives->tree, stand_in, "", 0, &runtime_reason, err) ? 0 : -1;
}

/* Each place of the store leads to whichever the host has. */
static int put_certificates(struct alternatives *alternatives, struct error *err)
{
	cleanup_vector string_list stores = { 0 };
	host_paths_list(HOST_CERTIFICATE_STORE, &stores);
	vector_each (store, &stores) {
		cleanup_vector string_list this_one_first = { 0 };
		vector_push(&this_one_first, *store);
		vector_each (other, &stores)
			string_list_add_once(&this_one_first, *other);
		struct redirect *entry =
			put_alternatives(alternatives, KEY_PATH, *store, &this_one_first);
		redirect_add_candidate(alternatives->entries, entry, *store);
		if (put_folder_of_store(alternatives, *store, err) < 0)
			return -1;
	}
	return 0;
}

/* ALSA opens its plug-ins in the folder that it was built for, and each distribution has its own.
 */
static void put_sound_plugins(struct alternatives *alternatives, const struct loaded_object *alsa)
{
	cleanup_free char *multiarch =
		xformat("/usr/lib/%s-linux-gnu/alsa-lib", machine_name(alsa->object->elf->machine));
	const char *folders[] = { multiarch,
				  alsa->object->elf->word_size == 8 ? "/usr/lib64/alsa-lib" :
								      "/usr/lib32/alsa-lib",
				  "/usr/lib/alsa-lib" };
	cleanup_free char *beside = path_join(alsa->object->real->folder->text, "alsa-lib");
	const char *built_for[] = { beside, folders[0], folders[1], folders[2] };
	for (size_t i = 0; i < COUNT(built_for); i++) {
		if (tree_at(alternatives->tree, built_for[i]))
			continue;
		struct redirect *entry =
			redirect_get(alternatives->entries, KEY_PATH, built_for[i]);
		entry->flags = REDIRECT_COVERS;
		entry->candidates.count = 0;
		for (size_t j = 0; j < COUNT(folders); j++)
			redirect_add_candidate(alternatives->entries, entry, folders[j]);
		redirect_add_candidate(alternatives->entries, entry, built_for[i]);
	}
	alternatives->has_any = true;
}

static int put_all(struct alternatives *alternatives, struct error *err)
{
	vector_each (loaded, &alternatives->tree->gathering->facts.objects)
		if (text_after(loaded->object->real->name, "libasound.so.2"))
			put_sound_plugins(alternatives, loaded);
	vector_each (directive, &alternatives->tree->gathering->facts.directives) {
		if (directive->kind == DIRECTIVE_CERTIFICATES && !directive->text &&
		    put_certificates(alternatives, err) < 0)
			return -1;
		if (directive->kind != DIRECTIVE_PREFER_HOST || directive->words.count == 0)
			continue;
		const struct tree_node *packed =
			tree_of(alternatives->tree, source_place(directive->path));
		if (!packed)
			continue;
		struct redirect *entry = put_alternatives(alternatives, KEY_IN_TREE, packed->path,
							  &directive->words);
		redirect_add_tree_candidate(alternatives->entries, entry, packed->path);
	}
	return 0;
}

int redirect_alternatives_add(struct tree *tree, struct redirect_entries *entries,
			      struct error *err)
{
	struct alternatives alternatives = { .tree = tree, .entries = entries };
	if (put_all(&alternatives, err) < 0)
		return -1;
	return alternatives.has_any;
}
