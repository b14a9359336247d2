/* PROGRAM may also be a folder, an environment, a package or a .jar, or be left to an image. This
 * turns such a request into one for a program, with the variables that it needs. */
#pragma once

#include "bundler/gather/placement.h"
#include "bundler/resolve/resolver.h"

/* `package` is the one that PROGRAM stands for, or null. `plain` refers to `request`'s strings.
 * Free it with request_free, even after a failure. */
int request_make_plain(const struct request *request, const struct source *source,
		       const struct unpacked_package *package, struct request *plain,
		       struct error *err);

/* For this folder's files: one form, which lies at `real`. */
struct form {
	const struct source *source;
	const struct source_path *real;
	const char *given;
	const char *in_tree; /* a template for where it lies at run time */
	bool is_package; /* its files lie all over the root */
};

int folder_make_plain(const struct form *form, struct request *plain, struct error *err);
int environment_make_plain(const struct form *form, struct request *plain, struct error *err);
int jar_make_plain(const struct form *form, struct request *plain, struct error *err);
int package_make_plain(const struct source *source, const struct unpacked_package *package,
		       struct request *plain, struct error *err);
int image_make_plain(const struct source *source, const struct placement *placement,
		     struct request *plain, struct error *err);
void models_add_variables(const struct source *source, const struct placement *placement,
			  struct request *plain);
/* The text that names, as a value of the request, a path below the form's. */
NEVER_NULL const char *form_path(const struct form *form, const char *relative, struct pool *pool);
/* A template for where a real path lies at run time. */
NEVER_NULL const char *form_in_tree(const struct placement *placement,
				    const struct source_path *real, struct pool *pool);
/* Sets a variable, unless the user has. */
void form_set_default(struct request *plain, const char *name, const char *value);

bool form_is_program(struct resolver *resolver, const struct source_path *path);
NEVER_NULL const char *form_program_path(const struct form *form, const struct source_path *program,
					 struct request *plain);
/* Takes the only program, the one that is like `name` or the first --entry for the main one, and
 * adds the entries. */
int form_choose_programs(const struct form *form, const char *name, struct resolver *resolver,
			 const source_path_list *programs, struct request *plain,
			 struct error *err);
/* Makes an entry of each program that can start and has a name of its own. */
void form_add_entries(const struct form *form, struct resolver *resolver,
		      const source_path_list *programs, struct request *plain);
