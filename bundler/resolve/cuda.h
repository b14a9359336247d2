/* What a process has to do with CUDA. */
#pragma once

#include "bundler/resolve/process.h"
#include "common/format/cuda_code.h"

/* Whether the object holds GPU code or is CUDA's runtime; if so, describes it, but for its path. */
bool cuda_describe(const struct resolver *resolver, const struct object *object,
		   struct cuda_file *file);
/* Whether it holds the name of NVIDIA's driver, to load it at run time. */
bool cuda_names_driver(const struct resolver *resolver, const struct object *object);
/* Whether the process cannot start without that driver. */
bool cuda_is_linked(const struct process *process);
