/* The library serves programs of glibc and of musl, and compiles with the headers of either. The
 * build includes this file before any other. For i386 the headers must be glibc's. */
#pragma once

#include <features.h>

/* With _GNU_SOURCE, musl before 1.2.4 defines open64 and its like as macros, and the wrappers of
 * those names would get the wrong ones. */
#ifndef __GLIBC__
#undef _GNU_SOURCE
#define _BSD_SOURCE 1
#define _XOPEN_SOURCE 700
extern char **environ;
#endif

#include <dirent.h>
#include <sys/stat.h>

/* With 64-bit sizes and inode numbers, as the kernel gives them. */
#ifdef __GLIBC__
typedef struct stat64 large_stat;
typedef struct dirent64 large_dirent;
#else
typedef struct stat large_stat;
typedef struct dirent large_dirent;
#endif
