/* Compares the GPU code of a program with what a host's driver and devices can run. */
#pragma once

#include "runtime/checkup/findings.h"
#include "runtime/gpu/cuda_host.h"

bool cuda_driver_is_too_old(const cuda_file_list *files, const struct cuda_report *report);
/* A host with no GPU to use is an error only if the program requires one. */
void cuda_verdict(const cuda_file_list *files, const struct cuda_host *host, bool requires_gpu,
		  struct findings *findings);
