#include "bundler/doctor/doctor.h"

#include "bundler/resolve/uses.h"
#include "common/format/bundle.h"
#include "common/system/machines.h"
#include "runtime/gpu/drivers.h"

#include <unistd.h>

/* holdall can load the driver itself, and so need not run a bundle's probe. */
static void probe_in_process(const char *root, const char *driver)
{
	probe_driver(driver, STDOUT_FILENO);
}

static void examine(const struct drivers *drivers, const cuda_file_list *files,
		    struct findings *findings)
{
	const struct prober prober = { .probe = probe_in_process };
	bool can_ask = drivers->kinds && text_equal(machine_name(drivers->machine), MACHINE_NAME);
	drivers_examine(drivers, files, can_ask ? &prober : NULL, findings);
}

void doctor_examine_gpu(const struct examination *examination, const struct process *process)
{
	cleanup_vector cuda_file_list files = { 0 };
	vector_each (object, &process->objects) {
		const struct elf_uses *uses = resolver_uses(examination->resolver, (*object)->real);
		if (!uses->has_cuda)
			continue;
		struct cuda_file file = uses->cuda;
		file.path = (*object)->real->text;
		file.is_vital = true;
		vector_push(&files, file);
	}
	struct drivers drivers = { .machine = process->program->elf->machine,
				   .kinds = DRIVER_CUDA,
				   .requires_gpu = process_needs_at_start(process, CUDA_DRIVER) };
	/* Unlike a bundle, a program cannot say whether it does without a GPU. */
	vector_each (file, &files)
		if (file->targets.count)
			drivers.requires_gpu = true;
	if (files.count || drivers.requires_gpu)
		examine(&drivers, &files, examination->findings);
}

void doctor_examine_bundles_gpu(const struct examination *examination, const char *host_path)
{
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	if (bundle_open(host_path, &bundle, &(struct error){ 0 }) == 0)
		examine(&bundle.launch.drivers, &bundle.launch.cuda_files, examination->findings);
}
