#include "bundler/trace/judge.h"

#include "bundler/resolve/uses.h"
#include "bundler/source/enter.h"
#include "bundler/trace/named_paths.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"
#include "common/system/host_paths.h"

#include <elf.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

void judge_note_arguments(struct judge *judge, const string_list *arguments)
{
	cleanup_vector string_list texts = { 0 };
	arguments_list_paths(arguments, &texts);
	vector_each (text, &texts) {
		const struct source_path *path =
			**text == '/' ? source_named_inside(judge->resolver->source, *text) :
					source_join(judge->working_folder, *text);
		if (source_real(path))
			vector_push(&judge->arguments, source_real(path));
	}
}

void judge_free(struct judge *judge)
{
	free(judge->arguments.items);
}

uint32_t judge_driver_kind(struct resolver *resolver, const struct source_path *path)
{
	/* Names such as libvulkan_x.so are the neutral loaders' own convention. */
	static const char *const by_convention[] = { "libvulkan_*", "libGLX_*", "libEGL_*",
						     "libvdpau_*", NULL };
	if (path_matches_any(path->name, by_convention) ||
	    driver_kind_of(path->name) == DRIVER_INFINIBAND)
		return driver_kind_of(path->name);
	return resolver_driver_kind(resolver, path);
}

/* Null if there is none. */
static const struct source_path *home_of(const struct judge *judge)
{
	const char *home = getenv("HOME");
	if (!home || home[0] != '/')
		return NULL;
	return source_real(source_at_hand(judge->resolver->source, home));
}

static bool is_under_home(const struct judge *judge, const struct source_path *path)
{
	const struct source_path *home = home_of(judge);
	return path && home && home->folder && source_under(path, home);
}

bool judge_is_users_base(const struct judge *judge, const struct source_path *folder)
{
	const struct source_path *home = home_of(judge);
	return (home && source_under(home, folder)) || source_under(judge->working_folder, folder);
}

const struct installed_package *judge_owner(const struct judge *judge,
					    const struct source_path *path)
{
	const struct source_path *real = source_real(path);
	if (!real)
		return NULL;
	return packages_owner(judge->packages, real) ?:
		       packages_owner(judge->packages, source_place(path));
}

/* A program that lies loose in a home or in /tmp has no folder of its own. */
static bool is_in_programs_folder(const struct judge *judge, const struct source_path *path)
{
	const struct source_path *folder = judge->program->folder;
	if (text_equal(folder->name, "bin"))
		folder = folder->folder;
	bool is_home = is_under_home(judge, folder) && !is_under_home(judge, folder->folder);
	bool holds_home = is_under_home(judge, path) && !is_under_home(judge, folder);
	const char *rest = source_under(path, folder);
	return rest && !strstr(rest, "/.") && !is_home && !holds_home &&
	       path_depth(folder->text) > 1;
}

/* Whether the program holds the path of this file or of its folder. */
static bool is_compiled_in(const struct judge *judge, const struct source_path *path)
{
	const char *folder = path->folder->text;
	return source_contains(judge->program_file, path->text) ||
	       (path_depth(folder) > 2 && source_contains(judge->program_file, folder));
}

bool judge_is_secret(const struct judge *judge, const struct source_path *real)
{
	cleanup_free char *start = source_read_start(real, 256);
	if (!start || host_path_is(real->text, HOST_SECRET))
		return true;
	if (text_after(start, ELFMAG))
		return false;
	if (text_after(start, "-----BEGIN") && strstr(start, "PRIVATE KEY"))
		return true;
	/* The run has used the file, so it takes more to leave it out than an unasked one. */
	const mode_t readable_by_others = S_IRGRP | S_IROTH;
	const struct source_status *program = source_status(judge->program_file);
	return !(source_status(real)->mode & readable_by_others) && program &&
	       (program->mode & readable_by_others);
}

static enum verdict judge_data(const struct judge *judge, const struct source_path *real)
{
	vector_each (argument, &judge->arguments)
		if (real == *argument ||
		    (source_under(real, *argument) && !is_in_programs_folder(judge, real)))
			return VERDICT_ARGUMENT;
	if (host_path_is(real->text, HOST_SOFTWARE) || is_in_programs_folder(judge, real) ||
	    judge_owner(judge, real))
		return VERDICT_PART;
	if (is_under_home(judge, real)) {
		bool is_hidden = strstr(real->text, "/.");
		if (!is_hidden && source_contains(judge->program_file, real->text))
			return VERDICT_PART;
		return VERDICT_USERS;
	}
	if (host_path_is(real->text, HOST_USER_FOLDER) && !is_compiled_in(judge, real))
		return VERDICT_USERS;
	return VERDICT_PART;
}

