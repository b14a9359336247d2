/* An environment is a folder that a user has installed an interpreter or packages into. */
#pragma once

#include "bundler/source/source.h"

enum environment_kind {
	ENVIRONMENT_NONE,
	ENVIRONMENT_CONDA,
	ENVIRONMENT_VIRTUAL, /* made by venv, virtualenv or uv */
	ENVIRONMENT_PYENV, /* one of pyenv's builds of Python, which pip installs into */
};

enum environment_kind environment_kind(const struct source_path *top);
/* The environment in whose bin folder a path lies, or else what it leads to; or null. */
const struct source_path *environment_of_program(const struct source_path *path);

/* For an interpreter, which may load any package of its environment: a number from 1 up, the
 * higher the likelier it is what the environment was made for. Else 0. */
size_t interpreter_rank(const char *name);
bool interpreter_is_python(const char *name);

/* Whether it is a folder with an __init__.py. */
bool is_python_package(const struct source_path *path);

/* A value in a virtual environment's pyvenv.cfg; null if there is none. Free it. */
char *environment_setting(const struct source_path *top, const char *key);
/* Appends the real path of each folder that Python's packages are installed in. */
void environment_list_sites(const struct source_path *top, source_path_list *sites);
