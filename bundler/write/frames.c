#include "bundler/write/frames.h"

#include "bundler/write/cuts.h"
#include "bundler/write/tar.h"
#include "common/base/parallel.h"

#include <stdlib.h>
#include <string.h>

/* From this size on, a file has frames of its own and trees can share it. */
enum { LARGE_FILE = 1 << 20 };

/* The parts of the stream, in their order. */
enum section { SECTION_GROUPED, SECTION_LARGE, SECTION_COPIES };

/* The sizes of a large file's slices. */
struct slicing {
	uint32_t entry;
	size_list sizes;
};

struct planner {
	const struct image *image;
	const struct entry *entries;
	size_t count;
	struct frame_sizes sizes;
	VECTOR(struct slicing) slicings;
	frame_list *frames;
	uint64_t size_to_pad; /* of the large file before the next frame */
};

static enum section section_of(const struct entry *entry)
{
	if (entry->type == ENTRY_COPY)
		return SECTION_COPIES;
	return (entry->flags & ENTRY_LARGE) ? SECTION_LARGE : SECTION_GROUPED;
}

bool frame_holds(const struct frame *frame, const struct entry *entries, uint32_t index)
{
	return section_of(&entries[index]) == section_of(&entries[frame->entry]);
}

bool frame_heads_large_file(const struct planned_frame *planned, const struct entry *entries)
{
	return planned->frame.kind == FRAME_FILLER && !planned->is_end &&
	       section_of(&entries[planned->frame.entry]) == SECTION_LARGE;
}

static struct planned_frame *add_frame(struct planner *planner, enum frame_kind kind,
				       uint32_t entry)
{
	vector_push(planner->frames,
		    (struct planned_frame){ .frame = { .kind = (uint8_t)kind, .entry = entry },
					    .size_to_pad = planner->size_to_pad });
	planner->size_to_pad = 0;
	return vector_last(planner->frames);
}

/* The path decides, with a chance that grows with the member's size. */
static bool starts_group(const struct entry *entry, size_t size, size_t filled, size_t least)
{
	if (filled < least)
		return false;
	return filled >= 4 * least || checksum(entry->path, strlen(entry->path)) % least < size;
}

/* Files of no package are mostly the user's, and change most often. They get groups of their own.
 * Bytecode lies between its package's files, so it counts as neither. */
static bool changes_ownership(const struct entry *entry, bool *is_owned)
{
	if (entry->type != ENTRY_FILE || strstr(entry->path, "/__pycache__/") ||
	    *is_owned == (entry->owner != 0))
		return false;
	*is_owned = !*is_owned;
	return true;
}

static void plan_whole_members(struct planner *planner, enum section section, enum frame_kind kind)
{
	size_t filled = 0;
	bool is_owned = false;
	for (uint32_t i = 0; i < planner->count; i++) {
		const struct entry *entry = &planner->entries[i];
		if (section_of(entry) != section)
			continue;
		size_t size = tar_overhead(planner->entries, i);
		if (section == SECTION_GROUPED)
			size += entry->size;
		if (changes_ownership(entry, &is_owned) || filled == 0 ||
		    starts_group(entry, size, filled, planner->sizes.group)) {
			add_frame(planner, kind, i);
			filled = 0;
		}
		filled += size;
		vector_last(planner->frames)->frame.count++;
	}
}

static void plan_large_file(struct planner *planner, const struct slicing *slicing)
{
	add_frame(planner, FRAME_FILLER, slicing->entry)->frame.count = 1;
	uint64_t at = 0;
	vector_each (size, &slicing->sizes) {
		struct frame *slice = &add_frame(planner, FRAME_SLICE, slicing->entry)->frame;
		slice->file_offset = at;
		slice->size = (uint32_t)*size;
		at += *size;
	}
	planner->size_to_pad = at;
}

static int slice_file(void *context, void *unused, size_t task, struct error *err)
{
	const struct planner *planner = context;
	struct slicing *slicing = &planner->slicings.items[task];
	return cut_file(planner->image, slicing->entry, planner->sizes.slice, &slicing->sizes, err);
}

static void planner_free(struct planner *planner)
{
	vector_each (slicing, &planner->slicings)
		free(slicing->sizes.items);
	free(planner->slicings.items);
}

int frames_plan(const struct image *image, struct entry *entries, struct frame_sizes sizes,
		frame_list *frames, struct error *err)
{
	cleanup(planner_free) struct planner planner = { .image = image,
							 .entries = entries,
							 .count = image->manifest.entries.count,
							 .sizes = sizes,
							 .frames = frames };
	for (uint32_t i = 0; i < planner.count; i++) {
		if (entries[i].type != ENTRY_FILE || entries[i].size < LARGE_FILE)
			continue;
		entries[i].flags |= ENTRY_LARGE;
		vector_push(&planner.slicings, (struct slicing){ .entry = i });
	}
	const struct parallel_job job = { .task_count = planner.slicings.count,
					  .thread_limit = SIZE_MAX,
					  .context = &planner,
					  .run = slice_file };
	if (parallel_run(&job, err) < 0)
		return -1;

	plan_whole_members(&planner, SECTION_GROUPED, FRAME_GROUP);
	vector_each (slicing, &planner.slicings)
		plan_large_file(&planner, slicing);
	plan_whole_members(&planner, SECTION_COPIES, FRAME_FILLER);
	add_frame(&planner, FRAME_FILLER, 0)->is_end = true;
	return 0;
}
