/* glibc opens its locales and conversion modules out of our sight, and only variables can point
 * it elsewhere. So it is lent one for the length of a call, which no child ever inherits. */
#include "runtime/redirect/redirect.h"

#include <iconv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define PACKED_LOCALE "C.UTF-8"

/* The environment with one more variable in front. Another thread may be walking the list, so
 * it is made once and kept. */
struct loan {
	char text[2 * PATH_MAX];
	char **list;
	size_t capacity;
	char **callers;
};

static bool lend(struct loan *loan, const char *name, const char *folder)
{
	const char *callers = getenv(name);
	char *end = stpcpy(stpcpy(stpcpy(loan->text, name), "="), folder);
	if (callers && *callers && strlen(callers) < PATH_MAX / 2)
		stpcpy(stpcpy(end, ":"), callers);

	size_t count = 0;
	while (environ && environ[count])
		count++;
	if (count + 2 > loan->capacity) {
		char **larger = calloc(2 * count + 2, sizeof *larger);
		if (!larger)
			return false;
		loan->list = larger;
		loan->capacity = 2 * count + 2;
	}
	loan->list[0] = loan->text;
	for (size_t i = 0; i < count; i++)
		loan->list[i + 1] = environ[i];
	loan->list[count + 1] = NULL;
	loan->callers = environ;
	environ = loan->list;
	return true;
}

static void take_back(const struct loan *loan)
{
	if (environ == loan->list)
		environ = loan->callers;
}

static int lending;

static void lock(void)
{
	while (__sync_lock_test_and_set(&lending, 1))
		usleep(50);
}

/* glibc reads its list of conversions once, at the first iconv_open or locale other than "C". */
static void introduce_charsets(void)
{
	static struct loan loan;
	static bool done;
	if (__atomic_load_n(&done, __ATOMIC_ACQUIRE))
		return;
	char buffer[PATH_MAX];
	const char *folder = SETTING(REDIRECT_CHARSETS, buffer);
	int saved = errno;
	lock();
	if (!done && folder && !libc_is_the_hosts() && lend(&loan, "GCONV_PATH", folder)) {
		iconv_t converter = LIBC(iconv_open)("UTF-8", "WCHAR_T");
		take_back(&loan);
		if (converter != (iconv_t)-1)
			LIBC(iconv_close)(converter);
	}
	__atomic_store_n(&done, true, __ATOMIC_RELEASE);
	__sync_lock_release(&lending);
	errno = saved;
}

EXPORT(iconv_t, iconv_open, const char *to, const char *from)
{
	introduce_charsets();
	return NEXT(iconv_open)(to, from);
}

/* The iconv program calls this instead. Its arguments differ between versions. */
EXPORT(int, __gconv_open, void *first, void *second, void *third, void *fourth)
{
	introduce_charsets();
	return NEXT(__gconv_open)(first, second, third, fourth);
}

/* The locale that `name` means for the character set. */
static const char *effective_name(const char *name)
{
	static const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };
	for (size_t i = 0; i < sizeof variables / sizeof *variables && !*name; i++)
		name = getenv(variables[i]) ?: "";
	return name;
}

static bool is_utf8(const char *name)
{
	const char *charset = strchr(name, '.');
	return charset &&
	       (strncasecmp(charset, ".utf-8", 6) == 0 || strncasecmp(charset, ".utf8", 5) == 0);
}

typedef void *locale_call(int categories, const char *name, void *base);

static void *with_packed_locale(locale_call *call, int categories, const char *name, void *base)
{
	if (!name)
		return call(categories, name, base);
	const char *meant = effective_name(name);
	if (*meant && strcmp(meant, "C") != 0 && strcmp(meant, "POSIX") != 0)
		introduce_charsets();
	void *result = call(categories, name, base);

	static struct loan loan;
	char buffer[PATH_MAX];
	const char *folder = result || !is_utf8(meant) ? NULL : SETTING(REDIRECT_LOCALES, buffer);
	if (!folder)
		return result;
	*strrchr(buffer, '/') = '\0';
	/* The user's wish is met as well as it can be. A program that asks for a locale by name
	 * wants that one, or to hear that it is missing. */
	lock();
	if (lend(&loan, "LOCPATH", folder)) {
		result = call(categories, *name ? name : PACKED_LOCALE, base);
		take_back(&loan);
	}
	__sync_lock_release(&lending);
	return result;
}

EXPORT(void *, setlocale, int category, const char *name)
{
	return with_packed_locale(NEXT_AS(locale_call *, setlocale), category, name, NULL);
}

EXPORT(void *, newlocale, int categories, const char *name, void *base)
{
	return with_packed_locale(NEXT(newlocale), categories, name, base);
}

/* libstdc++ calls it by this name. */
EXPORT(void *, __newlocale, int categories, const char *name, void *base)
{
	return with_packed_locale(NEXT(__newlocale), categories, name, base);
}
