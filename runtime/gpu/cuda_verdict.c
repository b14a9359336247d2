#include "runtime/gpu/cuda_verdict.h"

#include "common/base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

/* From cuda.h. */
enum {
	CUDA_STUB_LIBRARY = 34,
	CUDA_SYSTEM_NOT_READY = 802,
	CUDA_DRIVER_MISMATCH = 803,
	CUDA_COMPAT_UNSUPPORTED = 804
};

enum { LEAST_FOR_ZSTD = 12040 };

/* The first driver branch for a CUDA version. */
static const char *driver_for(uint32_t version, struct findings *findings)
{
	/* A Jetson's driver comes only with its system. */
	if (version && access("/etc/nv_tegra_release", F_OK) == 0)
		return findings_format(findings, "a JetPack with CUDA %s or later",
				       cuda_version_text(version).text);
	static const uint16_t branches[][2] = {
		{ 9000, 384 },	{ 9010, 390 },	{ 9020, 396 },	{ 10000, 410 }, { 10010, 418 },
		{ 10020, 440 }, { 11000, 450 }, { 11010, 455 }, { 11020, 460 }, { 11030, 465 },
		{ 11040, 470 }, { 11050, 495 }, { 11060, 510 }, { 11070, 515 }, { 11080, 520 },
		{ 12000, 525 }, { 12010, 530 }, { 12020, 535 }, { 12030, 545 }, { 12040, 550 },
		{ 12050, 555 }, { 12060, 560 }, { 12080, 570 }, { 12090, 575 }, { 13000, 580 }
	};
	for (size_t i = 0; i < COUNT(branches); i++)
		if (branches[i][0] == version)
			return findings_format(findings, "NVIDIA's driver %u or later",
					       branches[i][1]);
	if (!version)
		return "NVIDIA's driver";
	return findings_format(findings, "an NVIDIA driver for CUDA %s or later",
			       cuda_version_text(version).text);
}

/* Since CUDA 11, any driver of a major version runs the SASS of all its minor ones. */
static uint32_t least_for_sass(uint32_t version)
{
	return version >= 11000 ? version / 1000 * 1000 : version;
}

static bool serves(const struct cuda_file *file, int capability, bool as_ptx)
{
	vector_each (target, &file->targets)
		if (target->is_ptx == as_ptx && cuda_target_serves(*target, (unsigned)capability))
			return true;
	return false;
}

/* Whether the driver has to decompress the code for these devices, or for any if none is known. */
static bool needs_zstd(const struct cuda_file *file, const struct cuda_report *report)
{
	vector_each (target, &file->targets) {
		if (target->is_zstd && report->device_count == 0)
			return true;
		for (int i = 0; target->is_zstd && i < report->device_count; i++) {
			int capability = report->devices[i].capability;
			bool is_passed_over = target->is_ptx && serves(file, capability, false);
			if (!is_passed_over && cuda_target_serves(*target, (unsigned)capability))
				return true;
		}
	}
	return false;
}

/* No driver compiles PTX that is newer than itself, so the rule for SASS does not hold where only
 * PTX serves. */
static uint32_t least_for_code(const struct cuda_file *file, const struct cuda_report *report)
{
	for (int i = 0; i < report->device_count; i++)
		if (serves(file, report->devices[i].capability, false))
			return least_for_sass(file->version);
	for (int i = 0; i < report->device_count; i++)
		if (serves(file, report->devices[i].capability, true))
			return file->version;
	return least_for_sass(file->version);
}

/* The oldest driver that runs the file on these devices. */
static uint32_t least_driver(const struct cuda_file *file, const struct cuda_report *report)
{
	uint32_t least = least_for_code(file, report);
	return needs_zstd(file, report) ? MAX(least, LEAST_FOR_ZSTD) : least;
}

/* The file that needs the newest driver. A plug-in may never be loaded, so it counts only if no
 * vital file makes a demand. */
static const struct cuda_file *most_demanding(const cuda_file_list *files,
					      const struct cuda_report *report)
{
	bool only_vital = false;
	vector_each (file, files)
		if (file->is_vital && least_driver(file, report))
			only_vital = true;
	const struct cuda_file *most = NULL;
	vector_each (file, files)
		if ((file->is_vital || !only_vital) &&
		    (!most || least_driver(file, report) > least_driver(most, report)))
			most = file;
	return most;
}

bool cuda_driver_is_too_old(const cuda_file_list *files, const struct cuda_report *report)
{
	const struct cuda_file *file = most_demanding(files, report);
	return file && report->version > 0 &&
	       (uint32_t)report->version < least_driver(file, report);
}

struct cuda_check {
	const cuda_file_list *files;
	const struct cuda_host *host;
	enum severity severity;
	bool requires_gpu;
	struct findings *findings;
};

/* For a host with no GPU to use. */
static void add(const struct cuda_check *check, const char *code, const char *message,
		const char *cure)
{
	enum severity severity = check->severity;
	if (!check->requires_gpu)
		severity = MIN(severity, SEVERITY_WARNING);
	findings_add(check->findings, code, severity, message, cure);
}

static void explain_old_driver(const struct cuda_check *check, const struct cuda_file *file,
			       const char *install)
{
	struct findings *findings = check->findings;
	const struct cuda_report *report = &check->host->report;
	const char *cause = "has GPU code that is compressed with zstd";
	if ((uint32_t)report->version < least_for_code(file, report))
		cause = findings_format(findings, "was built with CUDA %s",
					cuda_version_text(file->version).text);
	findings_add(
		findings, "driver-too-old", check->severity,
		findings_format(findings, "%s %s, and this host's driver is for CUDA %s",
				path_name(file->path), cause,
				cuda_version_text((uint32_t)report->version).text),
		findings_format(findings,
				"%s, or the cuda-compat package on a data-centre GPU or a Jetson",
				install));
}

