#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/gather/by_environment/by_environment.h"
#include "bundler/gather/by_mention/by_mention.h"
#include "bundler/gather/by_package/by_package.h"

const struct gatherer *const all_gatherers[] = {
	&commands_gatherer, /* the program and each --entry */
	&additions_gatherer, /* --add; before any search, which may end in an added folder */
	&trace_gatherer, /* runs the program; before any search, which follows that run */
	&vendor_gatherer, /* the prefix of a program of no package; before any search too */
	&environments_gatherer, /* the conda or Python environment of each command */
	&slim_gatherer, /* which of its packages the traced run never used */
	&environment_files_gatherer, /* the rest of it */
	&editables_gatherer, /* and the projects that it points to */
	&scripts_gatherer, /* the interpreter of each script */
	&loader_gatherer, /* each program's loader, and each file's libraries */
	&gpu_gatherer, /* GPU code, and which of the host's drivers are needed */
	&rules_gatherer, /* what runtimes are known to use */
	&jit_gatherer, /* the compilers that Python packages run */
	&members_gatherer, /* the package of each file that has a role */
	&dependencies_gatherer, /* the packages that those depend on */
	&package_files_gatherer, /* their data, plug-ins, modules and settings */
	&mentions_gatherer, /* the names of other files in all these */
	&named_programs_gatherer,
	&named_libraries_gatherer,
	&named_modules_gatherer,
	&named_paths_gatherer, /* after the others, since it pays only for what is not there yet */
	&built_for_gatherer, /* where a vendor's program looks for its files */
	&own_folders_gatherer, /* serves them all under their original paths */
	&locked_gatherer, /* what an old lock file lists */
	&traced_files_gatherer, /* what the run used and nothing above has found */
	NULL,
};
