/* The program's $HOME, /tmp and /dev/shm, which go when it ends. */
#pragma once

#include "runtime/sandbox/confinement.h"

/* Without namespaces: the host's folders that hold them. All zeros is none. */
struct scratch {
	char *on_disk;
	char *in_memory;
};

/* Fills in the confinement's folders. Remove them even after a failure. */
int private_folders_make(struct scratch *scratch, struct confinement *confinement,
			 struct error *err);
void private_folders_remove(const struct scratch *scratch);
/* With either back end, once the sandbox is empty: tells the supervisor which files will be lost.
 */
void private_folders_note_files(const struct confinement *confinement, int channel);
