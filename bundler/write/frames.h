/* Divides the tar stream into frames. That depends on the files alone, never on the threads, and a
 * small change of a file leaves the other frames as they were. */
#pragma once

#include "bundler/image/image.h"

struct planned_frame {
	struct frame frame; /* the two sizes are known only once it is written */
	struct digest digest; /* likewise */
	/* A filler holds these in turn: the padding after a large file of this size, the headers of
	 * `count` entries from `entry` on that are like that one, and the archive's end. */
	uint64_t size_to_pad;
	bool is_end;
};
typedef VECTOR(struct planned_frame) frame_list;

/* The least size of a frame's content, unless the content ends before. */
struct frame_sizes {
	size_t group, slice;
};

/* Marks the large files among `entries`, which are the image's, and lists the frames. */
int frames_plan(const struct image *image, struct entry *entries, struct frame_sizes sizes,
		frame_list *frames, struct error *err);
bool frame_heads_large_file(const struct planned_frame *planned, const struct entry *entries);
/* Whether a group or filler holds this entry, if it lies in the frame's range. */
bool frame_holds(const struct frame *frame, const struct entry *entries, uint32_t index);
