/* Divides the tar stream into frames. That depends on the files alone, never on the threads. */
#pragma once

#include "bundler/plan/contents.h"

struct planned_frame {
	struct frame frame; /* the two sizes are known only once it is written */
	/* A filler holds these in turn: the padding of a large file, the headers of `count` nodes
	 * from `entry` on that are like that one, and the archive's end. */
	uint64_t padded_size;
	bool is_end;
};
typedef VECTOR(struct planned_frame) frame_list;

/* Numbers the nodes, marks the large ones, and lists the frames. */
void frames_plan(const node_list *nodes, size_t frame_size, frame_list *frames);

/* Whether a group or filler holds this node, if it lies in the frame's range. */
bool frame_holds(const struct frame *frame, const node_list *nodes, const struct node *node);
