#include "bundler/elf/dynamic_section.h"

#include "common/base/cursor.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <ctype.h>
#include <string.h>

const char *after_origin(const char *path)
{
	const char *rest = text_after(path, "$ORIGIN");
	if (rest && (isalnum((unsigned char)*rest) || *rest == '_'))
		return NULL;
	return rest ?: text_after(path, "${ORIGIN}");
}

bool search_path_stays_inside(const char *path, size_t depth)
{
	const char *rest = after_origin(path);
	if (!rest)
		return false;
	cleanup_free char *parts = xstrdup(rest);
	for (char *left = parts; left;) {
		const char *part = strsep(&left, "/");
		if (!text_equal(part, ".."))
			depth += *part && !text_equal(part, ".");
		else if (depth-- == 0)
			return false;
	}
	return true;
}

static bool need_leads_outside(const char *name, size_t depth)
{
	return strchr(name, '/') && !search_path_stays_inside(name, depth);
}

bool search_paths_need_repair(const struct elf_facts *elf, size_t depth)
{
	vector_each (need, &elf->needs)
		if (need_leads_outside(need->name, depth))
			return true;
	const char *list = elf->runpath ?: elf->rpath;
	cleanup_free char *folders = list && *list ? xstrdup(list) : NULL;
	for (char *left = folders; left;)
		if (!search_path_stays_inside(strsep(&left, ":"), depth))
			return true;
	return false;
}

struct repairing {
	struct elf_image *image;
	size_t depth;
	struct edits *edits;
};

/* The index of the name that the library path can find: the last part of the same string. */
static uint64_t index_of_bare_name(const struct repairing *repairing, uint64_t index)
{
	const char *name = elf_image_string(repairing->image, index);
	return need_leads_outside(name, repairing->depth) ?
		       index + (uint64_t)(path_name(name) - name) :
		       index;
}

/* The loader insists that this name matches the one in DT_NEEDED. */
static void repair_version_source(void *context, const GElf_Verneed *record, uint64_t address,
				  uint64_t offset)
{
	const struct repairing *repairing = context;
	uint64_t index = index_of_bare_name(repairing, record->vn_file);
	if (index != record->vn_file)
		edits_patch_number(repairing->edits, offset + offsetof(GElf_Verneed, vn_file),
				   index, sizeof record->vn_file);
}

/* Returns false if no folder is left. A linker may have let a symbol share the string's tail, so
 * the new list ends where its last folder ended, and the last folder's bytes never change. */
static bool repair_folder_list(const struct repairing *repairing, GElf_Dyn *entry)
{
	struct edits *edits = repairing->edits;
	cleanup_vector string_list folders = { 0 }, kept = { 0 };
	pool_split(edits->pool, elf_image_string(repairing->image, entry->d_un.d_val), ":",
		   &folders);
	size_t end = 0;
	vector_each (folder, &folders) {
		if (search_path_stays_inside(*folder, repairing->depth)) {
			vector_push(&kept, *folder);
			end = (size_t)(*folder - folders.items[0]) + strlen(*folder);
		} else {
			edits_describe(edits, "no longer searches the host's %s (%s)",
				       **folder ? *folder : "working directory",
				       entry->d_tag == DT_RPATH ? "RPATH" : "RUNPATH");
		}
	}
	cleanup_free char *list = string_list_join(&kept, ":");
	entry->d_un.d_val += end - strlen(list);
	if (kept.count)
		edits_patch(edits, repairing->image->strings_offset + entry->d_un.d_val, list,
			    strlen(list) + 1);
	return kept.count > 0;
}

/* Returns false if the entry has to go. */
static bool repair_entry(const struct repairing *repairing, int64_t new_tag, GElf_Dyn *entry)
{
	if (entry->d_tag == DT_NEEDED || entry->d_tag == DT_FILTER ||
	    entry->d_tag == DT_AUXILIARY) {
		uint64_t index = index_of_bare_name(repairing, entry->d_un.d_val);
		if (index != entry->d_un.d_val)
			edits_describe(repairing->edits,
				       "needs %s by name, not by its path on the host",
				       elf_image_string(repairing->image, entry->d_un.d_val));
		entry->d_un.d_val = index;
		return true;
	}
	if (entry->d_tag != DT_RPATH && entry->d_tag != DT_RUNPATH)
		return true;
	bool is_ignored = entry->d_tag == DT_RPATH && elf_image_tag(repairing->image, DT_RUNPATH);
	if (is_ignored || !repair_folder_list(repairing, entry))
		return false;
	if (new_tag) {
		edits_describe(repairing->edits,
			       "searches its own folders %s, because the bundle holds two "
			       "libraries of one name",
			       new_tag == DT_RPATH ? "first" : "last");
		entry->d_tag = new_tag;
	}
	return true;
}

typedef VECTOR(GElf_Dyn) dynamic_section;

/* GNU ld leaves spare entries. Other linkers do not, but no loader reads these. */
static bool make_room(dynamic_section *section, size_t capacity)
{
	static const int64_t unread[] = { DT_SYMENT, DT_RELACOUNT, DT_RELCOUNT, DT_VERNEEDNUM,
					  DT_VERDEFNUM };
	for (size_t i = 0; i < COUNT(unread) && section->count >= capacity; i++)
		vector_each (entry, section)
			if (entry->d_tag == unread[i])
				memmove(entry, entry + 1,
					(size_t)(section->items + --section->count - entry) *
						sizeof *entry);
	return section->count < capacity;
}

static bool add_need(const struct elf_image *image, dynamic_section *section, size_t capacity,
		     const char *name)
{
	const char *found = memmem(image->strings, image->strings_size, name, strlen(name) + 1);
	if (!found || !make_room(section, capacity))
		return false;
	vector_push(section, (GElf_Dyn){ DT_NEEDED, { (uint64_t)(found - image->strings) } });
	return true;
}

bool dynamic_section_repair(struct elf_image *image, size_t depth, int64_t new_tag,
			    struct edits *edits)
{
	const GElf_Phdr *segment = elf_image_segment(image, PT_DYNAMIC);
	if (!segment || !image->strings)
		return false;
	struct repairing repairing = { image, depth, edits };
	size_t word = image->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	cleanup_vector dynamic_section section = { 0 };
	vector_each (original, &image->dynamic) {
		GElf_Dyn entry = *original;
		if (repair_entry(&repairing, new_tag, &entry))
			vector_push(&section, entry);
	}
	vector_each (name, &edits->new_needs)
		if (!add_need(image, &section, segment->p_filesz / (2 * word) - 1, *name))
			return false;

	cleanup_free uint8_t *bytes = xcalloc(1, segment->p_filesz);
	for (size_t i = 0; i < section.count; i++) {
		store_number(bytes + 2 * word * i, (uint64_t)section.items[i].d_tag, word);
		store_number(bytes + 2 * word * i + word, section.items[i].d_un.d_val, word);
	}
	edits_patch(edits, segment->p_offset, bytes, segment->p_filesz);
	elf_each_version_source(image, repair_version_source, &repairing);
	return true;
}
