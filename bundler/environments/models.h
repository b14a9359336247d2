/* Hugging Face's cache has a folder for each model, which is of use only as a whole. */
#pragma once

#include "bundler/source/source.h"

#define MODEL_FOLDER_START "models--"

/* The model's folder that a real path is or lies in; or null. */
const struct source_path *model_around(const struct source_path *real);
