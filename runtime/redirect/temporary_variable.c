#include "runtime/redirect/temporary_variable.h"

#include "runtime/redirect/lock.h"
#include "runtime/redirect/tree.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The environment with one more variable in front. Another thread may still be walking the list
 * after the variable is unset, so it is never freed. */
static struct {
	int lock;
	char text[2 * PATH_MAX];
	char **list;
	size_t capacity;
	char **callers;
} temporary;

static bool make_room(size_t count)
{
	if (count <= temporary.capacity)
		return true;
	char **larger = calloc(2 * count, sizeof *larger);
	if (!larger)
		return false;
	temporary.list = larger;
	temporary.capacity = 2 * count;
	return true;
}

bool temporary_variable_set(const char *name, const char *value, bool keeps_callers)
{
	lock_take(&temporary.lock);
	size_t count = 0;
	while (environ && environ[count])
		count++;
	if (!make_room(count + 2)) {
		lock_release(&temporary.lock);
		return false;
	}
	struct buffer variable = BUFFER_IN(temporary.text);
	buffer_add(&variable, name);
	buffer_add(&variable, "=");
	buffer_add(&variable, value);
	const char *callers = keeps_callers ? environment_value(name) : NULL;
	if (callers && *callers && strlen(callers) < PATH_MAX) {
		buffer_add(&variable, ":");
		buffer_add(&variable, callers);
	}

	temporary.list[0] = temporary.text;
	for (size_t i = 0; i < count; i++)
		temporary.list[i + 1] = environ[i];
	temporary.list[count + 1] = NULL;
	temporary.callers = environ;
	environ = temporary.list;
	return true;
}

void temporary_variable_unset(void)
{
	if (environ == temporary.list)
		environ = temporary.callers;
	lock_release(&temporary.lock);
}
