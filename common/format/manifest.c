#include "common/format/manifest.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool entry_has_content(const struct entry *entry)
{
	return entry->type == ENTRY_FILE || entry->type == ENTRY_COPY;
}

/* Whether the entry is a member of a group frame. */
static bool entry_is_grouped(const struct entry *entry)
{
	return entry->type != ENTRY_COPY && !(entry->flags & ENTRY_LARGE);
}

void group_list_members(const struct frame *frame, const struct entry *entries,
			member_list *members)
{
	const struct entry *entry = &entries[frame->entry];
	for (uint32_t left = frame->count; left > 0; entry++) {
		if (!entry_is_grouped(entry))
			continue;
		vector_push(members, entry);
		left--;
	}
}

bool manifest_path_is_plain(const char *path)
{
	if (strlen(path) >= PATH_MAX - TREE_ROOT_SIZE)
		return false;
	for (;; path++) {
		size_t length = strcspn(path, "/");
		if (length > NAME_MAX || (length <= 2 && strspn(path, ".") >= length))
			return false;
		path += length;
		if (!*path)
			return true;
	}
}

static int compare_with_entry(const void *path, const void *entry)
{
	return strcmp(path, ((const struct entry *)entry)->path);
}

const struct entry *manifest_find(const struct manifest *manifest, const char *path)
{
	if (manifest->entries.count == 0)
		return NULL;
	return bsearch(path, manifest->entries.items, manifest->entries.count, sizeof(struct entry),
		       compare_with_entry);
}

/* An index that must name an entry of the given type among those read so far. */
static uint32_t read_index(const struct manifest *manifest, struct cursor *fields,
			   enum entry_type type)
{
	uint32_t index = cursor_u32(fields);
	fields->failed |=
		index >= manifest->entries.count || manifest->entries.items[index].type != type;
	return index;
}

static bool has_a_place(const struct manifest *manifest, const char *path)
{
	if (!manifest_path_is_plain(path) || manifest->entries.count >= MANIFEST_MAX_ENTRIES)
		return false;
	const char *before = manifest->entries.count ? vector_last(&manifest->entries)->path : "";
	if (strcmp(before, path) >= 0)
		return false;
	/* Mostly the entry before lies in the same folder, which has then been found already. */
	if (strncmp(before, path, (size_t)(path_name(path) - path)) == 0)
		return true;
	cleanup_free char *folder = path_folder(path);
	const struct entry *parent = manifest_find(manifest, folder);
	return parent && parent->type == ENTRY_FOLDER;
}

static void read_entry(struct manifest *manifest, enum entry_type type, struct cursor *fields)
{
	struct entry entry = { .type = (uint8_t)type, .reason = cursor_u32(fields) };
	entry.path = cursor_string(fields);
	if (type == ENTRY_FILE) {
		entry.flags = (uint8_t)cursor_number(fields, 1);
		entry.size = cursor_u64(fields);
		entry.digest = (const void *)cursor_take(fields, sizeof *entry.digest).at;
		entry.time = (entry.flags & ENTRY_TIMED) ? cursor_u32(fields) : 0;
		uint64_t limit = (entry.flags & ENTRY_LARGE) ? TREE_MAX_SIZE : FRAME_MAX_SIZE;
		fields->failed |= entry.size > limit;
		manifest->tree_size += entry.size;
	} else if (type == ENTRY_LINK) {
		entry.target = cursor_string(fields);
		fields->failed |= strlen(entry.target) >= PATH_MAX ||
				  !path_link_stays_inside(entry.target, path_depth(entry.path) - 1);
	} else if (type == ENTRY_COPY) {
		entry.original = read_index(manifest, fields, ENTRY_FILE);
		if (fields->failed)
			return;
		const struct entry *original = &manifest->entries.items[entry.original];
		entry.flags = original->flags & (uint8_t)~ENTRY_LARGE;
		entry.size = original->size;
		entry.time = original->time;
		entry.digest = original->digest;
	}
	fields->failed |= entry.reason >= manifest->reasons.count;
	fields->failed = fields->failed || !has_a_place(manifest, entry.path);
	vector_push(&manifest->entries, entry);
}

