/* Says why a program, library, script or bundle will not start. Nothing is run. */
#pragma once

#include "bundler/base/shell.h"
#include "bundler/resolve/process.h"
#include "runtime/checkup/checkup.h"

struct examination {
	struct resolver *resolver;
	struct findings *findings;
	const char *given; /* the file, as the user named it */
	const struct source_path *path; /* of that file */
	bool has_release; /* --from names one already */
	const char *options; /* the user's -L and --from, for the commands in a cure */
};

/* Fails only if the file cannot be read. */
int doctor_examine(const struct examination *examination, const struct source_path *path,
		   struct error *err);

/* In libraries.c: the findings about a process that has its loader. */
void doctor_examine_libraries(const struct examination *examination, const struct process *process);

/* In gpu.c: whether this host can run the GPU code of a process, or of a bundle. */
void doctor_examine_gpu(const struct examination *examination, const struct process *process);
void doctor_examine_bundles_gpu(const struct examination *examination, const char *host_path);
/* In cures.c. The results live as long as the findings. */
const char *cure_pack_line(const struct examination *examination, const struct elf_facts *elf,
			   const char *options);
/* Whether a finding so far has the command of cure_with_release. */
bool cure_names_release(const struct examination *examination);
/* Fetches the file's libraries from a Debian release. Only the first finding gets the command. */
const char *cure_with_release(const struct examination *examination, const struct elf_facts *elf);
