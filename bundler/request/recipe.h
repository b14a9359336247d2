#pragma once

#include "bundler/request/request.h"

/* Applies a recipe's keys to the request. Options that are applied later win or add to them. */
int recipe_read(struct request *request, const char *path, struct error *err);
