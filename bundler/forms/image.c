/* A container image's entry point, with its command and its variables. */
#include "bundler/forms/forms.h"

#include "bundler/packages/layout.h"
#include "bundler/packages/limits.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/template.h"
#include "common/system/host_paths.h"

#include <fnmatch.h>
#include <string.h>

struct image_form {
	const struct source *source;
	const struct placement *placement;
	const struct source_path *working_folder;
	struct request *plain;
};

/* Files that the image names */

/* It stops counting once that is over the limit. */
static uint64_t size_of(const struct source_path *path, uint64_t limit)
{
	const struct source_status *status = source_status(path);
	if (!status || !S_ISDIR(status->mode))
		return status ? status->size : 0;
	cleanup_vector source_path_list children = { 0 };
	source_list(path, &children);
	uint64_t size = 0;
	for (size_t i = 0; i < children.count && size <= limit; i++)
		size += size_of(children.items[i], limit - size);
	return size;
}

/* A folder of the system, or an empty one, in which the program is to write. */
static bool is_for_host(const struct source_path *real)
{
	static const char *const folders[] = { "/home", "/root",  "/tmp", "/var", "/var/*",
					       "/run",	"/run/*", "/mnt", "/srv" };
	if (host_path_is(real->text, HOST_DEVICE))
		return true;
	if (!source_is_folder(real))
		return !source_is_file(real);
	for (size_t i = 0; i < COUNT(folders); i++)
		if (fnmatch(folders[i], real->text, FNM_PATHNAME) == 0)
			return true;
	return layout_is_common_folder(real->text) || size_of(real, 0) == 0;
}

static void add_path(struct image_form *form, const struct source_path *path, uint64_t limit)
{
	const struct source_path *real = source_real(path);
	if (!path || !real || is_for_host(real))
		return;
	if (source_is_folder(real) && size_of(real, limit) > limit)
		warn("left-out-path",
		     cure("if the program needs it, pack it with --add %s", path->text),
		     "left out %s, which the image refers to but which is large", path->text);
	else
		string_list_add_once(&form->plain->additions, path->text);
}

/* Packs what one word of the command names. A file is then named by its place in the tree, since
 * the program does not start in the image's folder. */
static const char *take_word(struct image_form *form, const char *word)
{
	struct pool *pool = &form->plain->pool;
	const char *equals = strchr(word, '=');
	const char *name = equals ? equals + 1 : word;
	const char *start = pool_keep(
		pool, template_escape(pool_keep(pool, xstrndup(word, (size_t)(name - word)))));
	const struct source_path *path = *name ? source_join(form->working_folder, name) : NULL;
	if (path)
		add_path(form, path, LIMIT_ON_RECOMMENDED);
	if (source_is_file(path) && !is_for_host(source_real(path)))
		return pool_format(pool, "%s%s", start,
				   form_in_tree(form->placement, source_place(path), pool));

	/* An entry point often goes on to run its arguments. */
	if (*word && !strchr(word, '/'))
		add_path(form, source_find_program(form->source, word), 0);
	return pool_keep(pool, template_escape(word));
}

/* What follows a shell's -c is a command line of its own. */
static const char *take_command_line(struct image_form *form, const char *line)
{
	struct pool *pool = &form->plain->pool;
	cleanup_vector string_list words = { 0 };
	pool_split(pool, line, " ", &words);
	vector_each (word, &words)
		*word = take_word(form, *word);
	return pool_keep(pool, string_list_join(&words, " "));
}

/* The command */

static void take_command(struct image_form *form, const struct image_settings *image,
			 const char *program)
{
	struct request *plain = form->plain;
	cleanup_vector string_list words = { 0 }, users = { 0 };
	vector_each (word, &image->entry_point)
		vector_push(&words, *word);
	vector_each (word, &image->command)
		vector_push(&words, *word);
	plain->program =
		strchr(program, '/') ? source_join(form->working_folder, program)->text : program;

	vector_each (argument, &plain->arguments)
		vector_push(&users, *argument);
	plain->arguments.count = 0;
	for (size_t i = 1; i < words.count; i++) {
		bool is_line = text_equal(words.items[i - 1], "-c") && i >= 2 &&
			       text_ends_with(words.items[i - 2], "sh");
		const char *argument = is_line ? take_command_line(form, words.items[i]) :
						 take_word(form, words.items[i]);
		if (i < image->entry_point.count)
			vector_push(&plain->arguments, argument);
		else
			vector_push(&plain->default_arguments, argument);
	}
	vector_each (argument, &users)
		vector_push(&plain->arguments, *argument);
}

/* Variables */

static void warn_of_setting(const char *setting, const char *value, const char *instead)
{
	warn("image-setting", NO_CURE, "the image's %s (%s) is not kept: %s", setting, value,
	     instead);
}

static void take_variable(struct image_form *form, const char *name, const char *value)
{
	struct request *plain = form->plain;
	if (text_equal(name, "HOME") || text_equal(name, "HOSTNAME") ||
	    text_equal(name, "LD_PRELOAD")) {
		warn_of_setting(name, value,
				"the caller's value is used, unless you set one with --env");
		return;
	}
	cleanup_vector string_list parts = { 0 };
	pool_split(&plain->pool, value, ":", &parts);
	/* Set at run time, it would also reach the host's programs. */
	bool is_library_path = text_equal(name, "LD_LIBRARY_PATH");
	vector_each (part, &parts) {
		const struct source_path *path =
			**part == '/' ? source_at(form->source, *part) : NULL;
		if (is_library_path && source_is_folder(path))
			vector_push(&plain->library_folders, *part);
		else if (!is_library_path && !text_equal(name, "PATH"))
			add_path(form, path, LIMIT_ON_RECOMMENDED);
	}
	if (!is_library_path)
		form_set_default(plain, name, pool_keep(&plain->pool, template_escape(value)));
}

static void take_variables(struct image_form *form, const struct image_settings *image)
{
	vector_each (variable, &image->variables) {
		cleanup_free char *name = xstrndup(*variable, strcspn(*variable, "="));
		const char *value = source_image_variable(form->source, name);
		if (*name && value && !request_sets_variable(form->plain, name))
			take_variable(form, name, value);
	}
}

static void warn_of_rest(const struct image_form *form, const struct image_settings *image)
{
	static const char *const roots[] = { "", "root", "root:*", "0", "0:*", NULL };
	if (form->working_folder->folder)
		warn_of_setting("working directory", image->working_folder,
				"the program starts in the caller's working directory");
	if (!path_matches_any(image->user, roots))
		warn_of_setting("user", image->user, "the program runs as the caller");
	vector_each (volume, &image->volumes)
		warn_of_setting("volume", *volume,
				"the program uses the host's path, or a --writable one");
}

int image_make_plain(const struct source *source, const struct placement *placement,
		     struct request *plain, struct error *err)
{
	const struct image_settings *image = source_image(source);
	if (!image)
		return fail(err, cure("specify the PROGRAM to pack"),
			    "only an image has an entry point, and no image was given with --from");
	const string_list *first = image->entry_point.count ? &image->entry_point : &image->command;
	if (first->count == 0 || !*first->items[0])
		return fail(err, cure("specify the PROGRAM to pack"),
			    "the image has no entry point and no command");

	struct image_form form = { .source = source,
				   .placement = placement,
				   .working_folder = source_at(source, image->working_folder),
				   .plain = plain };
	/* That is where an image keeps its application. */
	add_path(&form, form.working_folder, UINT64_MAX);
	take_command(&form, image, first->items[0]);
	take_variables(&form, image);
	warn_of_rest(&form, image);
	return 0;
}
