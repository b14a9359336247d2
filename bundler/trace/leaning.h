#pragma once

#include "common/base/error.h"

/* Runs a bundle and prints each host file that is part of its program. Fails if there is one, or
 * if the program fails. */
int leaning_test(const char *bundle_path, const string_list *arguments, struct error *err);
