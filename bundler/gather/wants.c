#include "bundler/gather/wants.h"

#include "common/base/text.h"

#include <stdlib.h>

const struct file_reason *wants_reason(struct wants *wants, enum reason_kind kind,
				       const struct source_path *parent, const char *format, ...)
{
	char text[8192];
	FORMAT_INTO(text, format);
	struct file_reason *reason = pool_new(wants->pool, struct file_reason);
	*reason = (struct file_reason){ .kind = kind,
					.text = pool_copy(wants->pool, text),
					.parent = parent };
	return reason;
}

#define EACH_LIST(action)         \
	action(commands);         \
	action(processes);        \
	action(objects);          \
	action(traced);           \
	action(traced_others);    \
	action(added_libraries);  \
	action(drivers_left_out); \
	action(driver_uses);      \
	action(cuda_files);       \
	action(members);          \
	action(mentions);         \
	action(omissions);        \
	action(vendor_folders);   \
	action(environments);     \
	action(left_out);         \
	action(directives)

size_t facts_move(struct facts *to, struct facts *from)
{
	size_t moved = 0;
#define MOVE(list)                             \
	vector_each (item, &from->list)        \
		vector_push(&to->list, *item); \
	moved += from->list.count;             \
	from->list.count = 0
	EACH_LIST(MOVE);
	return moved;
}

void facts_free(struct facts *facts)
{
#define FREE(list) free(facts->list.items)
	EACH_LIST(FREE);
}
