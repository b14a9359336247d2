/* Finds the libraries of the host's drivers. */
#pragma once

#include "runtime/libraries/finder.h"

struct driver_file {
	const char *name; /* that it is opened by; null if by its path */
	const struct library *library;
	bool is_entry; /* a program or an API loader opens it, so its needs must be met */
	bool wants_own_path; /* it finds its compiler and headers from there, as PoCL does */
};

typedef VECTOR(struct driver_file) driver_file_list;

/* Appends what the host has for these `enum driver_kind`s. The finder must have a stamp. */
void drivers_discover(struct finder *finder, uint32_t kinds, driver_file_list *files);
/* Appends NVIDIA's libraries in the folder of this one. */
void drivers_list_neighbours(struct finder *finder, const struct library *library,
			     driver_file_list *files);
/* The variables that change what is found; the list ends with a null. */
extern const char *const driver_variables[];
