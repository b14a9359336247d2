/* What a request needs of a distribution: all that its own files do not supply. */
#pragma once

#include "bundler/request/request.h"
#include "bundler/source/source.h"
#include "common/system/machines.h"

struct library_need {
	const char *name;
	string_list versions; /* of symbols */
	bool is_optional; /* only a plug-in or a helper among the program's files needs it */
};

struct needs {
	const struct machine *machine; /* of the first program; null if none is at hand */
	VECTOR(struct library_need *) libraries;
	string_list programs; /* by name or by path */
	string_list dependencies; /* as a Depends field has them, one group each */
	string_list recommended; /* likewise */
	const char *main_program; /* its name, if that is among `programs`; or null */
	struct pool pool;
};

/* `own` has the request's other layers, and no release. `package` is PROGRAM, if that is one. */
int needs_find(const struct request *request, const struct source *own,
	       const struct unpacked_package *package, struct needs *needs, struct error *err);
void needs_free(struct needs *needs);
bool needs_are_none(const struct needs *needs);
