#include "tests/support/unit.h"

#include "common/format/cuda_code.h"

TEST(sass_serves_later_gpus_of_its_family_only)
{
	const struct cuda_target target = { .capability = 86 };
	CHECK(cuda_target_serves(target, 86) && cuda_target_serves(target, 89));
	CHECK(!cuda_target_serves(target, 80) && !cuda_target_serves(target, 90));
}

TEST(ptx_serves_all_later_gpus)
{
	const struct cuda_target target = { .is_ptx = true, .capability = 75 };
	CHECK(cuda_target_serves(target, 75) && cuda_target_serves(target, 120));
	CHECK(!cuda_target_serves(target, 70));
}

TEST(a_suffix_narrows_even_ptx)
{
	const struct cuda_target exact = { .is_ptx = true, .suffix = 'a', .capability = 100 };
	CHECK(cuda_target_serves(exact, 100) && !cuda_target_serves(exact, 103));
	const struct cuda_target family = { .is_ptx = true, .suffix = 'f', .capability = 100 };
	CHECK(cuda_target_serves(family, 103) && !cuda_target_serves(family, 120));
}

TEST(targets_and_versions_are_named_as_nvcc_names_them)
{
	const struct cuda_target sass = { .suffix = 'a', .capability = 90 };
	const struct cuda_target ptx = { .is_ptx = true, .capability = 75 };
	CHECK_TEXT(cuda_target_text(sass).text, "sm_90a");
	CHECK_TEXT(cuda_target_text(ptx).text, "compute_75");
	CHECK_TEXT(cuda_version_text(12040).text, "12.4");
}

TEST(the_newest_file_has_the_highest_version_that_is_known)
{
	struct cuda_file items[] = {
		{ .is_vital = true },
		{ .is_vital = true, .version = 11080 },
		{ .version = 12040 },
	};
	cuda_file_list files = { .items = items, .count = COUNT(items) };
	CHECK(cuda_newest_file(&files) == &items[2]);
	files.count = 1;
	CHECK(!cuda_newest_file(&files));
}
