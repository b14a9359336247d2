/* Prints the path at which the resolver finds each library of a program, in load order. */
#include "bundler/resolve/process.h"

#include <stdio.h>

int main(int argc, char **argv)
{
	cleanup(source_free) struct source *source = source_new_host();
	cleanup(resolver_free) struct resolver resolver;
	resolver_init(&resolver, source);
	const struct source_path *program =
		argc == 2 ? source_real(source_given(source, argv[1])) : NULL;
	if (!resolver_elf(&resolver, program))
		return 2;
	const struct process *process = process_start(&resolver, program);
	vector_each (object, &process->objects)
		if (*object != process->program && *object != process->interpreter)
			puts((*object)->path->text);
	return process->problems.count > 0;
}
