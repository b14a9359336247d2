#include "bundler/base/jar_name.h"

#include <fnmatch.h>

bool is_jar_name(const char *name)
{
	return fnmatch("*.jar", name, FNM_CASEFOLD) == 0;
}