static void read_frame(struct manifest *manifest, struct cursor *fields)
{
	struct frame frame = { .offset = manifest->payload_size };
	frame.kind = (uint8_t)cursor_number(fields, 1);
	frame.packed_size = cursor_u32(fields);
	frame.size = cursor_u32(fields);
	frame.entry = cursor_u32(fields);
	frame.count = cursor_u32(fields);
	if (fields->left)
		frame.digest = (const void *)cursor_take(fields, sizeof *frame.digest).at;
	fields->failed |= frame.kind > FRAME_FILLER || frame.size == 0 ||
			  frame.size > FRAME_MAX_SIZE || frame.packed_size < 8 ||
			  frame.packed_size > 2 * FRAME_MAX_SIZE;
	manifest->payload_size += frame.packed_size;
	vector_push(&manifest->frames, frame);
}

static bool lies_within(uint64_t offset, uint64_t size, uint64_t total)
{
	return offset <= total && size <= total - offset;
}

static void read_slot(struct manifest *manifest, struct cursor *fields)
{
	struct slot slot = { .entry = read_index(manifest, fields, ENTRY_FILE) };
	slot.offset = cursor_u64(fields);
	slot.size = cursor_u32(fields);
	slot.word_size = (uint8_t)cursor_number(fields, 1);
	slot.interpreter = NO_ENTRY;
	if (slot.word_size) {
		slot.interpreter = read_index(manifest, fields, ENTRY_FILE);
		slot.may_append = cursor_number(fields, 1);
		slot.segment_header = cursor_u64(fields);
		slot.section_header = cursor_u64(fields);
	}
	if (fields->failed)
		return;
	uint64_t file_size = manifest->entries.items[slot.entry].size;
	fields->failed = (slot.word_size != 0 && slot.word_size != 4 && slot.word_size != 8) ||
			 !lies_within(slot.offset, slot.size, file_size) ||
			 !lies_within(slot.segment_header, 5ULL * slot.word_size, file_size) ||
			 !lies_within(slot.section_header, 6ULL * slot.word_size, file_size);
	vector_push(&manifest->slots, slot);
}

const char **package_field(struct package *package, size_t index)
{
	const char **fields[PACKAGE_FIELD_COUNT] = { &package->kind,	     &package->vendor,
						     &package->name,	     &package->version,
						     &package->architecture, &package->licence };
	return fields[index];
}

static void read_package(struct manifest *manifest, struct cursor *fields)
{
	struct package package;
	for (size_t i = 0; i < PACKAGE_FIELD_COUNT; i++)
		*package_field(&package, i) = cursor_string(fields);
	vector_push(&manifest->packages, package);
}

/* The first release wrote no kind, and had one fixed text for each. */
static enum reason_kind kind_of_old_reason(const char *text)
{
	if (text_equal(text, "the program"))
		return REASON_MAIN_PROGRAM;
	return text_after(text, "needed by ") ? REASON_NEEDED : REASON_OTHER;
}

static void read_reason(struct manifest *manifest, struct cursor *fields)
{
	struct reason reason = { .parent = cursor_u32(fields) };
	reason.text = cursor_string(fields);
	if (fields->left)
		reason.kind = (enum reason_kind)cursor_number(fields, 1);
	else
		reason.kind = kind_of_old_reason(reason.text);
	vector_push(&manifest->reasons, reason);
}

static void read_owner(struct manifest *manifest, struct cursor *fields)
{
	uint32_t entry = cursor_u32(fields), package = cursor_u32(fields);
	fields->failed |= entry >= manifest->entries.count || package >= manifest->packages.count;
	if (!fields->failed)
		manifest->entries.items[entry].owner = package + 1;
}

