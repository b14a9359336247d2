#include "bundler/write/frames.h"

#include "bundler/write/tar.h"

#include <sys/param.h>

/* From this size on, a file has frames of its own and trees can share it. */
enum { LARGE_FILE = 1 << 20 };

enum section { GROUPED, LARGE, COPIES };

static enum section section_of(const struct node *node)
{
	if (node->type == ENTRY_COPY)
		return COPIES;
	return (node->flags & ENTRY_LARGE) ? LARGE : GROUPED;
}

bool frame_holds(const struct frame *frame, const node_list *nodes, const struct node *node)
{
	return section_of(node) == section_of(nodes->items[frame->entry]);
}

static void add_frame(frame_list *frames, enum frame_kind kind, uint32_t entry,
		      uint64_t *padded_size)
{
	struct planned_frame planned = { .frame = { .kind = (uint8_t)kind, .entry = entry } };
	planned.padded_size = *padded_size;
	*padded_size = 0;
	vector_push(frames, planned);
}

static void plan_whole_members(const node_list *nodes, enum section section, size_t frame_size,
			       uint64_t *padded_size, frame_list *frames)
{
	size_t filled = frame_size;
	vector_each (node, nodes) {
		if (section_of(*node) != section)
			continue;
		if (filled >= frame_size) {
			add_frame(frames, section == GROUPED ? FRAME_GROUP : FRAME_FILLER,
				  (*node)->index, padded_size);
			filled = 0;
		}
		filled += tar_overhead(*node) + (section == GROUPED ? (*node)->size : 0);
		vector_last(frames)->frame.count++;
	}
}

static void plan_large_file(const struct node *node, size_t frame_size, uint64_t *padded_size,
			    frame_list *frames)
{
	add_frame(frames, FRAME_FILLER, node->index, padded_size);
	vector_last(frames)->frame.count = 1;
	/* Equal parts: a short last one would compress badly. */
	uint64_t part = howmany(node->size, howmany(node->size, frame_size));
	part = howmany(part, 4096) * 4096;
	for (uint64_t at = 0; at < node->size; at += part) {
		add_frame(frames, FRAME_SLICE, node->index, padded_size);
		vector_last(frames)->frame.file_offset = at;
		vector_last(frames)->frame.size = (uint32_t)MIN(part, node->size - at);
	}
	*padded_size = node->size;
}

void frames_plan(const node_list *nodes, size_t frame_size, frame_list *frames)
{
	vector_each (node, nodes) {
		(*node)->index = (uint32_t)(node - nodes->items);
		if ((*node)->type == ENTRY_FILE && (*node)->size >= LARGE_FILE)
			(*node)->flags |= ENTRY_LARGE;
	}
	uint64_t padded_size = 0;
	plan_whole_members(nodes, GROUPED, frame_size, &padded_size, frames);
	vector_each (node, nodes)
		if (section_of(*node) == LARGE)
			plan_large_file(*node, frame_size, &padded_size, frames);
	plan_whole_members(nodes, COPIES, frame_size, &padded_size, frames);
	add_frame(frames, FRAME_FILLER, 0, &padded_size);
	vector_last(frames)->is_end = true;
}
