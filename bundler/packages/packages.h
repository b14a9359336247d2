/* The packages that are installed in a source, as dpkg, rpm, apk, conda and pip record them. */
#pragma once

#include "bundler/source/source.h"
#include "common/format/manifest.h"

/* How much one package asks for another, from most to least. */
enum relation { RELATION_DEPENDS, RELATION_RECOMMENDS, RELATION_SUGGESTS, RELATION_NONE };

typedef VECTOR(const struct installed_package *) package_list;

/* A file that an administrator may edit, as the package installed it. */
struct package_setting {
	const char *path;
	const char *digest; /* MD5 or SHA-256, in hexadecimal */
};

struct installed_package {
	struct package id;
	const char *key; /* for tables */
	const char *built_from; /* the source package's name, or else its own */
	uint64_t size;
	/* Every system has it, so other packages use it without saying so. */
	bool is_essential;
	/* If it was only unpacked, a generator that its install script runs; or null. */
	const char *passed_over;
	/* The paths that it lists, folders too. They start at `top`, with or without a slash. */
	string_list files;
	const struct source_path *top;
	VECTOR(struct package_setting) settings;
	source_path_list licences; /* files, or folders of them */
	/* The installed packages that it asks for. Of alternatives, the first that is installed. */
	package_list related[RELATION_NONE];

	struct package_contents *contents; /* see layout.h */

	/* What the database says, from which `related` is made. Alternatives are joined by "|". */
	string_list related_names[RELATION_NONE];
	string_list provides;
};

struct licence_text {
	const struct source_path *real;
	bool is_shared; /* by many packages */
};
typedef VECTOR(struct licence_text) licence_list;

/* Each database is read when it is first needed. */
struct packages;
NEVER_NULL struct packages *packages_new(const struct source *source);
void packages_free(struct packages **packages);

/* The package that lists this path, whose folder must be real; null if none does. */
const struct installed_package *packages_owner(struct packages *packages,
					       const struct source_path *place);
/* The package of that name, in the environment that holds `near` or else in the system; null if
 * none is installed. One for the architecture of `near` comes first. */
const struct installed_package *packages_find(struct packages *packages, const char *name,
					      const struct source_path *near);

/* The top of the environment that holds the path, or else of the system. */
NEVER_NULL const struct source_path *packages_top(struct packages *packages,
						  const struct source_path *place);

/* The same, but a prefix that pip has installed into counts too, though it may hold other things.
 */
NEVER_NULL const struct source_path *packages_prefix(struct packages *packages,
						     const struct source_path *place);

NEVER_NULL const struct source_path *package_file(const struct installed_package *package,
						  const char *listed);
/* How much `package` asks for `other`. */
enum relation package_relation(const struct installed_package *package,
			       const struct installed_package *other);
/* Whether both come from one source package. */
bool packages_are_siblings(const struct installed_package *a, const struct installed_package *b);
/* Whether the file is a setting of the package that is no longer as it was installed. */
bool package_setting_is_changed(const struct installed_package *package,
				const struct source_path *place);
void package_list_licences(const struct installed_package *package, licence_list *texts);