static void explain_no_device(const struct cuda_check *check)
{
	struct findings *findings = check->findings;
	int result = check->host->report.init_result;
	const char *visible = getenv("CUDA_VISIBLE_DEVICES");
	static const char *const nodes[] = { "/dev/nvidiactl",	     "/dev/nvidia0",
					     "/dev/nvidia-uvm",	     "/dev/dxg",
					     "/dev/nvmap",	     "/dev/nvhost-ctrl-gpu",
					     "/dev/nvgpu/igpu0/ctrl" };
	for (size_t i = 0; i < COUNT(nodes); i++)
		if (access(nodes[i], R_OK | W_OK) < 0 && errno != ENOENT) {
			add(check, "no-device",
			    findings_format(findings, "you do not have permission to use %s",
					    nodes[i]),
			    "join the group that owns it, often video or render, and log in again");
			return;
		}
	if (visible)
		add(check, "no-device",
		    findings_format(findings,
				    "no CUDA device is visible with CUDA_VISIBLE_DEVICES='%s'",
				    visible),
		    "unset it, or specify a device that nvidia-smi -L lists");
	else if (result == CUDA_SYSTEM_NOT_READY)
		add(check, "no-device", "the CUDA devices are not ready",
		    "start nvidia-fabricmanager");
	else
		add(check, "no-device",
		    findings_format(findings,
				    "NVIDIA's driver finds no CUDA device (cuInit returns %d)",
				    result),
		    "check that nvidia-smi lists one; a container needs --gpus all, and a sandbox "
		    "needs --allow gpu");
}

/* Returns false if it found a problem. */
static bool check_driver(const struct cuda_check *check)
{
	struct findings *findings = check->findings;
	const struct library *driver = check->host->driver;
	const struct cuda_report *report = &check->host->report;
	const struct cuda_file *file = most_demanding(check->files, report);
	const char *install =
		findings_format(findings, "install %s",
				driver_for(file ? least_driver(file, report) : 0, findings));
	if (!driver)
		add(check, "no-driver", "this host has no NVIDIA driver (libcuda.so.1)",
		    findings_format(findings, "%s, or run the container with --gpus all", install));
	else if (!check->host->was_asked)
		return false;
	else if (*report->failure)
		add(check, "no-driver",
		    findings_format(findings, "the driver %s cannot be used: %s", driver->path,
				    report->failure),
		    install);
	else if (report->init_result == CUDA_STUB_LIBRARY)
		add(check, "no-driver",
		    findings_format(findings, "%s is the toolkit's stub for linking, not a driver",
				    driver->path),
		    findings_format(findings, "remove it, and %s", install));
	else if (file && cuda_driver_is_too_old(check->files, report))
		explain_old_driver(check, file, install);
	else if (report->init_result == CUDA_DRIVER_MISMATCH ||
		 report->init_result == CUDA_COMPAT_UNSUPPORTED)
		add(check, "no-driver",
		    findings_format(
			    findings,
			    "%s does not match the kernel's NVIDIA module (cuInit returns %d)",
			    driver->path, report->init_result),
		    "reboot if the driver was upgraded, or remove any compat directory from the "
		    "library path");
	else if (report->device_count == 0)
		explain_no_device(check);
	else
		return true;
	return false;
}

static void check_code(const struct cuda_check *check, const struct cuda_file *file)
{
	struct findings *findings = check->findings;
	const struct cuda_report *report = &check->host->report;
	const struct cuda_device *unserved = NULL;
	bool serves_any = false;
	for (const struct cuda_device *device = report->devices;
	     device < report->devices + report->device_count; device++) {
		if (serves(file, device->capability, false) ||
		    serves(file, device->capability, true))
			serves_any = true;
		else if (!unserved)
			unserved = device;
	}
	if (!unserved || file->targets.count == 0)
		return;
	cleanup_free char *targets = cuda_targets_text(file);
	enum severity severity = check->severity;
	if (!file->is_vital || serves_any)
		severity = MIN(severity, SEVERITY_WARNING);
	findings_add(
		findings, "no-kernel-image", severity,
		findings_format(findings,
				"%s has GPU code for %s, and none for this host's %.59s (sm_%d)",
				path_name(file->path), targets,
				*unserved->name ? unserved->name : "GPU", unserved->capability),
		findings_format(findings,
				"build it with nvcc -gencode arch=compute_%1$d,code=sm_%1$d (or "
				"-arch=sm_%1$d)",
				unserved->capability));
}

static enum severity severity_for(const cuda_file_list *files)
{
	vector_each (file, files)
		if (file->targets.count)
			return SEVERITY_ERROR;
	/* A program that only knows the driver's name, as ffmpeg does, works without it. */
	return files->count ? SEVERITY_WARNING : SEVERITY_INFO;
}

void cuda_verdict(const cuda_file_list *files, const struct cuda_host *host, bool requires_gpu,
		  struct findings *findings)
{
	const struct cuda_check check = { .files = files,
					  .host = host,
					  .severity = requires_gpu ? SEVERITY_ERROR :
								     severity_for(files),
					  .requires_gpu = requires_gpu,
					  .findings = findings };
	if (!check_driver(&check))
		return;
	findings_add(
		findings, "gpu", SEVERITY_INFO,
		findings_format(findings,
				"%s is a %sdriver for CUDA %s; device 0 of %d is %.59s (sm_%d)",
				host->driver->path,
				host->is_forward_compatible ? "forward-compatible " : "",
				cuda_version_text((uint32_t)host->report.version).text,
				host->report.device_count, host->report.devices[0].name,
				host->report.devices[0].capability),
		"");
	vector_each (file, files)
		check_code(&check, file);
}
