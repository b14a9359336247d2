#include "bundler/resolve/demands.h"

#include "bundler/elf/symbols.h"
#include "bundler/resolve/bindings.h"
#include "common/base/text.h"

#include <sys/param.h>

static void note_import(void *context, const struct elf_symbol *symbol)
{
	static const struct {
		const char *name;
		uint32_t flag;
	} telling[] = {
		{ "time", DEMAND_VSYSCALL },	     { "gettimeofday", DEMAND_VSYSCALL },
		{ "sched_getcpu", DEMAND_VSYSCALL }, { "stat", DEMAND_SMALL_INODES },
		{ "lstat", DEMAND_SMALL_INODES },    { "readdir", DEMAND_SMALL_INODES },
		{ "__xstat", DEMAND_SMALL_INODES },  { "__lxstat", DEMAND_SMALL_INODES },
		{ "fstat", DEMAND_SMALL_INODES },    { "__fxstat", DEMAND_SMALL_INODES },
	};
	for (size_t i = 0; i < COUNT(telling) && !symbol->is_defined; i++)
		if (text_equal(symbol->name, telling[i].name))
			*(uint32_t *)context |= telling[i].flag;
}

struct demands demands_of(const struct process *process)
{
	struct demands demands = { 0 };
	bool is_glibc = process->loader && process->loader->libc == LIBC_GLIBC;
	uint32_t possible =
		is_glibc && process->program->elf->machine == EM_386 ? DEMAND_SMALL_INODES : 0;
	for (size_t i = 0; i < process->start_count; i++) {
		const struct elf_facts *elf = process->objects.items[i]->elf;
		bool is_libc = text_equal(elf->soname ?: "", "libc.so.6");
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

	uint32_t imported = 0;
	for (size_t i = 0; possible && i < process->start_count; i++) {
		const struct object *object = process->objects.items[i];
		cleanup(elf_image_close) struct elf_image image;
		if (resolver_open_image(process->resolver, object->real, &image) == 0 &&
		    !is_part_of_libc(object))
			elf_each_symbol(&image, note_import, &imported);
	}
	demands.flags |= imported & possible;
	return demands;
}
