/* One release at one mirror, whose indexes apt has fetched and checked. */
#pragma once

#include "bundler/apt/apt.h"
#include "bundler/request/lock_file.h"

struct repository {
	struct apt *apt;
	struct target target;
	const char *title;
	const char *mirror;
	const char *folder; /* apt's state for it */
	string_list options; /* that tell apt of it */
};

enum repository_state {
	REPOSITORY_READY,
	REPOSITORY_ABSENT, /* no mirror has the release for that architecture */
	REPOSITORY_UNREACHABLE, /* a mirror did not answer, and the cache has no index */
	REPOSITORY_FAILED, /* such as for a bad signature */
};

/* Brings the indexes up to date, or else takes those in the cache. Any state but the first comes
 * with an error. The repository lives as long as `apt`. */
enum repository_state repository_open(struct apt *apt, const struct target *target,
				      struct repository **repository, struct error *err);

/* Visits each line of the Packages indexes. */
int repository_read_packages(const struct repository *repository, line_visitor *visit,
			     void *context, struct error *err);
/* The same for the Contents index of an architecture, or of "all". Returns false if the mirror has
 * none that matches its Release file. */
bool repository_read_contents(const struct repository *repository, const char *architecture,
			      line_visitor *visit, void *context);

/* In solve.c. */

/* Appends the packages that satisfy these dependencies, such as "a (>= 1) | b", with all that they
 * depend on. Returns 1 if there are none, and then `err` has what is lacking as its message. */
int repository_solve(const struct repository *repository, const string_list *dependencies,
		     fetched_package_list *packages, struct error *err);
/* Appends just the packages of these names. */
int repository_look_up(const struct repository *repository, const string_list *names,
		       fetched_package_list *packages, struct error *err);
/* For that file: a run of apt-get that knows the repository. */
struct tool_run repository_new_run(const struct repository *repository);
