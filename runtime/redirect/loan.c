#include "runtime/redirect/loan.h"

#include "runtime/redirect/lock.h"
#include "runtime/redirect/tree.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The environment with one more variable in front. Another thread may still be walking the list
 * after the loan has ended, so it is never freed. */
static struct {
	int lock;
	char text[2 * PATH_MAX];
	char **list;
	size_t capacity;
	char **callers;
} loan;

static bool make_room(size_t count)
{
	if (count <= loan.capacity)
		return true;
	char **larger = calloc(2 * count, sizeof *larger);
	if (!larger)
		return false;
	loan.list = larger;
	loan.capacity = 2 * count;
	return true;
}

bool loan_begin(const char *name, const char *value, bool keeps_callers)
{
	lock_take(&loan.lock);
	size_t count = 0;
	while (environ && environ[count])
		count++;
	if (!make_room(count + 2)) {
		lock_release(&loan.lock);
		return false;
	}
	struct buffer variable = BUFFER_IN(loan.text);
	buffer_add(&variable, name);
	buffer_add(&variable, "=");
	buffer_add(&variable, value);
	const char *callers = keeps_callers ? environment_value(name) : NULL;
	if (callers && *callers && strlen(callers) < PATH_MAX) {
		buffer_add(&variable, ":");
		buffer_add(&variable, callers);
	}

	loan.list[0] = loan.text;
	for (size_t i = 0; i < count; i++)
		loan.list[i + 1] = environ[i];
	loan.list[count + 1] = NULL;
	loan.callers = environ;
	environ = loan.list;
	return true;
}

void loan_end(void)
{
	if (environ == loan.list)
		environ = loan.callers;
	lock_release(&loan.lock);
}
