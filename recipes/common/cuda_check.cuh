// Ends a sample at the first CUDA call that fails.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                          \
	do {                                                                 \
		int status = static_cast<int>(call);                         \
		if (status != 0) {                                           \
			std::fprintf(stderr, "%s gave %d\n", #call, status); \
			std::exit(1);                                        \
		}                                                            \
	} while (0)

inline int report(const char *what, int wrong)
{
	std::printf(wrong ? "%s differs from the CPU's in %d places\n" : "%s matches the CPU\n",
		    what, wrong);
	return wrong != 0;
}
