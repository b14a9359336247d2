#include "bundler/plan/additions.h"
#include "bundler/plan/gpu.h"
#include "bundler/rules/match.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/system/host_paths.h"

#include <string.h>

struct acting {
	const struct match *match;
	struct plan *plan;
	struct why *why;
	string_list skip;
};

static int add_found(const struct acting *acting, const char *path, enum reach reach, bool by_name,
		     struct error *err)
{
	struct pending how = { path,	       acting->why,	     by_name, .by_rule = true,
			       .reach = reach, .skip = &acting->skip };
	if (path[0] != '/') {
		how.process = acting->match->process;
		vector_push(&acting->plan->pending, how);
		return 0;
	}
	return additions_is_left_out(acting->plan, &how, path) ?
		       0 :
		       additions_add_path(acting->plan, how, err);
}

static int add_all(const struct acting *acting, enum rule_key key, enum reach reach,
		   struct error *err)
{
	cleanup_vector string_list paths = { 0 };
	match_find(acting->match, key, 0, &paths);
	vector_each (path, &paths)
		if (add_found(acting, *path, reach, key == RULE_LIBRARY, err) < 0)
			return -1;
	return 0;
}

/* Tells the redirect library of something that glibc opens by itself. */
static int add_setting(const struct acting *acting, struct error *err)
{
	const struct match *match = acting->match;
	const string_list *words = &match->rule->words[RULE_SETTING];
	if (words->count == 0)
		return 0;
	cleanup_vector string_list paths = { 0 };
	match_find(match, RULE_SETTING, 1, &paths);
	const char *real =
		paths.count ? source_real_path(&acting->plan->source, paths.items[0]) : NULL;
	if (real && add_found(acting, real, REACH_NONE, false, err) < 0)
		return -1;
	const struct node *node = real ? contents_of(&acting->plan->contents, real) : NULL;
	if (node || words->count == 1)
		redirects_add_setting(&acting->plan->redirects, words->items[0],
				      match->process->program->elf->machine,
				      node ? node->path : NULL);
	return 0;
}

static void find_certificates(const struct acting *acting)
{
	struct plan *plan = acting->plan;
	vector_each (way, &acting->match->rule->words[RULE_CERTIFICATES]) {
		cleanup_vector string_list stores = { 0 };
		host_paths_list(HOST_CERTIFICATE_STORE, &stores);
		if (text_equal(*way, "redirect")) {
			vector_each (store, &stores)
				redirects_add_alternatives(&plan->redirects, *store, false,
							   &stores);
			continue;
		}
		cleanup_free char *list = string_list_join(&stores, ":");
		string_list_add_once(&plan->launch.file_variables,
				     pool_format(&plan->contents.pool, "%s=%s", *way, list));
	}
}

static void prefer_host(const struct acting *acting)
{
	const string_list *words = &acting->match->rule->words[RULE_PREFER_HOST];
	const char *place =
		words->count ?
			source_real_place(&acting->plan->source,
					  match_expand(acting->match, words->items[0], false)) :
			NULL;
	const struct node *node = place ? contents_of(&acting->plan->contents, place) : NULL;
	if (node)
		redirects_add_alternatives(&acting->plan->redirects, node->path, true,
					   &(string_list){ words->items + 1, words->count - 1, 0 });
}

static int link_added_libraries(const struct acting *acting, struct error *err)
{
	struct plan *plan = acting->plan;
	cleanup_vector string_list folders = { 0 };
	match_find(acting->match, RULE_LINK_ADDED_LIBRARIES, 0, &folders);
	const char *real = folders.count ? source_real_path(&plan->source, folders.items[0]) : NULL;
	vector_each (library, &plan->added_libraries) {
		const char *target = source_real_path(&plan->source, *library);
		const struct node *file =
			real && target ? contents_of(&plan->contents, target) : NULL;
		if (!file)
			continue;
		cleanup_free char *link = path_join(placement_map(&plan->contents.placement, real),
						    path_name(*library));
		if (!contents_at(&plan->contents, link) &&
		    !contents_make_link(&plan->contents, link, file->path, acting->why, err))
			return -1;
	}
	return 0;
}

static void add_arguments(const struct acting *acting)
{
	const string_list *words = &acting->match->rule->words[RULE_ARG];
	const char *path = placement_map(&acting->plan->contents.placement, acting->match->path);
	vector_each (command, &acting->plan->launch.commands) {
		if (words->count == 0 || command->arguments.count ||
		    !text_equal(command->program, path + 1))
			continue;
		command->flags |= COMMAND_OWN_ARGV0;
		vector_each (word, words)
			vector_push(&command->arguments,
				    pool_copy(&acting->plan->contents.pool, *word));
	}
}

/* What a package's install script would have made is missing in a root that was only unpacked. */
static void warn_if_missing(const struct match *match)
{
	string_list words = match->rule->words[RULE_EXPECT];
	cleanup_vector string_list found = { 0 };
	match_find(match, RULE_EXPECT, 0, &found);
	while (words.count && (words.count--, !text_equal(*words.items++, ":")))
		continue;
	cleanup_free char *message = string_list_join(&words, " ");
	if (words.count && found.count == 0)
		warn("pack", NO_CURE, "%s", message);
}

static int take_actions(struct acting *acting, struct error *err)
{
	const struct match *match = acting->match;
	vector_each (word, &match->rule->words[RULE_SKIP])
		vector_push(&acting->skip, match_expand(match, *word, true));
	if (add_all(acting, RULE_LIBRARY, REACH_NONE, err) < 0 ||
	    add_all(acting, RULE_ADD, REACH_ALWAYS, err) < 0 ||
	    add_all(acting, RULE_FALLBACK, REACH_IF_HOST_LACKS, err) < 0 ||
	    add_setting(acting, err) < 0 || link_added_libraries(acting, err) < 0)
		return -1;
	vector_each (word, &match->rule->words[RULE_HIDE])
		redirects_hide(&acting->plan->redirects, match_expand(match, *word, false));
	for (uint32_t kind = 1; kind < DRIVER_ALL; kind <<= 1)
		if (string_list_has(&match->rule->words[RULE_DRIVER], driver_kind_name(kind)))
			gpu_want_drivers(acting->plan, match->process, kind);
	find_certificates(acting);
	prefer_host(acting);
	add_arguments(acting);
	warn_if_missing(match);
	return 0;
}

int match_act(const struct match *match, struct error *err)
{
	struct plan *plan = match->plan;
	const char *real = source_real_path(&plan->source, match->path);
	debug("%s: %s", match->path, match->rule->name);
	struct acting acting = { match, plan, .skip = { 0 } };
	acting.why = contents_why(&plan->contents, real ? contents_of(&plan->contents, real) : NULL,
				  "%s", match->rule->name);
	int result = take_actions(&acting, err);
	free_indirect(&acting.skip);
	return result;
}
