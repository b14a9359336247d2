#include "runtime/checkup/processor.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>

static bool has_all(unsigned present, unsigned wanted)
{
	return (present & wanted) == wanted;
}

/* __builtin_cpu_supports would ask the processor at every start, from a constructor. */
unsigned processor_level(void)
{
	enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xe6 };
	unsigned unused, basic = 0, extended = 0, structured = 0, saved = 0;
	__get_cpuid(1, &unused, &unused, &basic, &unused);
	__get_cpuid(0x80000001, &unused, &unused, &extended, &unused);
	__get_cpuid_count(7, 0, &unused, &structured, &unused, &unused);
	if (basic & bit_OSXSAVE)
		__asm__("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));

	if (!has_all(basic, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT |
				    bit_CMPXCHG16B) ||
	    !(extended & bit_LAHF_LM))
		return 1;
	if (!has_all(basic, bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) ||
	    !has_all(structured, bit_AVX2 | bit_BMI | bit_BMI2) || !(extended & bit_LZCNT) ||
	    !has_all(saved, SAVES_AVX))
		return 2;
	unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL;
	return has_all(structured, avx512) && has_all(saved, SAVES_AVX512) ? 4 : 3;
}

bool processor_runs_i386(void)
{
	enum { I386_EXIT = 1 };
	pid_t child = fork();
	if (child == 0) {
		setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
		__asm__ volatile("int $0x80" : : "a"(I386_EXIT), "b"(0));
		_exit(1);
	}
	int status;
	return child < 0 || waitpid(child, &status, 0) < 0 || status == 0;
}
#else
unsigned processor_level(void)
{
	return 1;
}

bool processor_runs_i386(void)
{
	return false;
}
#endif
