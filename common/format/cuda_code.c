#include "common/format/cuda_code.h"

#include <stdio.h>
#include <stdlib.h>

void cuda_files_free(cuda_file_list *files)
{
	vector_each (file, files)
		free(file->targets.items);
	free(files->items);
}

const struct cuda_file *cuda_newest_file(const cuda_file_list *files)
{
	const struct cuda_file *newest = NULL;
	vector_each (file, files)
		if (file->version > (newest ? newest->version : 0))
			newest = file;
	return newest;
}

/* Nano, TX2, Xavier, Orin, and Thor under its two numbers. */
static bool is_jetson(unsigned capability)
{
	return capability == 53 || capability == 62 || capability == 72 || capability == 87 ||
	       capability == 101 || capability == 110;
}

bool cuda_target_serves(struct cuda_target target, unsigned capability)
{
	if (target.is_ptx && !target.suffix)
		return capability >= target.capability;
	if (target.suffix == 'a' || is_jetson(capability) || is_jetson(target.capability))
		return capability == target.capability;
	return capability >= target.capability && capability / 10 == target.capability / 10U;
}

struct short_text cuda_target_text(struct cuda_target target)
{
	struct short_text text;
	snprintf(text.text, sizeof text.text, "%s_%u%.1s", target.is_ptx ? "compute" : "sm",
		 target.capability, &target.suffix);
	return text;
}

char *cuda_targets_text(const struct cuda_file *file)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	vector_each (target, &file->targets)
		vector_push(&names, pool_copy(&pool, cuda_target_text(*target).text));
	return string_list_join(&names, " ");
}

struct short_text cuda_version_text(uint32_t version)
{
	struct short_text text;
	snprintf(text.text, sizeof text.text, "%u.%u", version / 1000, version % 1000 / 10);
	return text;
}
