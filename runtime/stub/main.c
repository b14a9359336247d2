/* The stub: the program at the start of every bundle. */
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "runtime/stub/options.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define OWN_FILE "/proc/self/exe"

static int run(struct call *call, const char *file, struct error *err)
{
	if (getauxval(AT_SECURE)) {
		error_set(err, cure("remove those privileges from the file and use sudo"),
			  "a bundle cannot be setuid/setgid or have capabilities, because its "
			  "caller controls the cache");
		return EXIT_BUNDLE_FAILED;
	}
	if (bundle_open(file, &call->bundle, err) < 0)
		return EXIT_BUNDLE_FAILED;

	call_choose_command(call, (const char *)getauxval(AT_EXECFN));
	enum option_outcome outcome = options_handle(call, err);
	if (outcome == OPTIONS_START)
		return call_start(call, err);
	return outcome == OPTIONS_DONE ? EXIT_SUCCESS : EXIT_BUNDLE_FAILED;
}

int main(int argc, char **argv)
{
	out_of_memory_status = EXIT_BUNDLE_FAILED;
	reserve_standard_streams();

	const char *executed = (const char *)getauxval(AT_EXECFN);
	cleanup_free char *self = read_link_at(AT_FDCWD, OWN_FILE);
	/* The link opens this very file, even if it has been replaced or deleted since. */
	const char *file = self ? OWN_FILE : executed;
	if (!self)
		self = realpath(executed, NULL);
	if (!self)
		self = xstrdup(executed);

	struct call call = {
		.bundle = BUNDLE_CLOSED,
		.self = self,
		.option_prefix = OPTION_PREFIX,
		.argv0 = argc > 0 ? argv[0] : "",
		.arguments = argv + (argc > 0),
	};
	struct error err;
	int status = run(&call, file, &err);
	if (status != EXIT_SUCCESS) {
		error_add_context(&err, "%s", self);
		error_print(&err);
	}
	warnings_finish();
	call_free(&call);
	return status;
}
