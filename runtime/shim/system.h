/* The shim's view of the processor and the kernel. It has no libc and no relocations. */
#pragma once

#include <asm/unistd.h>
#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

typedef unsigned long word;

#if __SIZEOF_POINTER__ == 8
#define ELF(type) Elf64_##type
#else
#define ELF(type) Elf32_##type
#endif

/* In system_call.S. A result from -4095 to -1 is an error. */
long system_call(long number, word a, word b, word c, word d, word e, word f);
#define SYSTEM_CALL(name, ...) SYSTEM_CALL_(__NR_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define SYSTEM_CALL_(number, a, b, c, d, e, f, ...) \
	system_call(number, (word)(a), (word)(b), (word)(c), (word)(d), (word)(e), (word)(f))

static inline bool is_error(word result)
{
	return result > -4096UL;
}

static inline word map_memory(word address, word size, int protection, int flags, long fd,
			      word offset)
{
#ifdef __NR_mmap2
	return (word)SYSTEM_CALL(mmap2, address, size, protection, flags, fd, offset / 4096);
#else
	return (word)SYSTEM_CALL(mmap, address, size, protection, flags, fd, offset);
#endif
}

void print(int fd, const char *text);
/* Prints "holdall: OBJECT: PROBLEM" and exits as a bundle does when it fails. */
_Noreturn void die(const char *object, const char *problem);
