/* Puts what a gatherer wants into the gathering: each file with the links on the way to it, and
 * each folder with what is in it. No other code adds files or facts to a gathering. */
#pragma once

#include "bundler/gather/gather.h"

/* Returns 1 if there was anything to take. */
int take_wants(const struct gather_call *call, struct gathering *gathering, struct wants *wants,
	       struct error *err);
