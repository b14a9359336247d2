/* Finds and wants the compilers of jit.c, and the files that they read. */
#pragma once

#include "bundler/gather/gathering.h"

struct jit_tools {
	const struct gathering *so_far;
	struct wants *wants;
	const char *user; /* what compiles with them, such as "Triton" */
	const struct file_reason *reason;
};

/* Whether it is a script that the user wrote, and not a module of an installed package. */
bool jit_is_own_script(const struct gathering *so_far, const struct part *part);

/* The program of that name for the package that holds `module`; null if none is installed. */
const struct source_path *jit_find_program(const struct gathering *so_far,
					   const struct source_path *module, const char *name);
void jit_want_program(const struct jit_tools *tools, const struct source_path *program);

/* For a C or C++ compiler: what it takes to build a Python module. */
void jit_want_headers(const struct jit_tools *tools, const struct source_path *compiler);
/* For ptxas: the toolkit's mathematical functions. */
void jit_want_libdevice(const struct jit_tools *tools, const struct source_path *ptxas);

/* If a linker script names a library by its path, the linker is to read the bundle's copy. */
void jit_serve_to_linker(const struct gathering *so_far, const struct mention *mention,
			 struct wants *wants);
