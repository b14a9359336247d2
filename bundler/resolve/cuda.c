#include "bundler/resolve/cuda.h"

#include "bundler/elf/fatbin.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/system/driver_names.h"

#include <stdlib.h>

static uint32_t version_in_name(const char *name)
{
	const char *digits = name ? text_after(path_name(name), "libcudart.so.") : NULL;
	char *rest;
	unsigned long major = digits ? strtoul(digits, &rest, 10) % 100 : 0;
	return major ? (uint32_t)(1000 * major +
				  (*rest == '.' ? strtoul(rest + 1, NULL, 10) % 100 * 10 : 0)) :
		       0;
}

bool cuda_describe(const struct resolver *resolver, const struct object *object,
		   struct cuda_file *file)
{
	*file = (struct cuda_file){ .is_vital = object->at_start };
	cleanup(elf_image_close) struct elf_image image;
	bool has_code = resolver_open_image(resolver, object->real, &image) == 0 &&
			fatbin_read(&image, file);
	file->version = version_in_name(object->real)		     ?:
				version_in_name(object->elf->soname) ?:
								       file->version;
	return has_code || file->version;
}

bool cuda_names_driver(const struct resolver *resolver, const struct object *object)
{
	cleanup(elf_image_close) struct elf_image image;
	return resolver_open_image(resolver, object->real, &image) == 0 &&
	       (elf_image_section_contains(&image, ".rodata", "libcuda.so") ||
		elf_image_section_contains(&image, ".rodata", "libnvidia-ml.so"));
}

bool cuda_is_linked(const struct process *process)
{
	vector_each (need, &process->host_needs)
		if (need->at_start && text_equal(need->name, CUDA_DRIVER))
			return true;
	return false;
}
