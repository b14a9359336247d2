/* Becomes the bundled program. */
#pragma once

#include "common/format/bundle.h"

enum { EXIT_BUNDLE_FAILED = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* One call of a bundle. */
struct call {
	struct bundle bundle;
	const char *self; /* the bundle's path */
	const char *argv0;
	char *kernel_name; /* what ps shows: the last part of the path that was run */
	const struct command *command;
	char **arguments; /* the caller's, after argv[0] and holdall's own */
	string_list grants; /* the caller's words for the sandbox */
	/* Always confine it, ignore the grants that it asks for, and verify its hashes. */
	bool is_distrusted;
	bool explains; /* afterwards, list what the sandbox denied */
	const char *option_prefix; /* how the caller writes holdall's options, for messages */
	bool has_cleaner_lock;
	int cleaner_lock_fd; /* see struct cached_tree */
};

/* Gives the tree's root, unpacking the bundle if need be. The caller's process state is kept. */
int call_prepare_tree(struct call *call, char **root, struct error *err);

/* Returns only if it fails, with the exit status. */
int call_start(struct call *call, struct error *err);
/* Its two endings, without a sandbox and with one. Each gives an exit status if it fails. */
int call_become_program(const struct call *call, const char *root, struct error *err);
int call_start_confined(const struct call *call, const char *root, struct error *err);
/* Whether it runs in a sandbox. */
bool call_is_confined(const struct call *call);
/* The link by which the program gets the name that it was called by; null if it needs none or
 * none can be made. */
char *call_name_link(const struct call *call, const char *root);
/* What the program gets as argv[0]. It may make a link for that, as above. */
NEVER_NULL char *call_argv0(const struct call *call, const char *root);
/* Sets what follows from the name that the bundle was called by. */
void call_choose_command(struct call *call, const char *executed);
int call_choose_entry(struct call *call, const char *name, struct error *err);
void call_free(struct call *call);
/* If the caller closed a standard stream, a file opened later would take its number and receive
 * our messages. The placeholders vanish at exec. */
void reserve_standard_streams(void);
