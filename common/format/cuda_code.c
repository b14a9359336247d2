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

bool cuda_target_serves(struct cuda_target target, unsigned capability)
{
	if (target.suffix == 'a')
		return capability == target.capability;
	bool crosses_families = target.is_ptx && !target.suffix;
	return capability >= target.capability &&
	       (crosses_families || capability / 10 == target.capability / 10U);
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
