#include "bundler/trace/judge.h"

#include "bundler/resolve/uses.h"
#include "bundler/source/enter.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"
#include "common/system/host_paths.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[VERDICT_COUNT] = {
		[VERDICT_DEVICE] = "devices and kernel files",
		[VERDICT_DRIVER] = "the host's drivers",
		[VERDICT_HOST_SETTING] = "the host's settings",
		[VERDICT_SECRET] = "secrets",
		[VERDICT_USERS] = "your own files",
		[VERDICT_WRITTEN] = "files that the run wrote",
	};
	return names[verdict];
}

static void note_argument(struct judge *judge, const struct source_path *folder, const char *text)
{
	if (!*text)
		return;
	const struct source_path *path =
		text[0] == '/' ? source_named_inside(judge->resolver->source, text) :
				 source_join(folder, text);
	if (source_real(path))
		vector_push(&judge->arguments, source_real(path));
}

void judge_note_arguments(struct judge *judge, const struct source_path *folder,
			  const string_list *arguments)
{
	vector_each (argument, arguments) {
		note_argument(judge, folder, *argument);
		const char *equals = strchr(*argument, '=');
		if (equals)
			note_argument(judge, folder, equals + 1);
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
	if (path_matches_any(path->name, by_convention))
		return driver_kind_of(path->name);
	return resolver_driver_kind(resolver, path);
}

static bool is_under_home(const struct judge *judge, const struct source_path *path)
{
	const char *home = getenv("HOME");
	if (!path || !home || home[0] != '/')
		return false;
	const struct source_path *real = source_real(source_at_hand(judge->resolver->source, home));
	return real && real->folder && source_under(path, real);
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

static bool looks_secret(const struct judge *judge, const struct source_path *real,
			 const char *start)
{
	if (text_after(start, "-----BEGIN") && strstr(start, "PRIVATE KEY"))
		return true;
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
			return VERDICT_USERS;
	if (host_path_is(real->text, HOST_SOFTWARE) || is_in_programs_folder(judge, real))
		return VERDICT_PART;
	if (is_under_home(judge, real)) {
		bool is_hidden = strstr(real->text, "/.");
		return !is_hidden && source_contains(judge->program_file, real->text) ?
			       VERDICT_PART :
			       VERDICT_USERS;
	}
	if (host_path_is(real->text, HOST_USER_FOLDER) && !is_compiled_in(judge, real))
		return VERDICT_USERS;
	return VERDICT_PART;
}

/* By the path that the run used, or by the real one. */
static bool is_of_kind(const struct used_file *file, enum host_path_kind kind)
{
	return host_path_is(file->path->text, kind) || host_path_is(file->real->text, kind);
}

static bool is_host_setting(const struct judge *judge, const struct used_file *file)
{
	const char *real = file->real->text;
	return is_of_kind(file, HOST_SETTING) ||
	       (host_path_is(real, HOST_STATE) && !host_path_is(real, HOST_USER_FOLDER) &&
		!is_in_programs_folder(judge, file->real));
}

enum verdict judge_file(const struct judge *judge, const struct usage *usage,
			const struct used_file *file)
{
	if (host_path_is(file->path->text, HOST_DEVICE))
		return file->use >= USE_READ ? VERDICT_DEVICE : VERDICT_NOISE;
	if (file->use == USE_MISSED || !file->real || source_is_folder(file->real))
		return VERDICT_NOISE;
	if (!source_is_file(file->real) || host_path_is(file->real->text, HOST_DEVICE))
		return VERDICT_DEVICE;
	if (judge_driver_kind(judge->resolver, file->path) || is_link_stub(file->real->text) ||
	    host_path_is(file->path->text, HOST_DRIVER_DATA))
		return VERDICT_DRIVER;
	if (table_get(&usage->written, file->real->key))
		return VERDICT_WRITTEN;

	cleanup_free char *start = source_read_start(file->real, 256);
	bool is_elf = start && text_after(start, ELFMAG);
	if (!start || is_of_kind(file, HOST_SECRET) ||
	    (!is_elf && looks_secret(judge, file->real, start)))
		return VERDICT_SECRET;
	if (is_host_setting(judge, file))
		return VERDICT_HOST_SETTING;
	/* A search along PATH looks at programs that it never runs. */
	bool is_program =
		(source_status(file->real)->mode & 0111) && strstr(file->real->text, "bin/");
	if (file->use == USE_LOOKED && (is_elf || is_program))
		return VERDICT_NOISE;
	if (file->use == USE_RUN || table_get(&usage->loaded, file->real->key))
		return VERDICT_PART;
	return judge_data(judge, file->real);
}
