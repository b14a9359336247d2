/* A bundle that is ready to be tested. */
#pragma once

#include "bundler/experiment/origin.h"
#include "bundler/experiment/streams.h"
#include "bundler/experiment/visibility.h"
#include "runtime/cache/tree.h"

/* What is the same for every bundle and run of one test. */
struct test_setup {
	const string_list *arguments;
	string_list named_paths; /* by the arguments and --visible */
	const char *scratch;
	struct streams *streams; /* null to leave them as they are */
	struct origin *origin;
};

struct subject {
	const struct test_setup *setup;
	const char *path;
	struct bundle bundle;
	struct cached_tree tree;
	const char *real_path;
	const char *root; /* of the tree from which it runs */
	const char *cache; /* the folder that holds the tree and what is kept beside it */
	const char *user_copies; /* for the paths of --writable; null if it has none */
	struct table library_names; /* that its loader finds */
	struct visibility view;
	struct pool pool;
};
#define SUBJECT_CLOSED                              \
	((struct subject){ .bundle = BUNDLE_CLOSED, \
			   .tree = { .lock_fd = -1, .cleaner_lock_fd = -1 } })

/* Unpacks it. Close it even after a failure. */
int subject_open(struct subject *subject, const char *path, const struct test_setup *setup,
		 struct error *err);
void subject_close(struct subject *subject);
/* Takes the real path of a program that the bundle's stub starts. The stub of another release has
 * its tree in another place. */
void subject_note_start(struct subject *subject, const char *program);
