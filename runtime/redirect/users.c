/* Users and groups that only the host's directory service knows. */
#include "runtime/redirect/name_services.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ID_SIZE = 12, OWN_BUFFER_SIZE = 64 * 1024 };

static const char *id_text(unsigned id, char text[ID_SIZE])
{
	char *digit = text + ID_SIZE - 1;
	*digit = '\0';
	do
		*--digit = (char)('0' + id % 10);
	while (id /= 10);
	return digit;
}

/* getent takes a number for an id, but a name that is all digits must not find one. */
static const char *name_text(const char *name)
{
	return name && name[strspn(name, "0123456789")] ? name : NULL;
}

static bool names(const char *key, const char *name, const char *id)
{
	return key && (strcmp(key, name) == 0 || strcmp(key, id) == 0);
}

/* A root with no user database at all still has root, and whoever is running. */
static char *implied_entry(enum database database, const char *key)
{
	if (path_exists(database == PASSWD ? "/etc/passwd" : "/etc/group"))
		return NULL;
	char digits[ID_SIZE], group_digits[ID_SIZE];
	const char *name = getenv("USER") ?: "user", *home = getenv("HOME") ?: "/";
	const char *group = id_text(getgid(), group_digits);
	const char *id = database == PASSWD ? id_text(getuid(), digits) : group;
	if (names(key, "root", "0")) {
		name = "root";
		id = group = "0";
		home = "/root";
	} else if (!names(key, name, id)) {
		return NULL;
	}
	const char *parts[] = { name, ":x:", id, ":", group, "::", home, ":/bin/sh" };
	char *line = malloc(strlen(name) + strlen(home) + 4 * ID_SIZE), *end = line;
	for (size_t i = 0; line && i < (database == PASSWD ? sizeof parts / sizeof *parts : 4); i++)
		end = stpcpy(end, parts[i]);
	return line;
}

typedef int entry_reader(FILE *file, void *entry, char *buffer, size_t size, void *result);

/* Fills the entry as the _r functions do. `failure` is what the libc's own lookup returned. */
static int ask_host(enum database database, const char *key, int failure, void *entry, char *buffer,
		    size_t size, void *result)
{
	if (failure == ERANGE)
		return failure;
	char *answer =
		name_services_ask_host(database, database == PASSWD ? "passwd" : "group", key) ?:
			implied_entry(database, key);
	FILE *file = answer ? LIBC(fmemopen)(answer, strlen(answer), "r") : NULL;
	if (file) {
		entry_reader *read = database == PASSWD ? NEXT_AS(entry_reader *, fgetpwent_r) :
							  NEXT_AS(entry_reader *, fgetgrent_r);
		failure = read(file, entry, buffer, size, result);
		LIBC(fclose)(file);
	}
	free(answer);
	return failure;
}

#define LOOKUP(name, type, database, key_type, key_text)                                           \
	EXPORT(int, name##_r, key_type key, struct type *entry, char *buffer, size_t size,         \
	       struct type **result)                                                               \
	{                                                                                          \
		__attribute__((unused)) char digits[ID_SIZE];                                      \
		name_services_prepare();                                                           \
		int failure = NEXT(name##_r)(key, entry, buffer, size, result);                    \
		return *result ?                                                                   \
			       failure :                                                           \
			       ask_host(database, key_text, failure, entry, buffer, size, result); \
	}                                                                                          \
	EXPORT(struct type *, name, key_type key)                                                  \
	{                                                                                          \
		static struct type entry;                                                          \
		static char buffer[OWN_BUFFER_SIZE];                                               \
		__attribute__((unused)) char digits[ID_SIZE];                                      \
		name_services_prepare();                                                           \
		struct type *result = NEXT(name)(key);                                             \
		if (!result)                                                                       \
			ask_host(database, key_text, 0, &entry, buffer, sizeof buffer, &result);   \
		return result;                                                                     \
	}

/* clang-format off */
LOOKUP(getpwnam, passwd, PASSWD, const char *, name_text(key))
LOOKUP(getpwuid, passwd, PASSWD, uid_t, id_text(key, digits))
LOOKUP(getgrnam, group, GROUP, const char *, name_text(key))
LOOKUP(getgrgid, group, GROUP, gid_t, id_text(key, digits))
/* clang-format on */

EXPORT(int, getgrouplist, const char *user, gid_t primary, gid_t *groups, int *count)
{
	name_services_prepare();
	char *answer = name_services_ask_host(GROUP, "initgroups", user);
	if (!answer || strlen(answer) < strlen(user)) {
		free(answer);
		return NEXT(getgrouplist)(user, primary, groups, count);
	}
	/* The answer is the user's name and then the numbers of the other groups. */
	int room = *count;
	*count = 1;
	if (room > 0)
		groups[0] = primary;
	char *at = answer + strlen(user), *end;
	for (gid_t group; group = (gid_t)LIBC(strtoul)(at, &end, 10), end != at; at = end)
		if (group != primary && (*count)++ < room)
			groups[*count - 1] = group;
	free(answer);
	return *count <= room ? *count : -1;
}
