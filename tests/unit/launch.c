#include "tests/support/unit.h"

#include "common/format/launch.h"
#include "tests/unit/support/record_builder.h"

#include <elf.h>

static byte_buffer records;
static struct launch launch;
static struct error err;

static void start_records(void)
{
	records.count = 0;
	add_record(&records, RECORD_BUNDLE, "4ss", EM_X86_64, "app", "1.0");
	add_record(&records, RECORD_COMMAND, "4ss", 0, "app", "bin/app");
}

static int parse(void)
{
	launch_free(&launch);
	return launch_parse(cursor_of(&records), &launch, &err);
}

static bool is_damaged(void)
{
	return parse() < 0 && err.kind == ERROR_BUNDLE_DAMAGED;
}

TEST(arguments_belong_to_the_command_before_them)
{
	start_records();
	add_record(&records, RECORD_COMMAND, "4ss", COMMAND_OWN_ARGV0, "tool", "bin/tool");
	add_record(&records, RECORD_ARGUMENT, "s", "-v");
	add_record(&records, RECORD_ARGUMENT, "s", "");
	CHECK_NUMBER(parse(), 0);
	CHECK_TEXT(launch.name, "app");
	CHECK_NUMBER(launch.commands.items[0].arguments.count, 0);
	const struct command *tool = launch_find_command(&launch, "tool");
	CHECK(tool && tool->flags == COMMAND_OWN_ARGV0);
	CHECK_TEXT(tool->program, "bin/tool");
	CHECK_NEW_TEXT(string_list_join(&tool->arguments, "|"), "-v|");
	CHECK(!launch_find_command(&launch, "absent"));
}

TEST(what_the_bundle_wants_of_its_host_is_read)
{
	start_records();
	add_record(&records, RECORD_HOST_LIBRARY, "41s", EM_386, 1, "libsite.so");
	add_record(&records, RECORD_OWN_LIBRARY, "ss1", "libz.so.1", "lib/libz.so.1", 1);
	add_record(&records, RECORD_DEMANDS, "444", DEMAND_VSYSCALL, 0x030200, 3);
	add_record(&records, RECORD_CUDA_FILE, "14s2112", 1, 12040, "bin/app", 1, 0, 'a', 90);
	add_record(&records, RECORD_SANDBOX, "");
	CHECK_NUMBER(parse(), 0);
	CHECK_NUMBER(launch.host_libraries.items[0].machine, EM_386);
	CHECK(launch.host_libraries.items[0].needed_at_start);
	const struct own_library *own = launch_find_own_library(&launch, "libz.so.1");
	CHECK(own && own->found_by_rpath);
	CHECK_NUMBER(launch.demands.kernel, 0x030200);
	CHECK_NUMBER(launch.demands.processor_level, 3);
	CHECK_NEW_TEXT(cuda_targets_text(&launch.cuda_files.items[0]), "sm_90a");
	CHECK(launch.is_sandboxed);
}

TEST(no_path_or_name_leads_out_of_the_tree)
{
	const char *paths[] = { "/bin/sh", "../sh", "bin/../../sh", "" };
	for (size_t i = 0; i < COUNT(paths); i++) {
		start_records();
		add_record(&records, RECORD_COMMAND, "4ss", 0, "other", paths[i]);
		CHECK(is_damaged());
	}
	start_records();
	add_record(&records, RECORD_HOST_LIBRARY, "41s", EM_X86_64, 0, "lib/libsite.so");
	CHECK(is_damaged());
}

TEST(a_variable_needs_a_value_and_a_machine_must_be_known)
{
	start_records();
	add_record(&records, RECORD_VARIABLE, "s", "KEY");
	CHECK(is_damaged());
	start_records();
	add_record(&records, RECORD_DRIVERS, "4411", EM_SPARC, 0, 0, 0);
	CHECK(is_damaged());
}

TEST(there_must_be_a_command_before_any_argument)
{
	add_record(&records, RECORD_BUNDLE, "4ss", EM_X86_64, "app", "1.0");
	CHECK(is_damaged());
	add_record(&records, RECORD_ARGUMENT, "s", "-v");
	add_record(&records, RECORD_COMMAND, "4ss", 0, "app", "bin/app");
	CHECK(is_damaged());
}
