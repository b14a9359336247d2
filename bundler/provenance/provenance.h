/* Finds the package that each file of a bundle came from, and adds its licence texts. */
#pragma once

#include "bundler/plan/contents.h"

int provenance_add(struct contents *contents, struct error *err);

/* The rest is between this folder's files. */

struct licence {
	struct owner *owner;
	const char *host_path;
};

struct survey {
	struct contents *contents;
	struct table
		by_name; /* the last parts of the files' origins, to pass over most paths quickly */
	node_list files;
	const char *distribution;
	VECTOR(struct licence) licences;
};

/* The node for a path that a package lists, if the bundle has that file and it has no owner yet. */
struct node *survey_find(struct survey *survey, const char *path);
NEVER_NULL struct owner *survey_new_owner(struct survey *survey, struct package package);
/* The host's path for a file of the source; null if it has none. */
const char *survey_host_path(struct survey *survey, const char *path);
/* `host_path` may be null, and `owner` is for a text that many packages share. */
void survey_add_licence(struct survey *survey, struct owner *owner, const char *host_path);

void survey_dpkg(struct survey *survey);
void survey_rpm(struct survey *survey);
void survey_conda(struct survey *survey);
