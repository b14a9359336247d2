#include "bundler/gather/gatherers/gatherers.h"

const struct gatherer *const all_gatherers[] = {
	&commands_gatherer, /* the program and each --entry */
	&additions_gatherer, /* --add; before any search, which may end in an added folder */
	&trace_gatherer, /* runs the program; before any search, which follows that run */
	&scripts_gatherer, /* the interpreter of each script */
	&loader_gatherer, /* each program's loader, and each file's libraries */
	&gpu_gatherer, /* GPU code, and which of the host's drivers are needed */
	&rules_gatherer, /* what runtimes are known to use */
	&traced_files_gatherer, /* what the run used and nothing above has found */
	NULL,
};
