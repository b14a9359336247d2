#include "bundler/menu/entry.h"

#include "bundler/base/glib_cleanups.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/menu_entry.h"

#include <glib.h>
#include <string.h>

#define MAIN_GROUP G_KEY_FILE_DESKTOP_GROUP

/* The other keys would start another program, as DBusActivatable does, or are obsolete. */
static const char *const text_keys[] = { "Name",	   "GenericName", "Comment",	"Keywords",
					 "Categories",	   "MimeType",	  "OnlyShowIn", "NotShowIn",
					 "StartupWMClass", NULL };
static const char *const switches[] = { "Terminal", "NoDisplay", "StartupNotify", NULL };

struct rewriting {
	GKeyFile *from, *to;
	command_finder *find;
	void *context;
	struct pool *pool;
};

/* Without the blanks that editors leave at its end; "" if the key is absent. */
static const char *read_text(const struct rewriting *rewriting, const char *group, const char *key)
{
	char *text = g_key_file_get_string(rewriting->from, group, key, NULL);
	return text ? g_strchomp(pool_keep(rewriting->pool, text)) : "";
}

/* With each translation. */
static void copy_texts(const struct rewriting *rewriting, const char *group,
		       const char *const *wanted)
{
	cleanup(release_strings) char **keys =
		g_key_file_get_keys(rewriting->from, group, NULL, NULL);
	for (char **key = keys; key && *key; key++) {
		cleanup_free char *plain = xstrndup(*key, strcspn(*key, "["));
		cleanup_free char *value =
			g_strchomp(g_key_file_get_value(rewriting->from, group, *key, NULL));
		if (g_strv_contains(wanted, plain) && g_utf8_validate(value, -1, NULL) &&
		    g_key_file_has_key(rewriting->from, group, plain, NULL))
			g_key_file_set_value(rewriting->to, group, *key, value);
	}
}

/* How many words, as in "env LANG=C", stand before the program. */
static int count_leading_words(char **words, int count)
{
	int leading = text_equal(path_name(words[0]), "env") ? 1 : 0;
	while (leading > 0 && leading < count && strchr(words[leading], '='))
		leading++;
	return leading < count ? leading : 0;
}

static int rewrite_exec(const struct rewriting *rewriting, const char *group, struct error *err)
{
	struct pool *pool = rewriting->pool;
	int count;
	cleanup(release_strings) char **words = NULL;
	if (!g_shell_parse_argv(read_text(rewriting, group, "Exec"), &count, &words, NULL))
		return fail(err, cure("add a line such as Exec=program %%F"),
			    "it has no Exec line, or one with an unclosed quote");
	int leading = count_leading_words(words, count);
	const char *command = rewriting->find(rewriting->context, words[leading]);
	if (!command)
		return fail(err, NO_CURE, "it runs %s, which is not one of the bundle's programs",
			    words[leading]);

	cleanup_vector string_list line = { 0 };
	for (int i = 0; i < count; i++) {
		if (i == leading)
			vector_push(&line, MENU_BUNDLE_MARK);
		else
			vector_push(&line, pool_keep(pool, menu_entry_word_with_codes(words[i])));
		if (i == leading && *command) {
			vector_push(&line, "--holdall-entry");
			vector_push(&line, pool_keep(pool, menu_entry_word(command)));
		}
	}
	g_key_file_set_value(rewriting->to, group, "Exec",
			     pool_keep(pool, string_list_join(&line, " ")));
	return 0;
}

/* Those that start another program are left out. */
static void copy_actions(const struct rewriting *rewriting)
{
	cleanup_vector string_list names = { 0 }, kept = { 0 };
	pool_split(rewriting->pool, read_text(rewriting, MAIN_GROUP, "Actions"), ";", &names);
	vector_each (name, &names) {
		const char *group = pool_format(rewriting->pool, "Desktop Action %s", *name);
		struct error ignored;
		if (!*read_text(rewriting, group, "Name") ||
		    rewrite_exec(rewriting, group, &ignored) < 0)
			continue;
		copy_texts(rewriting, group, (const char *const[]){ "Name", NULL });
		string_list_add_once(&kept, *name);
	}
	if (kept.count)
		g_key_file_set_string_list(rewriting->to, MAIN_GROUP, "Actions", kept.items,
					   kept.count);
}

/* An installed icon is found by its name alone. */
static const char *name_of_icon(const char *icon, struct pool *pool)
{
	char *name = pool_copy(pool, path_name(icon));
	if (text_ends_with(name, ".png") || text_ends_with(name, ".svg") ||
	    text_ends_with(name, ".xpm"))
		*strrchr(name, '.') = '\0';
	return name;
}

static int check_kind(const struct rewriting *rewriting, struct error *err)
{
	if (!g_key_file_has_group(rewriting->from, MAIN_GROUP))
		return fail(err, cure("start the file with exactly that line"),
			    "it has no [" MAIN_GROUP "]");
	const char *type = read_text(rewriting, MAIN_GROUP, "Type");
	if (*type && strcasecmp(type, "Application") != 0)
		return fail(err, cure("write Type=Application"), "its Type is %s", type);
	if (!*read_text(rewriting, MAIN_GROUP, "Name"))
		return fail(err, cure("add a line such as Name=Editor, in UTF-8"),
			    "it has no Name line");
	return 0;
}

int menu_entry_rewrite(const char *text, command_finder *find, void *context, struct pool *pool,
		       struct menu_entry *entry, struct error *err)
{
	cleanup(release_key_file) GKeyFile *from = g_key_file_new();
	cleanup(release_key_file) GKeyFile *to = g_key_file_new();
	cleanup(g_clear_error) GError *failure = NULL;
	text = text_without_bom(text);
	if (!g_key_file_load_from_data(from, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS,
				       &failure))
		return fail(err, cure("check it with desktop-file-validate"),
			    "not a menu entry: %s", failure->message);
	const struct rewriting rewriting = {
		.from = from, .to = to, .find = find, .context = context, .pool = pool
	};
	if (check_kind(&rewriting, err) < 0)
		return -1;

	g_key_file_set_value(to, MAIN_GROUP, "Type", "Application");
	copy_texts(&rewriting, MAIN_GROUP, text_keys);
	for (const char *const *key = switches; *key; key++) {
		const char *value = read_text(&rewriting, MAIN_GROUP, *key);
		if (*value)
			g_key_file_set_boolean(to, MAIN_GROUP, *key,
					       strcasecmp(value, "true") == 0 || *value == '1');
	}
	*entry = (struct menu_entry){ .icon = read_text(&rewriting, MAIN_GROUP, "Icon") };
	entry->icon_name = name_of_icon(entry->icon, pool);
	if (*entry->icon_name)
		g_key_file_set_string(to, MAIN_GROUP, "Icon", entry->icon_name);
	/* Desktops then hide the entry if the bundle has gone. */
	g_key_file_set_value(to, MAIN_GROUP, "TryExec", MENU_BUNDLE_MARK);
	if (rewrite_exec(&rewriting, MAIN_GROUP, err) < 0)
		return -1;
	copy_actions(&rewriting);

	pool_adopt(pool, &entry->mime_types);
	pool_split(pool, read_text(&rewriting, MAIN_GROUP, "MimeType"), ";", &entry->mime_types);
	entry->text = pool_keep(pool, g_key_file_to_data(to, NULL, NULL));
	return 0;
}
