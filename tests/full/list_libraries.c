/* Prints the path at which the resolver finds each library of a program, in load order. */
#include "bundler/resolve/process.h"

#include <stdio.h>

int main(int argc, char **argv)
{
	cleanup(source_free) struct source source = { 0 };
	cleanup(resolver_free) struct resolver resolver;
	resolver_init(&resolver, &source);
	if (argc != 2 || !resolver_elf(&resolver, argv[1]))
		return 2;
	const struct process *process = process_start(&resolver, argv[1]);
	vector_each (object, &process->objects)
		if (*object != process->program && *object != process->interpreter)
			puts((*object)->path);
	return process->problems.count > 0;
}
