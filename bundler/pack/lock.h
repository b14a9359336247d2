/* Holds a bundle to its lock file. */
#pragma once

#include "bundler/image/image.h"
#include "bundler/request/lock_file.h"

/* Hashes the image's inputs. The texts go into `pool`. */
int lock_list_inputs(const struct image *image, struct pool *pool, locked_input_list *inputs,
		     struct error *err);
/* Fails if the inputs differ from those of the lock file at `path`, and prints how. */
int lock_compare(const char *path, const struct lock_file *lock, const locked_input_list *inputs,
		 struct error *err);
