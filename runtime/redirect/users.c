/* Users and groups that only the host's directory service knows. */
#define WRAPPER_GROUP "names"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/name_services.h"
#include "runtime/redirect/tree.h"
#include "runtime/redirect/wrapper.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ID_SIZE = 12, OWN_BUFFER_SIZE = 64 * 1024 };

static const char *id_text(unsigned id, char text[ID_SIZE])
{
	struct buffer buffer = buffer_in(text, ID_SIZE);
	buffer_add_number(&buffer, id);
	return text;
}

/* getent takes a number for an id, but a name that is all digits must not find one. */
static const char *name_text(const char *name, char unused[ID_SIZE])
{
	return name && name[strspn(name, "0123456789")] ? name : NULL;
}

static bool key_is(const char *key, const char *name, const char *id)
{
	return key && (strcmp(key, name) == 0 || strcmp(key, id) == 0);
}

static const char *value_or(const char *name, const char *otherwise)
{
	const char *value = environment_value(name);
	return value ? value : otherwise;
}

/* A root with no user database at all still has root, and whoever is running. */
static char *implied_entry(enum name_database database, const char *key)
{
	if (path_can_be_read(database == PASSWD ? "/etc/passwd" : "/etc/group"))
		return NULL;
	char digits[ID_SIZE], group_digits[ID_SIZE];
	const char *name = value_or("USER", "user"), *home = value_or("HOME", "/");
	const char *group = id_text(LIBC(getgid)(), group_digits);
	const char *id = database == PASSWD ? id_text(LIBC(getuid)(), digits) : group;
	if (key_is(key, "root", "0")) {
		name = "root";
		id = group = "0";
		home = "/root";
	} else if (!key_is(key, name, id)) {
		return NULL;
	}
	size_t size = strlen(name) + strlen(home) + 4 * ID_SIZE;
	char *memory = malloc(size);
	if (!memory)
		return NULL;
	/* A group's line ends after the first four. */
	const char *parts[] = { name, ":x:", id, ":", group, "::", home, ":/bin/sh" };
	size_t count = database == PASSWD ? sizeof parts / sizeof *parts : 4;
	struct buffer line = buffer_in(memory, size);
	for (size_t i = 0; i < count; i++)
		buffer_add(&line, parts[i]);
	return memory;
}

typedef int entry_reader(FILE *file, void *entry, char *buffer, size_t size, void *result);

/* Fills the entry as the _r functions do. `failure` is what the libc's own lookup returned. */
static int ask_host(enum name_database database, const char *key, int failure, void *entry,
		    char *buffer, size_t size, void *result)
{
	if (failure == ERANGE)
		return failure;
	char *answer =
		name_services_ask_host(database, database == PASSWD ? "passwd" : "group", key);
	if (!answer)
		answer = implied_entry(database, key);
	FILE *file = answer ? LIBC(fmemopen)(answer, strlen(answer), "r") : NULL;
	if (file) {
		entry_reader *read =
			symbol_find(database == PASSWD ? "fgetpwent_r" : "fgetgrent_r", NULL);
		if (read)
			failure = read(file, entry, buffer, size, result);
		LIBC(fclose)(file);
	}
	free(answer);
	return failure;
}

#define DEFINE_REENTRANT_LOOKUP(id, name, version, type, database, key_type, key_text)         \
	WRAPPER(int, id, key_type key, struct type *entry, char *buffer, size_t size,          \
		struct type **result)                                                          \
	{                                                                                      \
		name_services_prepare();                                                       \
		__typeof__(&wrap_##id) next = NEXT_AS(__typeof__(&wrap_##id), name, version);  \
		int failure = next(key, entry, buffer, size, result);                          \
		if (*result)                                                                   \
			return failure;                                                        \
		char digits[ID_SIZE];                                                          \
		return ask_host(database, key_text(key, digits), failure, entry, buffer, size, \
				result);                                                       \
	}

#define LOOKUP(name, type, database, key_type, key_text)                                   \
	I386_VERSION("2.1.2", DEFINE_REENTRANT_LOOKUP, name##_r, type, database, key_type, \
		     key_text)                                                             \
	EXPORT(struct type *, name, key_type key)                                          \
	{                                                                                  \
		static struct type entry;                                                  \
		static char buffer[OWN_BUFFER_SIZE];                                       \
		name_services_prepare();                                                   \
		struct type *result = NEXT(name)(key);                                     \
		char digits[ID_SIZE];                                                      \
		if (!result)                                                               \
			ask_host(database, key_text(key, digits), 0, &entry, buffer,       \
				 sizeof buffer, &result);                                  \
		return result;                                                             \
	}

/* clang-format off */
LOOKUP(getpwnam, passwd, PASSWD, const char *, name_text)
LOOKUP(getpwuid, passwd, PASSWD, uid_t, id_text)
LOOKUP(getgrnam, group, GROUP, const char *, name_text)
LOOKUP(getgrgid, group, GROUP, gid_t, id_text)
/* clang-format on */

EXPORT(int, getgrouplist, const char *user, gid_t primary, gid_t *groups, int *count)
{
	name_services_prepare();
	char *answer = name_services_ask_host(GROUP, "initgroups", user);
	if (!answer || strlen(answer) < strlen(user)) {
		free(answer);
		return NEXT(getgrouplist)(user, primary, groups, count);
	}
	int room = *count;
	*count = 1;
	if (room > 0)
		groups[0] = primary;
	/* The answer is the user's name and then the numbers of the other groups. */
	for (char *at = answer + strlen(user), *end;; at = end) {
		gid_t group = (gid_t)LIBC(strtoul)(at, &end, 10);
		if (end == at)
			break;
		if (group == primary)
			continue;
		if (*count < room)
			groups[*count] = group;
		++*count;
	}
	free(answer);
	return *count <= room ? *count : -1;
}
