#include "bundler/resolve/uses.h"

#include "bundler/elf/fatbin.h"
#include "bundler/elf/symbols.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"

#include <stdlib.h>

const char *const starting_functions[] = {
	"exec[lv]*",  "*spawn*",	"system",    "popen",
	"*QProcess*", "g_subprocess_*", "pipecmd_*", NULL,
};

/* Such as 12040 for "libcudart.so.12.4.127"; 0 for any other library. */
static uint32_t cuda_runtime_version(const char *name)
{
	const char *digits = name ? text_after(name, "libcudart.so.") : NULL;
	if (!digits)
		return 0;
	char *rest;
	unsigned long major = strtoul(digits, &rest, 10) % 100;
	unsigned long minor = *rest == '.' ? strtoul(rest + 1, NULL, 10) % 100 : 0;
	return major ? (uint32_t)(1000 * major + 10 * minor) : 0;
}

static void read_cuda(const struct elf_image *image, const char *name, const char *soname,
		      struct elf_uses *uses)
{
	uses->has_cuda = fatbin_read(image, &uses->cuda);
	uint32_t version = cuda_runtime_version(name);
	if (!version)
		version = cuda_runtime_version(soname);
	if (version) {
		uses->has_cuda = true;
		uses->cuda.version = version;
	}
	if (!uses->has_cuda)
		uses->names_cuda_driver =
			elf_image_section_contains(image, ".rodata", "libcuda.so") ||
			elf_image_section_contains(image, ".rodata", "libnvidia-ml.so");
}

struct symbol_reading {
	struct elf_uses *uses;
	struct pool *pool;
	bool may_be_driver;
};

static void note_symbol(void *context, const struct elf_symbol *symbol)
{
	const struct symbol_reading *reading = context;
	if (!symbol->is_defined)
		vector_push(&reading->uses->imports, pool_copy(reading->pool, symbol->name));
	else if (reading->may_be_driver && is_driver_entry_point(symbol->name))
		reading->uses->has_driver_entry_point = true;
}

const struct elf_uses *resolver_uses(struct resolver *resolver, const struct source_path *real)
{
	struct elf_uses *uses = table_get(&resolver->elf_uses, real->key);
	if (uses)
		return uses;
	uses = pool_new(&resolver->pool, struct elf_uses);
	pool_adopt(&resolver->pool, &uses->imports);
	pool_adopt(&resolver->pool, &uses->cuda.targets);
	table_put(&resolver->elf_uses, real->key, uses);

	const struct elf_facts *elf = resolver_elf(resolver, real);
	cleanup(elf_image_close) struct elf_image image;
	if (open_elf_image(real, &image) < 0 || !elf)
		return uses;
	struct symbol_reading reading = { .uses = uses,
					  .pool = &resolver->pool,
					  .may_be_driver = driver_kind_of(real->name) };
	elf_each_symbol(&image, note_symbol, &reading);
	read_cuda(&image, real->name, elf->soname, uses);
	uses->names_verbs = string_list_has(&uses->imports, "dlopen") &&
			    elf_image_section_contains(&image, ".rodata", "libibverbs.so");
	return uses;
}

uint32_t resolver_driver_kind(struct resolver *resolver, const struct source_path *path)
{
	const struct source_path *real = source_real(path) ?: path;
	uint32_t kind = driver_kind_of(path->name) | driver_kind_of(real->name);
	if (!kind || driver_name_is_certain(path->name) || driver_name_is_certain(real->name))
		return kind;
	return resolver_uses(resolver, real)->has_driver_entry_point ? kind : 0;
}
