#include "bundler/gather/by_mention/program_index.h"

#include "bundler/packages/layout.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

#define SYSTEM_PATH "/usr/bin:/bin:/usr/sbin:/sbin:/usr/games"

/* A package means the system's programs, whatever the packer's PATH holds. */
static void list_folders(const struct gathering *gathering, const struct part *part,
			 source_path_list *folders)
{
	const struct source_path *beside = part->place->folder;
	if (!layout_is_common_folder(layout_path(gathering->packages, beside)))
		vector_push(folders, beside);
	if (part->package)
		vector_push(folders, source_join(part->package->top, "bin"));

	const char *path = NULL;
	if (!part->package && source_is_host(gathering->source))
		path = getenv("PATH");
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list texts = { 0 };
	pool_split(&pool, path ?: SYSTEM_PATH, ":", &texts);
	vector_each (text, &texts)
		/* A version manager's stand-ins only work on this machine. */
		if (**text == '/' && !text_ends_with(*text, "/shims"))
			vector_push(folders, source_at(gathering->source, *text));
}

static size_t bit_of(const char *name)
{
	return checksum(name, strlen(name)) % PROGRAM_INDEX_BITS;
}

void program_index_prepare(struct program_index *index, const struct gathering *gathering,
			   const struct part *part)
{
	index->gathering = gathering;
	cleanup_vector source_path_list folders = { 0 }, children = { 0 };
	list_folders(gathering, part, &folders);
	vector_each (folder, &folders)
		if (table_add(&index->folders, (*folder)->key))
			source_list(*folder, &children);
	vector_each (child, &children) {
		size_t bit = bit_of((*child)->name);
		index->filter[bit / 8] |= (uint8_t)(1U << (bit % 8));
	}
}

bool program_index_may_have(const struct program_index *index, const char *name)
{
	size_t bit = bit_of(name);
	return index->filter[bit / 8] & (1U << (bit % 8));
}

static const struct source_path *find(const struct program_index *index, const struct part *part,
				      const char *name, const struct source_path *but_in)
{
	cleanup_vector source_path_list folders = { 0 };
	list_folders(index->gathering, part, &folders);
	vector_each (folder, &folders) {
		const struct source_path *place = source_place(source_join(*folder, name));
		const struct source_path *real = source_real(place);
		if (!real || real == part->place || *folder == but_in)
			continue;
		/* A package's data beside the part comes with the package. */
		if (*folder == part->place->folder && !part->package)
			return place;
		if (source_is_file(real) && (source_status(real)->mode & 0111))
			return place;
	}
	return NULL;
}

const struct source_path *program_index_find(const struct program_index *index,
					     const struct part *part, const char *name)
{
	return find(index, part, name, NULL);
}

const struct source_path *program_index_find_on_path(const struct program_index *index,
						     const struct part *part, const char *name)
{
	const struct source_path *beside = part->place->folder;
	bool is_bin = layout_is_common_folder(layout_path(index->gathering->packages, beside));
	return find(index, part, name, is_bin ? NULL : beside);
}

void program_index_free(struct program_index *index)
{
	table_free(&index->folders);
}
