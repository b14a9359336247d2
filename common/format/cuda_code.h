/* The GPU code that a file holds. Versions are as CUDA gives them: 12040 for 12.4. */
#pragma once

#include "common/base/memory.h"
#include "common/base/text.h"

struct cuda_target {
	bool is_ptx; /* compiled by the driver; otherwise SASS, the GPU's own code */
	char suffix; /* 'a' for one capability only, 'f' for one family, or 0 */
	uint16_t capability; /* 90 for 9.0 */
	bool is_zstd; /* some of the code is compressed so */
};

struct cuda_file {
	const char *path;
	bool is_vital; /* loaded at start or named by the user; others may never be used */
	uint32_t version; /* of the toolkit that made it; 0 if unknown */
	VECTOR(struct cuda_target) targets;
};

typedef VECTOR(struct cuda_file) cuda_file_list;

void cuda_files_free(cuda_file_list *files);
/* The file that needs the newest driver, or null if none says. */
const struct cuda_file *cuda_newest_file(const cuda_file_list *files);
bool cuda_target_serves(struct cuda_target target, unsigned capability);
/* Such as "sm_90a" or "compute_75". */
struct short_text cuda_target_text(struct cuda_target target);
/* All of a file's targets, with spaces between. */
NEVER_NULL char *cuda_targets_text(const struct cuda_file *file);
/* Such as "12.4". */
struct short_text cuda_version_text(uint32_t version);
