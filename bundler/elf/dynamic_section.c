#include "bundler/elf/dynamic_section.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

bool search_path_stays_inside(const char *path, size_t depth)
{
	const char *rest = after_origin(path);
	if (!rest)
		return false;
	cleanup_free char *parts = xstrdup(rest);
	for (char *left = parts; left;) {
		const char *part = strsep(&left, "/");
		if (text_equal(part, "..")) {
			if (depth == 0)
				return false;
			depth--;
		} else if (*part && !text_equal(part, ".")) {
			depth++;
		}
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
	const char *list = elf->runpath ? elf->runpath : elf->rpath;
	if (!list || !*list)
		return false;
	cleanup_free char *folders = xstrdup(list);
	for (char *left = folders; left;)
		if (!search_path_stays_inside(strsep(&left, ":"), depth))
			return true;
	return false;
}

struct repair_job {
	const struct elf_file *file;
	size_t depth;
	int64_t new_tag;
	bool has_runpath;
	struct edits *edits;
};

typedef VECTOR(Elf64_Dyn) entry_list;

static const char *string_at(const struct repair_job *job, uint64_t index)
{
	const char *text = elf_string(job->file->strings, index);
	return text ? text : "";
}

/* A need such as "/opt/lib/libx.so" becomes "libx.so", which the library path can find. That is
 * the end of the same string, so only the index changes. */
static uint64_t repaired_name_index(const struct repair_job *job, uint64_t index)
{
	const char *name = string_at(job, index);
	if (!need_leads_outside(name, job->depth))
		return index;
	return index + (uint64_t)(path_name(name) - name);
}

static void repair_need(const struct repair_job *job, Elf64_Dyn *entry)
{
	uint64_t index = repaired_name_index(job, entry->d_un.d_val);
	if (index != entry->d_un.d_val)
		edits_describe(job->edits, "depends on %s by name, not by its path on the host",
			       string_at(job, entry->d_un.d_val));
	entry->d_un.d_val = index;
}

/* The loader insists that these names match those in DT_NEEDED. */
static void repair_version_sources(const struct repair_job *job)
{
	cleanup_vector version_source_list sources = { 0 };
	elf_list_version_sources(job->file, &sources);
	vector_each (source, &sources) {
		uint64_t index = repaired_name_index(job, source->record.vn_file);
		uint64_t offset =
			elf_offset_of(job->file, source->place) + offsetof(Elf64_Verneed, vn_file);
		if (index != source->record.vn_file)
			edits_patch_number(job->edits, offset, index,
					   sizeof source->record.vn_file);
	}
}

/* Drops the folders that lead outside, and returns false if none is left.
 *
 * A linker may have let a symbol's name share the string's end, so the last folder's bytes must
 * not change. The new list therefore ends where its own last folder ended:
 *
 *	$ORIGIN/a:/opt:$ORIGIN/b:/usr/lib
 *	     $ORIGIN/a:$ORIGIN/b
 */
static bool repair_folder_list(const struct repair_job *job, Elf64_Dyn *entry)
{
	cleanup_vector string_list folders = { 0 };
	pool_split(job->edits->pool, string_at(job, entry->d_un.d_val), ":", &folders);
	cleanup_vector string_list kept = { 0 };
	size_t position = 0;
	size_t kept_end = 0;
	vector_each (folder, &folders) {
		if (search_path_stays_inside(*folder, job->depth)) {
			vector_push(&kept, *folder);
			kept_end = position + strlen(*folder);
		} else {
			const char *shown = **folder ? *folder : "working directory";
			const char *tag_name = entry->d_tag == DT_RPATH ? "RPATH" : "RUNPATH";
			edits_describe(job->edits, "no longer searches the host's %s (%s)", shown,
				       tag_name);
		}
		position += strlen(*folder) + 1;
	}
	if (kept.count == 0)
		return false;

	cleanup_free char *list = string_list_join(&kept, ":");
	entry->d_un.d_val += kept_end - strlen(list);
	uint64_t offset = elf_offset_of(job->file, job->file->strings) + entry->d_un.d_val;
	edits_patch(job->edits, offset, list, strlen(list) + 1);
	return true;
}

/* Returns false if the entry has to go. */
static bool repair_search_path(const struct repair_job *job, Elf64_Dyn *entry)
{
	/* Loaders ignore an RPATH beside a RUNPATH. It must not come into force if that one goes.
	 */
	if (entry->d_tag == DT_RPATH && job->has_runpath)
		return false;
	if (!repair_folder_list(job, entry))
		return false;
	if (job->new_tag) {
		edits_describe(job->edits,
			       "searches its own directories %s, because the bundle has two "
			       "libraries with the same name",
			       job->new_tag == DT_RPATH ? "first" : "last");
		entry->d_tag = job->new_tag;
	}
	return true;
}

static void repair_entries(const struct repair_job *job, entry_list *entries)
{
	for (size_t i = 0; i < job->file->dynamic_count; i++) {
		Elf64_Dyn entry = elf_dynamic_at(job->file, i);
		bool is_search_path = entry.d_tag == DT_RPATH || entry.d_tag == DT_RUNPATH;
		if (is_search_path && !repair_search_path(job, &entry))
			continue;
		if (elf_tag_is_need(entry.d_tag))
			repair_need(job, &entry);
		vector_push(entries, entry);
	}
}

static void remove_entries(entry_list *entries, int64_t tag)
{
	size_t kept = 0;
	vector_each (entry, entries)
		if (entry->d_tag != tag)
			entries->items[kept++] = *entry;
	entries->count = kept;
}

/* GNU ld leaves spare entries. Other linkers do not, so entries that no loader needs give way. */
static bool make_room(entry_list *entries, size_t capacity)
{
	static const int64_t needless[] = { DT_SYMENT, DT_RELACOUNT, DT_RELCOUNT, DT_VERNEEDNUM,
					    DT_VERDEFNUM };
	for (size_t i = 0; i < COUNT(needless) && entries->count >= capacity; i++)
		remove_entries(entries, needless[i]);
	return entries->count < capacity;
}

static bool add_need(const struct elf_file *file, entry_list *entries, const char *name)
{
	/* The last entry stays DT_NULL. */
	size_t capacity = file->dynamic.left / ELF_SIZE_OF(file->word_size, Dyn) - 1;
	const uint8_t *found = memmem(file->strings.at, file->strings.left, name, strlen(name) + 1);
	if (!found || !make_room(entries, capacity))
		return false;
	uint64_t index = (uint64_t)(found - file->strings.at);
	vector_push(entries, (Elf64_Dyn){ .d_tag = DT_NEEDED, .d_un.d_val = index });
	return true;
}

static void write_entries(const struct repair_job *job, const entry_list *entries)
{
	const struct elf_file *file = job->file;
	size_t word = file->word_size;
	cleanup_free uint8_t *bytes = xcalloc(1, file->dynamic.left);
	uint8_t *at = bytes;
	vector_each (entry, entries) {
		store_number(at, (uint64_t)entry->d_tag, word);
		store_number(at + word, entry->d_un.d_val, word);
		at += 2 * word;
	}
	edits_patch(job->edits, elf_offset_of(file, file->dynamic), bytes, file->dynamic.left);
}

bool dynamic_section_repair(const struct elf_image *image, size_t depth, int64_t new_tag,
			    struct edits *edits)
{
	const struct elf_file *file = &image->file;
	if (!file->strings.left)
		return false;
	const struct repair_job job = {
		.file = file,
		.depth = depth,
		.new_tag = new_tag,
		.has_runpath = elf_tag(file, DT_RUNPATH) != 0,
		.edits = edits,
	};
	cleanup_vector entry_list entries = { 0 };
	repair_entries(&job, &entries);
	vector_each (name, &edits->new_needs)
		if (!add_need(file, &entries, *name))
			return false;
	write_entries(&job, &entries);
	repair_version_sources(&job);
	return true;
}
