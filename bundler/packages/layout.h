/* What a file is for, going by where packages put such files. Paths are as a package lists them. */
#pragma once

#include "bundler/packages/packages.h"

enum file_use {
	USE_BY_OTHERS, /* documentation, and files for the system or for other programs */
	USE_AS_STATE, /* what a running system changes */
	USE_AS_PROGRAM, /* it lies in a bin folder */
	USE_AS_LIBRARY, /* it lies where the loader looks */
	USE_TO_BUILD, /* headers, static libraries and the links for the linker */
	USE_AS_TRANSLATION,
	USE_AS_SETTING,
	USE_AS_DATA, /* all else: plug-ins, modules and private helpers too */
};

/* A path of the source as a package would list it. */
NEVER_NULL const char *layout_path(struct packages *packages, const struct source_path *place);

enum file_use layout_use(const char *listed);
/* The same, but it looks whether a name such as libnss3.so is a library or the linker's link. */
enum file_use package_file_use(const struct installed_package *package, const char *listed);
/* Whether the folder is for all programs, or for all the modules of a language. */
bool layout_is_common_folder(const char *listed);
/* Whether all kinds of things lie in that prefix, the user's own among them. */
bool layout_is_shared_prefix(const struct source *source, const struct source_path *prefix);
/* Whether a prefix has its programs in a folder of that name. */
bool layout_is_program_folder(const char *name);
/* Appends the files of an application's folder that may be its commands. */
void layout_list_commands(const struct source_path *folder, source_path_list *paths);

/* What a package mainly holds. */
struct package_contents {
	bool is_known;
	bool has_programs;
	bool has_libraries; /* where the loader looks */
	bool is_for_building; /* it has such files, and no libraries */
	const char *const *module_runtime; /* of the first module in it, or null */
};

NEVER_NULL const struct package_contents *
package_contents_of(const struct installed_package *package);
/* Whether it is the package with glibc's or musl's libraries. */
bool package_is_libc(const struct installed_package *package);
/* conda's glibc for compilers, with its headers and tools. */
bool package_is_sysroot(const struct installed_package *package);
