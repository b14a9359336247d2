/* The options of pack, which are also the keys of a recipe. */
#pragma once

#include "bundler/request/request.h"

/* What a recipe must know of a value: above all, which part of it starts at the recipe's folder. */
enum value_kind {
	VALUE_TEXT,
	VALUE_PATH,
	VALUE_PATH_OR_NAME,
	VALUE_PATH_OR_ADDRESS, /* such as debian:auto, or a URL */
	VALUE_NAMED_PROGRAM,
	VALUE_PATTERN,
	VALUE_HOSTS_NAME, /* of something on the machine where the bundle will run */
};

struct request_option {
	const char *name;
	char letter; /* or 0 */
	const char *value_name; /* null for a switch */
	enum value_kind kind;
	/* Checks the value and records it. */
	int (*set)(struct request *request, const char *value, struct error *err);
	const char *help; /* null for a key that only recipes have */
};

/* Ends with one whose name is null. */
extern const struct request_option request_options[];
