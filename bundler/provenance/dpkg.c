/* dpkg's database is plain text: a paragraph for each package, and a list of its files. */
#include "bundler/provenance/provenance.h"

#include "common/base/files.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define DATABASE "/var/lib/dpkg"
#define COMMON_LICENCES "/usr/share/common-licenses/"

enum { LONGEST_FILE = 64 << 20 };

static char *read_file(const char *host_path)
{
	struct stat status;
	return host_path && stat(host_path, &status) == 0 && status.st_size < LONGEST_FILE ?
		       read_text_at(AT_FDCWD, host_path, (size_t)status.st_size) :
		       NULL;
}

/* A copyright file only names the licences that many packages share. */
static void add_licences(struct survey *survey, struct owner *owner)
{
	struct pool *pool = &survey->contents->pool;
	const char *copyright = survey_host_path(
		survey, pool_format(pool, "/usr/share/doc/%s/copyright", owner->package.name));
	survey_add_licence(survey, owner, copyright);
	cleanup_free char *text = read_file(copyright);
	for (const char *at = text; at && (at = strstr(at, COMMON_LICENCES)); at++) {
		size_t length = strlen(COMMON_LICENCES);
		length += strcspn(at + length, " \n'\"`,;)>/");
		length -= at[length - 1] == '.';
		survey_add_licence(survey, NULL,
				   survey_host_path(survey, pool_keep(pool, xstrndup(at, length))));
	}
}

static void take_package(struct survey *survey, const char *info, struct package package)
{
	if (!package.name || strchr(package.name, '/') || !package.architecture)
		return;
	cleanup_free char *long_name =
		xformat("%s/%s:%s.list", info, package.name, package.architecture);
	cleanup_free char *short_name = xformat("%s/%s.list", info, package.name);
	cleanup_free char *list = read_file(long_name) ?: read_file(short_name);
	struct owner *owner = NULL;
	for (char *rest = list, *path; (path = strsep(&rest, "\n"));) {
		struct node *node = survey_find(survey, path);
		if (node)
			node->owner = owner = owner ?: survey_new_owner(survey, package);
	}
	if (owner)
		add_licences(survey, owner);
}

void survey_dpkg(struct survey *survey)
{
	const char *info = survey_host_path(survey, DATABASE "/info");
	cleanup_free char *status =
		info ? read_file(survey_host_path(survey, DATABASE "/status")) : NULL;
	const struct package blank = { "deb", survey->distribution, .name = NULL };
	struct package package = blank;
	for (char *rest = status, *line; (line = strsep(&rest, "\n"));) {
		package.name = text_after(line, "Package: ") ?: package.name;
		package.version = text_after(line, "Version: ") ?: package.version;
		package.architecture = text_after(line, "Architecture: ") ?: package.architecture;
		if (!*line || !rest) {
			take_package(survey, info, package);
			package = blank;
		}
	}
}
