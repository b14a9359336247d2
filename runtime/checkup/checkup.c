#include "runtime/checkup/checkup.h"

#include "common/base/files.h"
#include "common/format/gaps.h"
#include "common/format/verify.h"
#include "common/system/machines.h"
#include "runtime/checkup/processor.h"
#include "runtime/libraries/host_libraries.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/utsname.h>

static void check_kernel(uint32_t needed, struct findings *findings)
{
	struct utsname system;
	if (!needed || uname(&system) < 0)
		return;
	uint32_t running = 0;
	char *rest = system.release;
	for (int part = 0; part < 3; part++) {
		unsigned long number = strtoul(rest, &rest, 10);
		running = running << 8 | (uint32_t)MIN(number, 255);
		if (*rest == '.')
			rest++;
	}
	if (running < needed)
		findings_add(findings, "kernel-too-old", SEVERITY_ERROR,
			     findings_format(
				     findings, "its libc requires Linux %u.%u.%u, and this is %s",
				     needed >> 16, needed >> 8 & 255, needed & 255, system.release),
			     "use a newer kernel, or pack it --from an older distribution");
}

static void check_vsyscall(uint32_t flags, struct findings *findings)
{
	if (!(flags & DEMAND_VSYSCALL_PERHAPS))
		return;
	cleanup_free char *maps = read_text_at(AT_FDCWD, "/proc/self/maps", 1 << 20);
	if (maps && !strstr(maps, "[vsyscall]"))
		findings_add(findings, "no-vsyscall",
			     (flags & DEMAND_VSYSCALL) ? SEVERITY_ERROR : SEVERITY_WARNING,
			     "its glibc is older than 2.14 and crashes when it reads the time, as "
			     "this kernel has no vsyscall page",
			     "boot with vsyscall=xonly, or pack it --from a root with glibc 2.14 "
			     "or later");
}

void checkup_demands(const struct demands *demands, bool thorough, struct findings *findings)
{
	check_kernel(demands->kernel, findings);
	check_vsyscall(demands->flags, findings);
	unsigned level = demands->processor_level > 1 ? processor_level() : 1;
	if (level < demands->processor_level)
		findings_add(
			findings, "instruction-set", SEVERITY_ERROR,
			findings_format(findings,
					"it requires an x86-64-v%u CPU, and this one is x86-64-v%u",
					demands->processor_level, level),
			"run it on a newer CPU, or use a build for the x86-64 baseline");
	struct stat here;
	if ((demands->flags & DEMAND_SMALL_INODES) &&
	    (thorough || (stat(".", &here) == 0 && here.st_ino > UINT32_MAX)))
		findings_add(findings, "small-inodes", SEVERITY_WARNING, "it " SMALL_INODES_MESSAGE,
			     SMALL_INODES_CURE);
}

void checkup_architecture(uint32_t machine, struct findings *findings)
{
	if (!machine_is_native(machine))
		findings_add(findings, "wrong-architecture", SEVERITY_ERROR,
			     findings_format(findings,
					     "it is for %s, and this machine is " MACHINE_NAME,
					     machine_name(machine)),
			     "run it on such a machine, or under qemu-user");
}

void checkup_machine(uint32_t machine, struct findings *findings)
{
	checkup_architecture(machine, findings);
	if (machine == EM_386 && machine_is_native(machine) && !processor_runs_i386())
		findings_add(findings, "no-32-bit-support", SEVERITY_ERROR, NO_I386_MESSAGE,
			     NO_I386_CURE);
}

static void check_gaps(const struct manifest *manifest, struct findings *findings)
{
	vector_each (code, &manifest->gaps)
		findings_add(findings, FINDING_INCOMPLETE, SEVERITY_WARNING,
			     findings_format(findings, "it was packed without %s",
					     gap_text(*code) ?: *code),
			     "try a real job with 'holdall test', or pack it again and follow "
			     "pack's warning");
}

void checkup_open_bundle(struct bundle *bundle, struct findings *findings)
{
	struct error err;
	const struct launch *launch = &bundle->launch;
	if (!bundle_is_launcher(bundle) && bundle_verify_bytes(bundle, &err) < 0)
		findings_add_error(findings, "damaged", &err);
	else
		findings_add(findings, "intact", SEVERITY_INFO,
			     findings_format(findings, "the bundle of %s is intact", launch->name),
			     "");
	check_gaps(&bundle->manifest, findings);
	if (machine_is_native(launch->machine))
		checkup_demands(&launch->demands, true, findings);
	checkup_machine(launch->machine, findings);
	if (host_libraries_link(launch, NULL, NULL, &err) < 0)
		findings_add_error(findings, "missing-library", &err);
}

void checkup_bundle(const char *path, struct findings *findings)
{
	struct error err;
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	if (bundle_open(path, &bundle, &err) == 0) {
		checkup_open_bundle(&bundle, findings);
		return;
	}
	bool is_damaged = err.kind == ERROR_BUNDLE_DAMAGED || err.kind == ERROR_BUNDLE_TOO_NEW;
	findings_add_error(findings, is_damaged ? "damaged" : "truncated", &err);
}
