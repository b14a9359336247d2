/* dpkg's database. The input is the status file, a package's list of files and its copyright file,
 * with zero bytes between them. */
#include "tests/fuzz/target.h"

#include "bundler/packages/packages.h"
#include "common/base/path.h"

#include <string.h>

static void write_part(const char *path, struct cursor *input)
{
	const char *text = cursor_string(input);
	cleanup_free char *folder = path_folder(path);
	if (make_folders(folder, 0700) < 0 || replace_file(path, text, strlen(text), 0600) < 0)
		abort();
}

/* In the working folder. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct cursor input = { .at = data, .left = size };
	write_part("root/var/lib/dpkg/status", &input);
	write_part("root/var/lib/dpkg/info/a.list", &input);
	write_part("root/usr/share/doc/a/copyright", &input);

	cleanup(source_free) struct source *source = source_of_folder("root");
	cleanup(packages_free) struct packages *packages = packages_new(source);
	const struct installed_package *owner =
		packages_owner(packages, source_at(source, "/usr/share/doc/a/copyright"));
	cleanup_vector licence_list texts = { 0 };
	if (owner)
		package_list_licences(owner, &texts);
	return 0;
}