static bool read_record(void *target, enum record_tag tag, struct cursor *fields)
{
	struct manifest *manifest = target;
	switch (tag) {
	case RECORD_DIGESTS:
		manifest->stub_digest = cursor_digest(fields);
		if (fields->left)
			manifest->payload_digest = cursor_digest(fields);
		return true;
	case RECORD_ENCODER:
		manifest->encoder = cursor_string(fields);
		return true;
	case RECORD_FOLDER:
	case RECORD_FILE:
	case RECORD_LINK:
	case RECORD_COPY:
		read_entry(manifest, (enum entry_type)(tag - RECORD_FOLDER), fields);
		return true;
	case RECORD_FRAME:
		read_frame(manifest, fields);
		return true;
	case RECORD_SLOT:
		read_slot(manifest, fields);
		return true;
	case RECORD_REASON:
		read_reason(manifest, fields);
		return true;
	case RECORD_REPAIR: {
		struct repair repair = { .entry = cursor_u32(fields) };
		repair.text = cursor_string(fields);
		fields->failed |= repair.entry >= manifest->entries.count;
		vector_push(&manifest->repairs, repair);
		return true;
	}
	case RECORD_GAP:
		vector_push(&manifest->gaps, cursor_string(fields));
		return true;
	case RECORD_PACKAGE:
		read_package(manifest, fields);
		return true;
	case RECORD_OWNER:
		read_owner(manifest, fields);
		return true;
	default:
		return false;
	}
}

static bool entry_is_large(const struct entry *entry)
{
	return entry->flags & ENTRY_LARGE;
}

static size_t next_entry(const struct manifest *manifest, size_t from,
			 bool (*wanted)(const struct entry *))
{
	while (from < manifest->entries.count && !wanted(&manifest->entries.items[from]))
		from++;
	return from;
}

/* Groups and slices must each run through their entries in order, with no gap or overlap. */
static bool frames_cover_entries(struct manifest *manifest)
{
	size_t end = manifest->entries.count;
	size_t grouped = next_entry(manifest, 0, entry_is_grouped);
	size_t large = next_entry(manifest, 0, entry_is_large);
	uint64_t filled = 0;
	vector_each (frame, &manifest->frames) {
		if (frame->kind == FRAME_GROUP) {
			if (frame->entry != grouped)
				return false;
			for (uint32_t i = 0; i < frame->count; i++) {
				if (grouped == end)
					return false;
				grouped = next_entry(manifest, grouped + 1, entry_is_grouped);
			}
		} else if (frame->kind == FRAME_SLICE) {
			if (large == end || frame->entry != large)
				return false;
			frame->file_offset = filled;
			filled += frame->size;
			if (filled == manifest->entries.items[large].size) {
				large = next_entry(manifest, large + 1, entry_is_large);
				filled = 0;
			}
		}
	}
	return grouped == end && large == end;
}

int manifest_parse(struct cursor records, struct manifest *manifest, struct error *err)
{
	if (records_read(records, read_record, manifest, err) < 0)
		return -1;
	vector_each (reason, &manifest->reasons)
		if (reason->parent != NO_ENTRY && reason->parent >= manifest->entries.count)
			return fail_damaged(err, "a reason refers to no entry");
	const struct entry *private = manifest_find(manifest, TREE_PRIVATE);
	if (!private || private->type != ENTRY_FOLDER)
		return fail_damaged(err, "the manifest is missing the directory " TREE_PRIVATE);
	uint64_t total = 0, streamed = 0;
	vector_each (entry, &manifest->entries)
		total += entry->size;
	vector_each (frame, &manifest->frames)
		streamed += frame->size;
	/* A tar member takes a few headers and names beyond its content. */
	if (total > TREE_MAX_SIZE ||
	    streamed > manifest->tree_size + 4ULL * PATH_MAX * (manifest->entries.count + 1))
		return fail_damaged(err,
				    "it unpacks to more than its files, or to more than %llu GiB",
				    TREE_MAX_SIZE >> 30);
	if (!frames_cover_entries(manifest))
		return fail_damaged(err, "the index does not match the list of files");
	return 0;
}

void manifest_free(struct manifest *manifest)
{
	free(manifest->entries.items);
	free(manifest->frames.items);
	free(manifest->slots.items);
	free(manifest->reasons.items);
	free(manifest->repairs.items);
	free(manifest->packages.items);
	free(manifest->gaps.items);
	*manifest = (struct manifest){ 0 };
}
