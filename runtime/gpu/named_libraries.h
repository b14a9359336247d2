/* The libraries that a driver may open by name, which its DT_NEEDED list does not show. */
#pragma once

#include "runtime/libraries/finder.h"

/* Appends each whole string such as "libigc.so.1" in the library's constants. */
void library_list_named(const struct library *library, string_list *names);