/* By the path that the run used, or by the real one. */
static bool is_of_kind(const struct used_file *file, unsigned kinds)
{
	return host_path_is(file->path->text, kinds) || host_path_is(file->real->text, kinds);
}

static bool lies_among_settings(const struct judge *judge, const struct used_file *file)
{
	const char *real = file->real->text;
	return is_of_kind(file, HOST_SETTING) ||
	       (host_path_is(real, HOST_STATE) && !host_path_is(real, HOST_USER_FOLDER) &&
		!is_in_programs_folder(judge, file->real));
}

/* A package's fonts and translations belong to the program, and so do its files in /etc and /var.
 * What the libc reads about users, names and locales belongs to the host. */
static enum verdict judge_setting(const struct judge *judge, const struct used_file *file)
{
	static const char *const of_the_host[] = {
		"/etc/localtime",  "/etc/ld.so.*",    "*/os-release",
		"*/locale.alias",  "/usr/lib/locale", "*/lib*/gconv",
		"*/libnss_*.so.2", "*/glibc-hwcaps",  NULL,
	};
	if (path_matches_any(file->path->text, of_the_host) || is_of_kind(file, HOST_NETWORK_FILE))
		return VERDICT_HOST_SETTING;
	/* Install scripts make some files, which the package then reaches by a link. */
	if (!judge_owner(judge, file->path)) {
		bool is_general = is_of_kind(file, HOST_SETTING) ||
				  path_under(file->real->text, "/var/cache");
		return is_general ? VERDICT_HOST_SETTING : VERDICT_LOCAL_SETTING;
	}
	const struct installed_package *owner = packages_owner(judge->packages, file->real);
	if (is_of_kind(file, HOST_SETTING) && (!owner || file->use == USE_LOOKED))
		return VERDICT_HOST_SETTING;
	/* An administrator may have put a password into it. */
	if (owner && package_setting_is_changed(owner, file->real))
		return VERDICT_LOCAL_SETTING;
	if (host_path_is(file->real->text, HOST_SOFTWARE) && !text_after(file->path->text, "/etc/"))
		return VERDICT_PART;
	return VERDICT_DEFAULT;
}

enum verdict judge_file(const struct judge *judge, const struct usage *usage,
			const struct used_file *file)
{
	if (host_path_is(file->path->text, HOST_DEVICE))
		return file->use >= USE_READ ? VERDICT_DEVICE : VERDICT_NOISE;
	if (!file->real || source_is_folder(file->real))
		return VERDICT_NOISE;
	if (!source_is_file(file->real) || host_path_is(file->real->text, HOST_DEVICE))
		return VERDICT_DEVICE;
	if (judge_driver_kind(judge->resolver, file->path) || is_link_stub(file->real->text) ||
	    host_path_is(file->path->text, HOST_DRIVER_DATA))
		return VERDICT_DRIVER;
	if (table_get(&usage->written, file->real->key) || is_of_kind(file, HOST_COMPILER_CACHE))
		return VERDICT_WRITTEN;
	if (is_of_kind(file, HOST_SECRET) || judge_is_secret(judge, file->real))
		return VERDICT_SECRET;
	/* It only prints the host's ld.so.cache. Ubuntu's is a script that runs ldconfig.real. */
	if (fnmatch("*bin/ldconfig*", file->real->text, 0) == 0 && file->real != judge->program)
		return VERDICT_HOST_SETTING;
	if (lies_among_settings(judge, file))
		return judge_setting(judge, file);
	/* A search along PATH looks at programs that it never runs. */
	bool is_program =
		(source_status(file->real)->mode & 0111) && strstr(file->real->text, "bin/");
	if (file->use == USE_LOOKED && (is_program || resolver_elf(judge->resolver, file->real)))
		return VERDICT_NOISE;
	if (file->use == USE_RUN || usage_loaded(usage, file))
		return VERDICT_PART;
	return judge_data(judge, file->real);
}
