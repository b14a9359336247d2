#include "bundler/fetch/fetch.h"

#include "bundler/apt/downloads.h"
#include "bundler/fetch/selection.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <stdlib.h>
#include <string.h>

#define LACKING_CURE                                                                            \
	cure("check the name. If the vendor supplies a library, add its directory with -L; if " \
	     "the host does, use --host-lib; or try %s:auto",                                   \
	     target->distribution == &debian ? ubuntu.id : debian.id)

/* What the releases that were tried have lacked. */
struct misses {
	string_list titles;
	string_list by_release; /* a sentence for each */
	string_list by_all;
	const char *first_unreachable; /* an error's message, or null */
};

static void misses_free(struct misses *misses)
{
	free(misses->titles.items);
	free(misses->by_release.items);
	free(misses->by_all.items);
}

static void note_miss(struct misses *misses, const char *title, const struct gaps *gaps,
		      struct pool *pool)
{
	size_t kept = 0;
	vector_each (text, &misses->by_all)
		if (string_list_has(&gaps->texts, *text))
			misses->by_all.items[kept++] = *text;
	misses->by_all.count = kept;
	if (misses->titles.count == 0)
		vector_each (text, &gaps->texts)
			vector_push(&misses->by_all, *text);
	vector_push(&misses->titles, title);
	cleanup_free char *list = string_list_join(&gaps->texts, ", ");
	vector_push(&misses->by_release,
		    pool_format(pool, "%s does not have %.1000s", title, list));
}

/* Returns 1 if the release lacks something, or is not there. */
static int try_release(struct apt *apt, const struct needs *needs, struct fetched *fetched,
		       struct misses *misses, bool *is_too_old, struct error *err)
{
	struct repository *repository;
	enum repository_state state = repository_open(apt, &fetched->target, &repository, err);
	if (state == REPOSITORY_UNREACHABLE && !misses->first_unreachable)
		misses->first_unreachable = pool_copy(&apt->pool, err->message);
	if (state != REPOSITORY_READY)
		return state == REPOSITORY_FAILED ? -1 : 1;

	struct gaps gaps = { 0 };
	fetched->packages.count = 0;
	int result = selection_make(repository, needs, &fetched->packages, &gaps, err);
	if (result == 0 && gaps.texts.count) {
		note_miss(misses, repository->title, &gaps, &apt->pool);
		*is_too_old = gaps.is_too_old;
		result = 1;
	}
	free(gaps.texts.items);
	return result;
}

static int fail_on_misses(const struct target *target, const struct misses *misses,
			  struct error *err)
{
	const char *distribution = target->distribution->title;
	if (misses->titles.count == 0 && misses->first_unreachable)
		return fail(err, cure("check the network, or choose another mirror with --mirror"),
			    "%s", misses->first_unreachable);
	if (misses->titles.count == 0)
		return fail(err, cure("check the address, or choose another mirror with --mirror"),
			    "the mirror has no release of %s for %s that holdall knows",
			    distribution, target->architecture);
	cleanup_free char *titles = string_list_join(&misses->titles, ", ");
	cleanup_free char *by_all = string_list_join(&misses->by_all, ", ");
	cleanup_free char *by_release = string_list_join(&misses->by_release, "; ");
	if (misses->by_all.count)
		error_set(err, LACKING_CURE, "no release of %s for %s has %.3000s (tried: %s)",
			  distribution, target->architecture, by_all, titles);
	else
		error_set(err, LACKING_CURE,
			  "no release of %s for %s has everything that is required (%s)",
			  distribution, target->architecture, by_release);
	if (misses->first_unreachable)
		error_add_cure(err, "other releases were not tried: %.1000s",
			       misses->first_unreachable);
	return -1;
}

