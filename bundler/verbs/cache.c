#include "bundler/apt/upkeep.h"
#include "bundler/verbs/verb.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "runtime/cache/collect.h"
#include "runtime/cache/locks.h"
#include "runtime/cache/place.h"

#include <stdio.h>
#include <stdlib.h>

enum { DAY = 24 * 60 * 60, MAX_DAYS = 100000 };

static const char help[] =
	"Usage: holdall cache list | gc [--older-than DAYS] | clear\n\n"
	"Manages the cache. A bundle unpacks itself into the cache on its first run, and pack\n"
	"keeps the packages that it downloads there.\n\n"
	"  list    show each unpacked bundle with its size and when it was last used\n"
	"  gc      remove leftovers, and the unpacked bundles and downloads that were not used "
	"for\n"
	"          DAYS days (default 30)\n"
	"  clear   remove all unpacked bundles and downloads\n\n"
	"The files of a running program are always kept. If HOLDALL_CACHE is set, only that\n"
	"directory is affected; otherwise all of your default cache locations are.\n\n"
	"Example:\n"
	"  holdall cache gc --older-than 7\n";

struct tally {
	size_t trees;
	uint64_t size;
	size_t in_use;
	size_t unfinished;
	uint64_t downloads; /* in bytes */
	bool has_failed;
};

static void list_trees(const tree_list *trees, struct tally *tally)
{
	vector_each (tree, trees) {
		if (tally->trees++ == 0)
			printf("%-20s %9s  %-16s  %s\n", "NAME", "SIZE", "LAST USED", "DIRECTORY");
		char when[32] = "in use";
		if (!cache_tree_in_use(tree))
			strftime(when, sizeof when, "%F %R",
				 localtime_r(&tree->last_used, &(struct tm){ 0 }));
		print_line_safely("%-20s %9s  %-16s  %s", tree->bundle_name,
				  text_size(tree->size).text, when, tree->root);
	}
}

/* It goes on after a failure, as one place may be read-only and the next not. */
static void remove_trees(const char *place, const tree_list *trees, long days, struct tally *tally,
			 struct error *err)
{
	size_t kept_before = tally->in_use;
	vector_each (tree, trees) {
		if (days && time(NULL) - tree->last_used < days * DAY)
			continue;
		enum removal result = cache_remove_tree(tree, err);
		tally->has_failed |= result == REMOVAL_FAILED;
		tally->in_use += result == REMOVAL_IN_USE;
		tally->trees += result == REMOVAL_DONE;
		tally->size += result == REMOVAL_DONE ? tree->size : 0;
	}
	tally->unfinished += cache_remove_leftovers(place);
	if (tally->in_use > kept_before && locks_miss_other_hosts(place))
		report("%s is on a mount whose locks do not reach other hosts, so a bundle there "
		       "counts as in use for a day after its last run",
		       place);
}

static void act_on_downloads(const string_list *places, bool only_list, long days,
			     struct tally *tally, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list caches = { 0 };
	vector_each (place, places)
		string_list_add_once(&caches, pool_keep(&pool, path_folder(*place)));
	vector_each (cache, &caches) {
		if (only_list)
			tally->downloads += downloads_size(*cache);
		else if (downloads_remove(*cache, days * DAY, &tally->downloads, err) < 0)
			tally->has_failed = true;
	}
}

static int act(bool only_list, long days, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list places = { 0 };
	if (cache_existing_places(&pool, &places, err) < 0)
		return STATUS_FAILED;
	struct tally tally = { 0 };
	vector_each (place, &places) {
		cleanup_vector tree_list trees = { 0 };
		cache_list_trees(*place, &pool, &trees);
		if (only_list)
			list_trees(&trees, &tally);
		else
			remove_trees(*place, &trees, days, &tally, err);
	}
	act_on_downloads(&places, only_list, days, &tally, err);
	if (tally.has_failed)
		return STATUS_FAILED;
	if (!only_list)
		printf("unpacked bundles removed: %zu (%s); unfinished ones removed: %zu; kept "
		       "because in use: %zu\n",
		       tally.trees, text_size(tally.size).text, tally.unfinished, tally.in_use);
	else if (tally.trees == 0 && tally.downloads == 0)
		puts("the cache is empty");
	if (tally.downloads)
		printf("downloads%s: %s\n", only_list ? "" : " removed",
		       text_size(tally.downloads).text);
	return STATUS_OK;
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct option options[] = { HELP_OPTION,
						 { "older-than", required_argument, NULL, 'd' },
						 { 0 } };
	const char *age = NULL;
	for (int found; (found = next_option(argc, argv, ":h", options, err)) != OPTIONS_END;) {
		if (found == OPTIONS_WRONG)
			return STATUS_WRONG_CALL;
		if (found == 'h') {
			fputs(help, stdout);
			return STATUS_OK;
		}
		age = optarg;
	}
	if (expect_operands(argc, argv, 1, "list, gc or clear", err) < 0)
		return STATUS_WRONG_CALL;

	const char *action = argv[optind];
	char *end = NULL;
	long days = age ? strtol(age, &end, 10) : CACHE_KEPT_DAYS;
	if (age && (!text_equal(action, "gc") || !*age || *end || days < 0 || days > MAX_DAYS)) {
		error_set(err, NO_CURE,
			  "--older-than %s: the option takes a whole number of days, and applies "
			  "only to gc",
			  age);
		return STATUS_WRONG_CALL;
	}
	if (text_equal(action, "gc"))
		return act(false, days, err);
	if (text_equal(action, "list") || text_equal(action, "clear"))
		return act(text_equal(action, "list"), 0, err);
	error_set(err, NO_CURE, "'%s' is not list, gc or clear", action);
	return STATUS_WRONG_CALL;
}

const struct verb verb_cache = {
	.name = "cache",
	.summary = "list or remove unpacked bundles and downloaded packages",
	.run = run,
};
