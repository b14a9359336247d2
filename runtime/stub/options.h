/* The --holdall- options, with which a bundle serves someone who has no holdall. */
#pragma once

#include "runtime/start/start.h"

#define OPTION_PREFIX "--holdall-"

enum option_outcome {
	OPTIONS_FAILED = -1,
	OPTIONS_START, /* go on to the program */
	OPTIONS_DONE,
};

/* Acts on the leading --holdall- arguments and removes them from the call. */
enum option_outcome options_handle(struct call *call, struct error *err);
