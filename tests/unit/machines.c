#include "tests/support/unit.h"

#include "common/system/machines.h"

#include <elf.h>

TEST(a_machine_is_found_by_its_elf_number)
{
	CHECK_TEXT(machine_name(EM_X86_64), "x86_64");
	CHECK_TEXT(machine_name(EM_AARCH64), "aarch64");
	const struct machine *narrow = machine_find(EM_386);
	CHECK(narrow && narrow->word_size == 4);
	CHECK_TEXT(narrow->glibc_loader, "/lib/ld-linux.so.2");
	CHECK(!machine_find(EM_RISCV));
	CHECK_TEXT(machine_name(EM_NONE), NULL);
}

TEST(i386_is_of_the_family_of_amd64)
{
	CHECK_NUMBER(machine_family(EM_386), EM_X86_64);
	CHECK_NUMBER(machine_family(EM_AARCH64), EM_AARCH64);
	CHECK_NUMBER(machine_family(EM_RISCV), EM_RISCV);
}

TEST(exactly_one_family_is_native)
{
	CHECK(machine_is_native(EM_X86_64) != machine_is_native(EM_AARCH64));
	CHECK(machine_is_native(EM_X86_64) == machine_is_native(EM_386));
	CHECK(!machine_is_native(EM_RISCV));
}
