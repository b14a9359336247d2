#include "bundler/write/frames.h"

#include "bundler/write/tar.h"

#include <sys/param.h>

/* From this size on, a file has frames of its own and trees can share it. */
enum { LARGE_FILE = 1 << 20, PAGE_BYTES = 4096 };

/* The parts of the stream, in their order. */
enum section { SECTION_GROUPED, SECTION_LARGE, SECTION_COPIES };

struct planner {
	const struct entry *entries;
	size_t count, frame_size;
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

static struct planned_frame *add_frame(struct planner *planner, enum frame_kind kind,
				       uint32_t entry)
{
	vector_push(planner->frames,
		    (struct planned_frame){ .frame = { .kind = (uint8_t)kind, .entry = entry },
					    .size_to_pad = planner->size_to_pad });
	planner->size_to_pad = 0;
	return vector_last(planner->frames);
}

static void plan_whole_members(struct planner *planner, enum section section, enum frame_kind kind)
{
	size_t filled = planner->frame_size;
	for (uint32_t i = 0; i < planner->count; i++) {
		if (section_of(&planner->entries[i]) != section)
			continue;
		if (filled >= planner->frame_size) {
			add_frame(planner, kind, i);
			filled = 0;
		}
		filled += tar_overhead(planner->entries, i);
		if (section == SECTION_GROUPED)
			filled += planner->entries[i].size;
		vector_last(planner->frames)->frame.count++;
	}
}

static void plan_large_file(struct planner *planner, uint32_t index)
{
	add_frame(planner, FRAME_FILLER, index)->frame.count = 1;
	/* Equal parts: a short last one would compress badly. */
	uint64_t size = planner->entries[index].size;
	uint64_t part =
		roundup(howmany(size, howmany(size, planner->frame_size)), (uint64_t)PAGE_BYTES);
	for (uint64_t at = 0; at < size; at += part) {
		struct frame *slice = &add_frame(planner, FRAME_SLICE, index)->frame;
		slice->file_offset = at;
		slice->size = (uint32_t)MIN(part, size - at);
	}
	planner->size_to_pad = size;
}

void frames_plan(struct entry *entries, size_t count, size_t frame_size, frame_list *frames)
{
	for (size_t i = 0; i < count; i++)
		if (entries[i].type == ENTRY_FILE && entries[i].size >= LARGE_FILE)
			entries[i].flags |= ENTRY_LARGE;

	struct planner planner = {
		.entries = entries, .count = count, .frame_size = frame_size, .frames = frames
	};
	plan_whole_members(&planner, SECTION_GROUPED, FRAME_GROUP);
	for (uint32_t i = 0; i < count; i++)
		if (section_of(&entries[i]) == SECTION_LARGE)
			plan_large_file(&planner, i);
	plan_whole_members(&planner, SECTION_COPIES, FRAME_FILLER);
	add_frame(&planner, FRAME_FILLER, 0)->is_end = true;
}