static int choose_newest(struct apt *apt, const struct needs *needs, struct fetched *fetched,
			 struct error *err)
{
	cleanup(misses_free) struct misses misses = { 0 };
	struct target *target = &fetched->target;
	bool is_too_old = false;
	for (const struct release *release = target->distribution->releases;
	     release->name && !is_too_old; release++) {
		if (release->is_interim)
			continue;
		target->release = *release;
		size_t missed = misses.by_release.count;
		int result = try_release(apt, needs, fetched, &misses, &is_too_old, err);
		if (result < 0)
			return -1;
		if (result > 0) {
			if (misses.by_release.count > missed)
				report("%s", *vector_last(&misses.by_release));
			continue;
		}
		if (misses.first_unreachable)
			warn("release-not-tried", NO_CURE, "a newer release was not tried: %s",
			     misses.first_unreachable);
		report("using %s for %s", target_title(target, &apt->pool), target->architecture);
		return 0;
	}
	return fail_on_misses(target, &misses, err);
}

static int use_named(struct apt *apt, const struct needs *needs, struct fetched *fetched,
		     struct error *err)
{
	cleanup(misses_free) struct misses misses = { 0 };
	int result = try_release(apt, needs, fetched, &misses, &(bool){ false }, err);
	if (result > 0 && misses.by_release.count)
		return fail(err,
			    cure("check the name, or let --from %s:auto find a release; for a "
				 "vendor's library, add its directory with -L",
				 fetched->target.distribution->id),
			    "%s for %s", misses.by_release.items[0], fetched->target.architecture);
	return result == 0 ? 0 : -1;
}

static int choose_architecture(struct target *target, const struct needs *needs, struct error *err)
{
	const char *programs = needs->machine ? needs->machine->debian_name : NULL;
	if (!target->architecture)
		target->architecture = programs ?: machine_of_host()->debian_name;
	if (programs && !text_equal(programs, target->architecture))
		return fail(err, cure("leave out /%s", target->architecture),
			    "the program is built for %s", programs);
	if (needs->libraries.count && !machine_of_debian(target->architecture))
		return fail(err, cure("choose amd64, i386 or arm64"),
			    "holdall does not pack programs for %s", target->architecture);
	return 0;
}

static int by_name(const void *first, const void *second)
{
	const struct fetched_package *a = first, *b = second;
	return strcmp(a->name, b->name);
}

int fetch_for_needs(struct apt *apt, const struct target *asked, const struct needs *needs,
		    struct fetched *fetched, struct error *err)
{
	*fetched = (struct fetched){ .target = *asked };
	if (choose_architecture(&fetched->target, needs, err) < 0)
		return -1;
	int result = asked->release.name ? use_named(apt, needs, fetched, err) :
					   choose_newest(apt, needs, fetched, err);
	if (result < 0)
		return -1;
	fetched_package_list *packages = &fetched->packages;
	if (packages->count)
		qsort(packages->items, packages->count, sizeof *packages->items, by_name);
	return downloads_fetch(apt, &fetched->target, packages, err);
}

/* What is not asked for may be anything. */
static bool agrees(const char *asked, const char *locked)
{
	return !asked || text_equal(asked, locked);
}

int fetch_locked(struct apt *apt, const struct target *asked, const struct lock_file *lock,
		 const char *path, struct fetched *fetched, struct error *err)
{
	*fetched = (struct fetched){ 0 };
	struct target *locked = &fetched->target;
	if (target_parse(lock->release, &apt->pool, locked, err) < 0 || !locked->release.name ||
	    !locked->architecture)
		return fail(err, cure("restore the lock file, or remove it"),
			    "%s: '%s' is not a release", path, lock->release);
	if (asked->distribution != locked->distribution ||
	    !agrees(asked->release.name, locked->release.name) ||
	    !agrees(asked->architecture, locked->architecture))
		return fail(err, cure("remove %s to accept the change", path),
			    "the inputs were locked to %s", lock->release);
	vector_each (package, &lock->fetched)
		vector_push(&fetched->packages, *package);
	return downloads_fetch(apt, locked, &fetched->packages, err);
}
