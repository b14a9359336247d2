/* The bundle's C.UTF-8, and its use for a UTF-8 locale of the user's that the host lacks.
 *
 * A program that asks for another locale by name wants that one, or to hear that it is missing. But
 * C++, Perl and bash read the user's variables themselves, so those names count as the user's. */
#define WRAPPER_GROUP "locales"
#include "runtime/redirect/catalogues.h"
#include "runtime/redirect/charsets.h"
#include "runtime/redirect/table.h"
#include "runtime/redirect/temporary_variable.h"
#include "runtime/redirect/tree.h"
#include "runtime/redirect/wrapper.h"

#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PACKED_LOCALE "C.UTF-8"

/* glibc's categories by their numbers. LC_ALL is among them, and is none. */
static const char variables[][sizeof "LC_IDENTIFICATION"] = {
	"LC_CTYPE",	"LC_NUMERIC",	  "LC_TIME",	       "LC_COLLATE", "LC_MONETARY",
	"LC_MESSAGES",	"LC_ALL",	  "LC_PAPER",	       "LC_NAME",    "LC_ADDRESS",
	"LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
};
enum { CATEGORIES = sizeof variables / sizeof *variables };

struct name {
	char text[NAME_MAX + 1];
};

static const char *users_name(int category)
{
	const char *const order[] = { "LC_ALL", variables[category], "LANG" };
	for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
		const char *value = getenv(order[i]);
		if (value && *value)
			return value;
	}
	return "C";
}

/* What `asked` means for one category. It may be "", or a list such as "LC_CTYPE=a;LC_TIME=b". */
static struct name name_for(int category, const char *asked)
{
	if (!*asked)
		asked = users_name(category);
	const char *part = strchr(asked, '=') ? strstr(asked, variables[category]) : NULL;
	if (part && part[strlen(variables[category])] == '=')
		asked = part + strlen(variables[category]) + 1;
	struct name name;
	struct buffer buffer = BUFFER_IN(name.text);
	buffer_add_part(&buffer, asked, strcspn(asked, ";"));
	return name;
}

static bool is_c(const char *name)
{
	return strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0;
}

static bool is_utf8(const char *name)
{
	const char *charset = strchr(name, '.');
	return charset &&
	       (strncasecmp(charset, ".utf-8", 6) == 0 || strncasecmp(charset, ".utf8", 5) == 0);
}

static bool may_stand_in_for(const char *name)
{
	if (!is_utf8(name) || strchr(name, '/'))
		return false;
	if (strncmp(name, "C.", 2) == 0)
		return true;
	for (int category = 0; category <= CATEGORIES; category++) {
		const char *value = getenv(category < CATEGORIES ? variables[category] : "LANG");
		if (value && strcmp(value, name) == 0)
			return true;
	}
	return false;
}

/* A call of setlocale or newlocale for one category. */
typedef void *setter(int category, const char *name, void *base);

static void *set_global(int category, const char *name, void *unused)
{
	return LIBC(setlocale)(category, name);
}

static void *set_in_object(int category, const char *name, void *base)
{
	return LIBC(newlocale)(1 << category, name, base);
}

/* gettext goes by the locale's name. glibc also tries a name's language alone, so where the bundle
 * has a link of that name, the locale keeps the user's. */
static void *set_packed(setter *set, int category, const char *name, void *base)
{
	char memory[PATH_MAX];
	struct buffer folders = BUFFER_IN(memory);
	buffer_add(&folders, tree_get()->root);
	buffer_add(&folders, "/" REDIRECT_LANGUAGES ":");
	if (!tree_add_setting_path(REDIRECT_LOCALES MACHINE_NAME, &folders))
		return NULL;
	buffer_cut(&folders, (size_t)(path_last_part(folders.text) - 1 - folders.text));
	if (!temporary_variable_set("LOCPATH", folders.text, true))
		return NULL;
	void *result = set(category, name, base);
	if (!result)
		result = set(category, PACKED_LOCALE, base);
	temporary_variable_unset();
	return result;
}

static void *set_one(setter *set, int category, const char *asked, void *base)
{
	struct name name = name_for(category, asked);
	void *result = set(category, name.text, base);
	if (!result && may_stand_in_for(name.text))
		return set_packed(set, category, name.text, base);
	return result;
}

/* Sets each category by itself, so that those which the host has stay the host's. Returns the last
 * result, or null at the first failure. */
static void *set_each(setter *set, int mask, const char *asked, void *base)
{
	for (int category = 0; category < CATEGORIES; category++) {
		if (category == LC_ALL || !(mask & (1 << category)))
			continue;
		void *result = set_one(set, category, asked, base);
		if (!result)
			return NULL;
		base = result;
	}
	return base;
}

/* A call that fails must change nothing, so all of it is first tried on an object of our own. */
static bool can_set_each(int mask, const char *asked)
{
	if (!tree_setting(REDIRECT_LOCALES MACHINE_NAME))
		return false;
	for (int category = 0; category < CATEGORIES; category++) {
		if (category == LC_ALL || !(mask & (1 << category)))
			continue;
		locale_t trial = set_one(set_in_object, category, asked, NULL);
		if (!trial)
			return false;
		LIBC(freelocale)(trial);
	}
	return true;
}

static void prepare_for(const char *asked)
{
	if (!is_c(name_for(LC_CTYPE, asked).text))
		charsets_introduce();
	catalogues_bind_defaults();
}

EXPORT(char *, setlocale, int category, const char *name)
{
	if (!name || category < 0 || category >= CATEGORIES)
		return NEXT(setlocale)(category, name);
	prepare_for(name);
	char *result = NEXT(setlocale)(category, name);
	int mask = category == LC_ALL ? LC_ALL_MASK : 1 << category;
	if (result || !can_set_each(mask, name))
		return result;
	/* The name may be an earlier result of setlocale, which the next call frees. */
	char *copy = strdup(name);
	bool is_set = copy && set_each(set_global, mask, copy, NULL);
	free(copy);
	return is_set ? NEXT(setlocale)(category, NULL) : NULL;
}

typedef void *locale_maker(int mask, const char *name, void *base);

static void *make_locale(locale_maker *next, int mask, const char *name, void *base)
{
	if (!name)
		return next(mask, name, base);
	prepare_for(name);
	void *result = next(mask, name, base);
	/* libstdc++ asks for all categories in this way. */
	if (mask == 1 << LC_ALL)
		mask = LC_ALL_MASK;
	if (result || (mask & ~LC_ALL_MASK) || !can_set_each(mask, name))
		return result;
	return set_each(set_in_object, mask, name, base);
}

EXPORT(void *, newlocale, int mask, const char *name, void *base)
{
	return make_locale(NEXT(newlocale), mask, name, base);
}

/* libstdc++ calls it by this name. */
EXPORT(void *, __newlocale, int mask, const char *name, void *base)
{
	return make_locale(NEXT(__newlocale), mask, name, base);
}
