#include "runtime/probe/report.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

#define FUNCTION(name, ...) int (*name)(__VA_ARGS__) = (int (*)(__VA_ARGS__))dlsym(driver, #name)

static void ask_devices(void *driver, struct cuda_report *report)
{
	FUNCTION(cuDeviceGetCount, int *);
	FUNCTION(cuDeviceGet, int *, int);
	FUNCTION(cuDeviceGetAttribute, int *, int, int);
	FUNCTION(cuDeviceGetName, char *, int, int);
	int count = 0;
	if (!cuDeviceGetCount || !cuDeviceGetAttribute || cuDeviceGetCount(&count) != 0)
		return;
	for (int i = 0; i < count && i < REPORT_MOST_DEVICES; i++) {
		struct cuda_device *device = &report->devices[report->device_count++];
		int handle = i, major = 0, minor = 0;
		if (cuDeviceGet)
			cuDeviceGet(&handle, i);
		cuDeviceGetAttribute(&major, CAPABILITY_MAJOR, handle);
		cuDeviceGetAttribute(&minor, CAPABILITY_MINOR, handle);
		device->capability = 10 * major + minor;
		if (cuDeviceGetName)
			cuDeviceGetName(device->name, sizeof device->name - 1, handle);
	}
}

static const char *ask(const char *path, struct cuda_report *report)
{
	void *driver = dlopen(path, RTLD_NOW);
	if (!driver)
		return dlerror();
	FUNCTION(cuDriverGetVersion, int *);
	FUNCTION(cuInit, unsigned);
	if (!cuDriverGetVersion || !cuInit)
		return "it has no cuInit";
	cuDriverGetVersion(&report->version);
	report->init_result = cuInit(0);
	if (report->init_result == 0)
		ask_devices(driver, report);
	return "";
}

void probe_driver(const char *path, int fd)
{
	static struct cuda_report report;
	alarm(PROBE_SECONDS);
	strncpy(report.failure, ask(path, &report), sizeof report.failure - 1);
	_exit(write(fd, &report, sizeof report) != sizeof report);
}
