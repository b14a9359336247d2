#include "bundler/apt/release.h"

#include "common/base/text.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789.-"

/* apt refuses an index without SHA-256 hashes, so the earliest releases are not listed. */

static const struct release debian_releases[] = {
	{ .name = "trixie", .number = "13", .last_month = 203006 },
	{ .name = "bookworm", .number = "12", .last_month = 202806 },
	{ .name = "bullseye", .number = "11", .last_month = 202608 },
	{ .name = "buster", .number = "10", .last_month = 202406 },
	{ .name = "stretch", .number = "9", .last_month = 202206 },
	{ .name = "jessie", .number = "8", .last_month = 202006 },
	{ .name = "wheezy", .number = "7", .last_month = 201805 },
	{ .name = "squeeze", .number = "6", .last_month = 201602 },
	{ .name = "lenny", .number = "5", .last_month = 201202 },
	{ .name = "etch", .number = "4", .last_month = 201002 },
	{ 0 },
};

static const struct release ubuntu_releases[] = {
	{ .name = "stonking", .number = "26.10", .last_month = 202707, .is_interim = true },
	{ .name = "resolute", .number = "26.04", .last_month = 203105 },
	{ .name = "questing", .number = "25.10", .last_month = 202607, .is_interim = true },
	{ .name = "plucky", .number = "25.04", .last_month = 202601, .is_interim = true },
	{ .name = "oracular", .number = "24.10", .last_month = 202507, .is_interim = true },
	{ .name = "noble", .number = "24.04", .last_month = 202905 },
	{ .name = "mantic", .number = "23.10", .last_month = 202407, .is_interim = true },
	{ .name = "lunar", .number = "23.04", .last_month = 202401, .is_interim = true },
	{ .name = "kinetic", .number = "22.10", .last_month = 202307, .is_interim = true },
	{ .name = "jammy", .number = "22.04", .last_month = 202706 },
	{ .name = "impish", .number = "21.10", .last_month = 202207, .is_interim = true },
	{ .name = "hirsute", .number = "21.04", .last_month = 202201, .is_interim = true },
	{ .name = "groovy", .number = "20.10", .last_month = 202107, .is_interim = true },
	{ .name = "focal", .number = "20.04", .last_month = 202505 },
	{ .name = "eoan", .number = "19.10", .last_month = 202007, .is_interim = true },
	{ .name = "disco", .number = "19.04", .last_month = 202001, .is_interim = true },
	{ .name = "cosmic", .number = "18.10", .last_month = 201907, .is_interim = true },
	{ .name = "bionic", .number = "18.04", .last_month = 202305 },
	{ .name = "artful", .number = "17.10", .last_month = 201807, .is_interim = true },
	{ .name = "zesty", .number = "17.04", .last_month = 201801, .is_interim = true },
	{ .name = "yakkety", .number = "16.10", .last_month = 201707, .is_interim = true },
	{ .name = "xenial", .number = "16.04", .last_month = 202104 },
	{ .name = "wily", .number = "15.10", .last_month = 201607, .is_interim = true },
	{ .name = "vivid", .number = "15.04", .last_month = 201602, .is_interim = true },
	{ .name = "utopic", .number = "14.10", .last_month = 201507, .is_interim = true },
	{ .name = "trusty", .number = "14.04", .last_month = 201904 },
	{ .name = "saucy", .number = "13.10", .last_month = 201407, .is_interim = true },
	{ .name = "raring", .number = "13.04", .last_month = 201401, .is_interim = true },
	{ .name = "quantal", .number = "12.10", .last_month = 201405, .is_interim = true },
	{ .name = "precise", .number = "12.04", .last_month = 201704 },
	{ .name = "oneiric", .number = "11.10", .last_month = 201305, .is_interim = true },
	{ .name = "natty", .number = "11.04", .last_month = 201210, .is_interim = true },
	{ .name = "maverick", .number = "10.10", .last_month = 201204, .is_interim = true },
	{ .name = "lucid", .number = "10.04", .last_month = 201504 },
	{ .name = "karmic", .number = "9.10", .last_month = 201104, .is_interim = true },
	{ .name = "jaunty", .number = "9.04", .last_month = 201010, .is_interim = true },
	{ .name = "intrepid", .number = "8.10", .last_month = 201004, .is_interim = true },
	{ .name = "hardy", .number = "8.04", .last_month = 201305 },
	{ 0 },
};

