/* Divides the tar stream into frames. That depends on the files alone, never on the threads. */
#pragma once

#include "common/format/manifest.h"

struct planned_frame {
	struct frame frame; /* the two sizes are known only once it is written */
	/* A filler holds these in turn: the padding after a large file of this size, the headers of
	 * `count` entries from `entry` on that are like that one, and the archive's end. */
	uint64_t size_to_pad;
	bool is_end;
};
typedef VECTOR(struct planned_frame) frame_list;

/* Marks the large files among the entries, and lists the frames. */
void frames_plan(struct entry *entries, size_t count, size_t frame_size, frame_list *frames);
/* Whether a group or filler holds this entry, if it lies in the frame's range. */
bool frame_holds(const struct frame *frame, const struct entry *entries, uint32_t index);
