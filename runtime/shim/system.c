#include "runtime/shim/system.h"

void print(int fd, const char *text)
{
	size_t length = 0;
	while (text[length])
		length++;
	SYSTEM_CALL(write, fd, text, length);
}

void die(const char *object, const char *problem)
{
	print(2, "holdall: ");
	print(2, object);
	print(2, ": ");
	print(2, problem);
	print(2, "\n");
	for (;;)
		SYSTEM_CALL(exit_group, 125);
}
