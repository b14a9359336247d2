/* Checks a program's demands on the host's kernel and processor, which a bundle cannot meet. */
#pragma once

#include "common/format/bundle.h"
#include "common/format/launch.h"
#include "runtime/checkup/findings.h"

#define NO_I386_MESSAGE "it is a 32-bit program, and this kernel has 32-bit support switched off"
#define NO_I386_CURE \
	"boot with ia32_emulation=true, or use a kernel built with CONFIG_IA32_EMULATION"
#define SMALL_INODES_MESSAGE                                                                       \
	"is a 32-bit program without large-file support, so it fails with \"Value too large\" on " \
	"files over 2 GB or with 64-bit inode numbers"
#define SMALL_INODES_CURE                                                                      \
	"keep its files and HOLDALL_CACHE on ext4 or tmpfs, not on large XFS, NFS or overlay " \
	"file systems"

/* Cheap enough for every start. With `thorough`, it warns of small inode numbers even if the
 * working directory has one. */
void checkup_demands(const struct demands *demands, bool thorough, struct findings *findings);
void checkup_architecture(uint32_t machine, struct findings *findings);
/* The architecture, and 32-bit support, which takes a fork. A start learns the latter from exec. */
void checkup_machine(uint32_t machine, struct findings *findings);

/* All of that, and the bundle's integrity and host libraries. */
void checkup_open_bundle(struct bundle *bundle, struct findings *findings);
void checkup_bundle(const char *path, struct findings *findings);