const struct distribution debian = {
	.id = "debian",
	.title = "Debian",
	.components = "main contrib non-free",
	.keyring_package = "debian-archive-keyring",
	.where_old_files_are = "Debian keeps every past package at snapshot.debian.org: pass "
			       "--mirror a snapshot from the day when the lock file was written",
	.releases = debian_releases,
};

const struct distribution ubuntu = {
	.id = "ubuntu",
	.title = "Ubuntu",
	.components = "main universe restricted multiverse",
	.keyring_package = "ubuntu-keyring",
	.where_old_files_are =
		"Ubuntu keeps past packages at snapshot.ubuntu.com and on Launchpad: pass --mirror "
		"a snapshot from the day when the lock file was written",
	.releases = ubuntu_releases,
};

static const struct distribution *distribution_of(const char *text)
{
	const struct distribution *const known[] = { &debian, &ubuntu };
	for (size_t i = 0; i < COUNT(known); i++) {
		size_t length = strlen(known[i]->id);
		if (strncasecmp(text, known[i]->id, length) == 0 && text[length] == ':')
			return known[i];
	}
	return NULL;
}

bool target_is_named_by(const char *text)
{
	return distribution_of(text);
}

const struct release *release_find(const struct distribution *distribution, const char *name)
{
	for (const struct release *release = distribution->releases; release->name; release++)
		if (text_equal(release->name, name) || text_equal(release->number, name))
			return release;
	return NULL;
}

static bool is_plain_name(const char *name)
{
	return isalnum((unsigned char)name[0]) && !name[strspn(name, NAME_CHARACTERS)];
}

/* People also call an architecture what uname or a container registry does. */
static const char *architecture_named(const char *name)
{
	static const char *const other_names[][2] = {
		{ "x86_64", "amd64" }, { "x86-64", "amd64" }, { "aarch64", "arm64" },
		{ "i686", "i386" },    { "x86", "i386" },     { "386", "i386" },
	};
	for (size_t i = 0; i < COUNT(other_names); i++)
		if (text_equal(name, other_names[i][0]))
			return other_names[i][1];
	return name;
}

int target_parse(const char *text, struct pool *pool, struct target *target, struct error *err)
{
	*target = (struct target){ .distribution = distribution_of(text) };
	if (!target->distribution)
		return fail(err, NO_CURE, "expected debian:RELEASE or ubuntu:RELEASE");
	char *rest = pool_copy(pool, strchr(text, ':') + 1);
	for (char *at = rest; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	const char *name = strsep(&rest, "/");
	target->architecture = rest ? architecture_named(rest) : NULL;

	const char *id = target->distribution->id;
	if (!is_plain_name(name) || (rest && !is_plain_name(target->architecture)))
		return fail(err, NO_CURE,
			    "expected %s:RELEASE or %s:RELEASE/ARCH, such as %s:auto or %s:%s/i386",
			    id, id, id, id, target->distribution->releases->name);
	const struct release *known = release_find(target->distribution, name);
	if (known)
		target->release = *known;
	else if (!text_equal(name, "auto"))
		target->release.name = name;
	return 0;
}

const char *target_text(const struct target *target, struct pool *pool)
{
	return pool_format(pool, "%s:%s%s%s", target->distribution->id,
			   target->release.name ?: "auto", target->architecture ? "/" : "",
			   target->architecture ?: "");
}

const char *target_title(const struct target *target, struct pool *pool)
{
	const struct release *release = &target->release;
	if (!release->number)
		return pool_format(pool, "%s %s", target->distribution->title, release->name);
	return pool_format(pool, "%s %s (%s)", target->distribution->title, release->number,
			   release->name);
}

bool release_is_retired(const struct release *release)
{
	time_t now = time(NULL);
	struct tm today;
	gmtime_r(&now, &today);
	int month = (today.tm_year + 1900) * 100 + today.tm_mon + 1;
	return release->last_month && release->last_month < month;
}
