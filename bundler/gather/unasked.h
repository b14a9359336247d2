/* For gatherers that take files which nobody has named: what may be taken, and at what price. */
#pragma once

#include "bundler/gather/gathering.h"
#include "bundler/packages/limits.h"

/* False for a secret, a file that is more private than the program, a setuid program, a driver's
 * data, and anything that is no file, folder or link. */
bool unasked_may_take(const struct gathering *so_far, const struct source_path *place);

/* By its name or its content. */
bool unasked_looks_secret(const struct source_path *place);

/* Whether a real path lies where software is installed: in the system, or in an environment. */
bool unasked_is_software(const struct gathering *so_far, const struct source_path *real);

/* The role goes to files, not to what links lead to. */
struct unasked {
	const struct gathering *so_far;
	struct wants *wants;
	const struct file_reason *reason;
	enum role role;
};

/* Wants a file, an empty folder, or a link and the file behind it, if that is allowed. A link to a
 * folder becomes a mention of that folder. */
void unasked_take(const struct unasked *unasked, const struct source_path *place);
/* Reports a path that stays out. `holder` is what names it, or null. */
void unasked_omit(const struct unasked *unasked, enum omission_kind kind,
		  const struct source_path *path, const struct source_path *holder);
/* Wants all of a node_modules, but leaves out and reports what is private. */
void unasked_take_node_modules(const struct unasked *unasked, const struct source_path *folder);
/* Wants the links that a path goes through. */
void unasked_take_way(const struct unasked *unasked, const struct source_path *path);
/* Appends the files, links and empty folders under a real folder, as far as they may be taken. It
 * does not enter folders that are for all programs or for others. */
void unasked_list(const struct gathering *so_far, const struct source_path *folder,
		  source_path_list *places);

/* The same, and it also appends what is left out for being private. */
void unasked_list_with_private(const struct gathering *so_far, const struct source_path *folder,
			       source_path_list *places, source_path_list *private_places);

/* The installed size of a package and of all that it depends on, but for what the bundle has. */
uint64_t unasked_price(const struct gathering *so_far, const struct installed_package *package);
/* The same for the package of a file; for a file of no package, its size. */
uint64_t unasked_price_of_file(const struct gathering *so_far, const struct source_path *real);
