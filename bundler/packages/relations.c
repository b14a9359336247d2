/* Turns the names by which packages ask for each other into the packages themselves. */
#include "bundler/packages/database.h"

#include "common/base/path.h"
#include "common/base/text.h"

/* Only dpkg marks such packages, and it leaves out awk. */
static const char *const essential_names[] = {
	"bash", "busybox", "coreutils", "diffutils", "findutils",  "gawk",  "grep",
	"gzip", "mawk",	   "sed",	"tar",	     "util-linux", "which", NULL,
};

/* Packages depend on these for their install scripts, or for the system's sake. */
static const char *const system_names[] = {
	"adduser",	"cron",	   "debconf",	     "dpkg",	 "init-system-helpers",
	"install-info", "locales", "logrotate",	     "lsb-base", "rpm",
	"systemd*",	"dbus*",   "libpam-*",	     "login",	 "passwd",
	"polkitd",	"pkexec",  "sysvinit-utils", "ucf",	 "udev",
	"x11-common",	NULL,
};

static void add_name(struct database *database, struct table *by_name, const char *name,
		     const struct installed_package *package)
{
	package_list *list = table_get(by_name, name);
	if (!list) {
		list = pool_new(database->pool, package_list);
		pool_adopt(database->pool, list);
		table_put(by_name, name, list);
	}
	vector_push(list, package);
}

const struct installed_package *database_find(const struct table *by_name, const char *name,
					      const char *architecture)
{
	const package_list *list = table_get(by_name, name);
	if (!list)
		return NULL;
	const struct installed_package *first = list->items[0];
	vector_each (package, list)
		if (text_equal((*package)->id.name, first->id.name) &&
		    text_equal((*package)->id.architecture, architecture))
			return *package;
	return first;
}

static const struct installed_package *
first_installed(const struct table *by_name, const char *alternatives, const char *architecture)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	pool_split(&pool, alternatives, "|", &names);
	vector_each (name, &names) {
		const struct installed_package *package =
			database_find(by_name, *name, architecture);
		if (package)
			return package;
	}
	return NULL;
}

static void relate(const struct table *by_name, struct installed_package *package)
{
	for (enum relation relation = 0; relation < RELATION_NONE; relation++)
		vector_each (names, &package->related_names[relation]) {
			const struct installed_package *other =
				first_installed(by_name, *names, package->id.architecture);
			if (other && other != package &&
			    package_relation(package, other) == RELATION_NONE &&
			    (!path_matches_any(other->id.name, system_names) ||
			     packages_are_siblings(package, other)))
				vector_push(&package->related[relation], other);
		}
}

void database_relate(struct database *database, struct table *by_name)
{
	/* A package's own name comes before the names that others provide. */
	vector_each (package, &database->packages)
		add_name(database, by_name, (*package)->id.name, *package);
	vector_each (package, &database->packages)
		vector_each (name, &(*package)->provides)
			add_name(database, by_name, *name, *package);

	vector_each (package, &database->packages) {
		relate(by_name, *package);
		if (path_matches_any((*package)->id.name, essential_names))
			(*package)->is_essential = true;
	}
}

enum relation package_relation(const struct installed_package *package,
			       const struct installed_package *other)
{
	for (enum relation relation = 0; relation < RELATION_NONE; relation++)
		vector_each (related, &package->related[relation])
			if (*related == other)
				return relation;
	return RELATION_NONE;
}

bool packages_are_siblings(const struct installed_package *a, const struct installed_package *b)
{
	return a->top == b->top && text_equal(a->built_from, b->built_from);
}
