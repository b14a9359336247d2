#include "bundler/trace/units.h"

#include "common/base/path.h"
#include "common/system/host_paths.h"

#include <stdlib.h>

/* A folder with more than this of other packages' files is no unit, and is not read to its end. */
enum { MOST_FOREIGN_BYTES = 64 << 20 };

void units_free(struct units *units)
{
	table_free(&units->answers);
	pool_free(&units->pool);
}

bool folder_is_shared(const struct source_path *folder)
{
	static const char *const names[] = {
		"bin",		 "sbin",	  "lib",	 "lib32",	 "lib64",
		"libx32",	 "libexec",	  "*-linux-*",	 "share",	 "local",
		"etc",		 "cache",	  "tmp",	 "log",		 "misc",
		"doc",		 "man",		  "info",	 "dict",	 "java",
		"fonts",	 "icons",	  "pixmaps",	 "applications", "perl5",
		"site-packages", "dist-packages", "vendor_perl", "vendor_ruby",	 NULL,
	};
	static const char *const trees[] = { "*/share/locale", "*/terminfo", "/etc/alternatives",
					     "/etc/default", NULL };
	return path_depth(folder->text) < 2 || path_matches_any(folder->name, names) ||
	       path_matches_any(folder->text, trees);
}

struct survey {
	const struct installed_package *package; /* may be null */
	uint64_t own_bytes, foreign_bytes;
};

/* Returns false as soon as it is clear that the folder is not to be taken. */
static bool survey_folder(const struct judge *judge, const struct source_path *folder,
			  struct survey *survey)
{
	cleanup_vector source_path_list children = { 0 };
	if (source_list(folder, &children) < 0)
		return false;
	vector_each (child, &children) {
		const struct source_status *status = source_status(*child);
		if (status && S_ISDIR(status->mode) && !survey_folder(judge, *child, survey))
			return false;
		if (!status || !S_ISREG(status->mode))
			continue;
		const struct installed_package *owner = packages_owner(judge->packages, *child);
		bool is_published = owner && (status->mode & S_IROTH);
		if (!is_published && judge_is_secret(judge, *child))
			return false;
		if (owner && survey->package && packages_are_siblings(owner, survey->package))
			survey->own_bytes += status->size;
		else
			survey->foreign_bytes += status->size;
		if (survey->package && survey->foreign_bytes > MOST_FOREIGN_BYTES)
			return false;
	}
	return true;
}

/* With a package, most of the folder must also be that package's. */
static bool is_unit(struct units *units, const struct source_path *folder,
		    const struct installed_package *package)
{
	if (folder_is_shared(folder) || judge_is_users_base(units->judge, folder))
		return false;
	cleanup_free char *key = xformat("%s %s", package ? package->built_from : "", folder->key);
	bool *answer = table_get(&units->answers, key);
	if (!answer) {
		struct survey survey = { .package = package };
		answer = pool_new(&units->pool, bool);
		*answer = survey_folder(units->judge, folder, &survey) &&
			  (!package || survey.own_bytes > survey.foreign_bytes);
		table_put(&units->answers, pool_keep(&units->pool, steal(key)), answer);
	}
	return *answer;
}

bool units_may_take_whole(struct units *units, const struct source_path *folder)
{
	return is_unit(units, folder, NULL);
}

/* The highest folder, from this one up, that is mostly the package's. */
static const struct source_path *folder_of_package(struct units *units,
						   const struct source_path *folder,
						   const struct installed_package *package)
{
	if (!folder || source_under(package->top, folder))
		return NULL;
	const struct source_path *higher = folder_of_package(units, folder->folder, package);
	if (higher)
		return higher;
	return is_unit(units, folder, package) ? folder : NULL;
}

/* Outside the folders of installed software, anything but a library may be the user's. */
static bool holds_only_software(const struct units *units, const struct source_path *folder)
{
	if (host_path_is(folder->text, HOST_SOFTWARE))
		return true;
	cleanup_vector source_path_list children = { 0 };
	source_list(folder, &children);
	vector_each (child, &children)
		if (!resolver_elf(units->judge->resolver, *child))
			return false;
	return true;
}

const struct source_path *units_folder_of(struct units *units, const struct source_path *place,
					  bool is_plugin)
{
	const struct installed_package *package = packages_owner(units->judge->packages, place);
	const struct source_path *folder = place->folder;
	const struct source_path *unit = package ? folder_of_package(units, folder, package) : NULL;
	if (unit)
		return unit;
	if (is_plugin && !folder_is_shared(folder) && holds_only_software(units, folder) &&
	    units_may_take_whole(units, folder))
		return folder;
	return NULL;
}
