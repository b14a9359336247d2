/* Version records form lists: each gives the distance to the next, or 0 at the end. They have the
 * same layout for both word sizes. */
#include "common/elf/versions.h"

/* Far above any real file. It keeps overlapping lists from taking quadratic time. */
enum { MAX_RECORDS = 4096 };

static bool read_record(struct cursor place, void *record, size_t size)
{
	cursor_copy(&place, record, size);
	return !place.failed;
}

bool elf_list_version_sources(const struct elf_file *file, version_source_list *sources)
{
	if (!elf_tag(file, DT_VERNEED))
		return true;
	struct cursor place = elf_tag_bytes(file, DT_VERNEED);
	while (sources->count < MAX_RECORDS) {
		Elf64_Verneed record;
		if (!read_record(place, &record, sizeof record))
			return false;
		vector_push(sources, (struct version_source){ .record = record, .place = place });
		if (record.vn_next == 0)
			break;
		place = cursor_at(place, record.vn_next);
	}
	return true;
}

static bool list_needs_of(const struct elf_file *file, const struct version_source *source,
			  version_need_list *needs)
{
	const char *library = elf_string(file->strings, source->record.vn_file);
	if (!library)
		return false;
	struct cursor place = source->place;
	uint32_t distance = source->record.vn_aux;
	while (distance && needs->count < MAX_RECORDS) {
		place = cursor_at(place, distance);
		Elf64_Vernaux record;
		if (!read_record(place, &record, sizeof record))
			return false;
		struct version_need need = {
			.library = library,
			.version = elf_string(file->strings, record.vna_name),
			.weak = record.vna_flags & VER_FLG_WEAK,
		};
		if (!need.version)
			return false;
		vector_push(needs, need);
		distance = record.vna_next;
	}
	return true;
}

bool elf_list_needed_versions(const struct elf_file *file, version_need_list *needs)
{
	cleanup_vector version_source_list sources = { 0 };
	if (!elf_list_version_sources(file, &sources))
		return false;
	vector_each (source, &sources)
		if (!list_needs_of(file, source, needs))
			return false;
	return true;
}

bool elf_list_defined_versions(const struct elf_file *file, bool with_base, string_list *versions)
{
	if (!elf_tag(file, DT_VERDEF))
		return true;
	struct cursor place = elf_tag_bytes(file, DT_VERDEF);
	for (size_t i = 0; i < MAX_RECORDS; i++) {
		Elf64_Verdef record;
		Elf64_Verdaux name_record;
		if (!read_record(place, &record, sizeof record) ||
		    !read_record(cursor_at(place, record.vd_aux), &name_record, sizeof name_record))
			return false;
		const char *name = elf_string(file->strings, name_record.vda_name);
		if (!name)
			return false;
		if (with_base || !(record.vd_flags & VER_FLG_BASE))
			vector_push(versions, name);
		if (record.vd_next == 0)
			break;
		place = cursor_at(place, record.vd_next);
	}
	return true;
}
