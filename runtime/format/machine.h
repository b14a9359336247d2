/* The machine that this code is compiled for, as machine_name calls it. */
#pragma once

#if defined(__x86_64__)
#define MACHINE_NAME "x86_64"
#elif defined(__i386__)
#define MACHINE_NAME "i386"
#elif defined(__aarch64__)
#define MACHINE_NAME "aarch64"
#endif
