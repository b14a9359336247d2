#pragma once

#include "bundler/gather/gatherers/rule_match.h"

/* Says what a rule that applies wants. */
void match_act(const struct match *match, struct wants *wants);
