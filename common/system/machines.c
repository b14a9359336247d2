#include "common/system/machines.h"

#include "common/base/text.h"

#include <elf.h>

static const struct machine machines[] = {
	{
		.number = EM_X86_64,
		.family = EM_X86_64,
		.word_size = 8,
		.ld_cache_flags = { 0x0303, 0x0303 },
		.name = "x86_64",
		.title = "x86-64",
		.platform = "x86_64",
		.debian_name = "amd64",
		.oci_name = "amd64",
		.glibc_loader = "/lib64/ld-linux-x86-64.so.2",
		.musl_loader = "/lib/ld-musl-x86_64.so.1",
	},
	{
		.number = EM_386,
		.family = EM_X86_64,
		.word_size = 4,
		.ld_cache_flags = { 0x0001, 0x0003 },
		.name = "i386",
		.title = "i386",
		.platform = "i686",
		.debian_name = "i386",
		.oci_name = "386",
		.glibc_loader = "/lib/ld-linux.so.2",
		.musl_loader = "/lib/ld-musl-i386.so.1",
	},
	{
		.number = EM_AARCH64,
		.family = EM_AARCH64,
		.word_size = 8,
		.ld_cache_flags = { 0x0a03, 0x0a03 },
		.name = "aarch64",
		.title = "AArch64",
		.platform = "aarch64",
		.debian_name = "arm64",
		.oci_name = "arm64",
		.glibc_loader = "/lib/ld-linux-aarch64.so.1",
		.musl_loader = "/lib/ld-musl-aarch64.so.1",
	},
};

const struct machine *machine_find(uint32_t number)
{
	for (size_t i = 0; i < COUNT(machines); i++)
		if (machines[i].number == number)
			return &machines[i];
	return NULL;
}

const struct machine *machine_of_debian(const char *debian_name)
{
	for (size_t i = 0; i < COUNT(machines); i++)
		if (text_equal(machines[i].debian_name, debian_name))
			return &machines[i];
	return NULL;
}

const struct machine *machine_of_host(void)
{
	const struct machine *machine = machines;
	while (!text_equal(machine->name, MACHINE_NAME))
		machine++;
	return machine;
}

const char *machine_name(uint32_t number)
{
	const struct machine *machine = machine_find(number);
	return machine ? machine->name : NULL;
}

uint32_t machine_family(uint32_t number)
{
	const struct machine *machine = machine_find(number);
	return machine ? machine->family : number;
}

bool machine_is_native(uint32_t number)
{
	const char *family = machine_name(machine_family(number));
	return family && text_equal(family, MACHINE_NAME);
}
