/* What the CUDA Driver API says of a host. The probe writes this to its standard output. */
#pragma once

#include <stdint.h>

#define PROBE_DRIVER_VARIABLE "HOLDALL_PROBE_DRIVER"

enum { REPORT_MOST_DEVICES = 64, PROBE_SECONDS = 120 };

struct cuda_report {
	char failure[400]; /* why the driver cannot be loaded; empty if it can */
	int32_t version;
	int32_t init_result;
	int32_t device_count;
	struct cuda_device {
		int32_t capability;
		char name[60];
	} devices[REPORT_MOST_DEVICES];
};

/* Loads the driver at that path into this process, reports on `fd` and exits. */
_Noreturn void probe_driver(const char *path, int fd);
