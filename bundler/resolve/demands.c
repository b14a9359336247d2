#include "bundler/resolve/demands.h"

#include "bundler/resolve/bindings.h"
#include "bundler/resolve/uses.h"
#include "common/base/text.h"

#include <sys/param.h>

/* The demands that a file's imports would make, if its libc is of the kind that has them. */
static uint32_t demands_of_imports(const string_list *imports)
{
	static const struct {
		const char *name;
		uint32_t flag;
	} functions[] = {
		{ "time", DEMAND_VSYSCALL },	     { "gettimeofday", DEMAND_VSYSCALL },
		{ "sched_getcpu", DEMAND_VSYSCALL }, { "stat", DEMAND_SMALL_INODES },
		{ "lstat", DEMAND_SMALL_INODES },    { "readdir", DEMAND_SMALL_INODES },
		{ "__xstat", DEMAND_SMALL_INODES },  { "__lxstat", DEMAND_SMALL_INODES },
		{ "fstat", DEMAND_SMALL_INODES },    { "__fxstat", DEMAND_SMALL_INODES },
	};
	uint32_t flags = 0;
	for (size_t i = 0; i < COUNT(functions); i++)
		if (string_list_has(imports, functions[i].name))
			flags |= functions[i].flag;
	return flags;
}

struct demands demands_of(const struct process *process)
{
	struct demands demands = { 0 };
	uint32_t possible = 0;
	bool is_glibc = process->loader && process->loader->libc == LIBC_GLIBC;
	if (is_glibc && process->program->elf->machine == EM_386)
		possible |= DEMAND_SMALL_INODES;

	for (size_t i = 0; i < process->start_count; i++) {
		const struct elf_facts *elf = process->objects.items[i]->elf;
		bool is_libc = elf->soname && text_equal(elf->soname, "libc.so.6");
		/* A program's own note only repeats the libc that it was linked with. */
		if (is_libc || !process->program->elf->interpreter)
			demands.kernel = elf->least_kernel;
		demands.processor_level = MAX(demands.processor_level, elf->processor_level);
		if (is_libc && elf->machine == EM_X86_64 &&
		    !string_list_has(&elf->versions, "GLIBC_2.14")) {
			demands.flags |= DEMAND_VSYSCALL_PERHAPS;
			possible |= DEMAND_VSYSCALL;
		}
	}
	for (size_t i = 0; possible && i < process->start_count; i++) {
		const struct object *object = process->objects.items[i];
		if (!is_part_of_libc(object))
			demands.flags |=
				possible &
				demands_of_imports(
					&resolver_uses(process->resolver, object->real)->imports);
	}
	return demands;
}
