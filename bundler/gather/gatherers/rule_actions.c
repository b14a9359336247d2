#include "bundler/gather/gatherers/rule_actions.h"

#include "common/base/log.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <string.h>

struct rule_action {
	const struct match *match;
	const string_list *words; /* of the rule, by key */
	struct wants *wants;
	struct want want; /* what all its files have in common */
};

static void add_directive(const struct rule_action *action, struct directive directive)
{
	vector_push(&action->wants->facts.directives, directive);
}

/* The rules are gone before the directives are used. */
static string_list copy_words(const struct rule_action *action, const char *const *words,
			      size_t count)
{
	struct pool *pool = action->wants->pool;
	string_list copy = { .items = pool_keep(pool, xcalloc(count, sizeof(char *))),
			     .count = count };
	for (size_t i = 0; i < count; i++)
		copy.items[i] = pool_copy(pool, words[i]);
	return copy;
}

static void want_all(const struct rule_action *action, enum rule_key key, enum reach reach)
{
	vector_each (word, &action->words[key]) {
		struct want want = action->want;
		want.reach = reach;
		want.by_name = key == RULE_LIBRARY;
		if (!strpbrk(*word, "/\\")) {
			want.soname = pool_copy(action->wants->pool, *word);
			vector_push(&action->wants->files, want);
			continue;
		}
		cleanup_vector source_path_list paths = { 0 };
		match_glob(action->match, *word, &paths);
		vector_each (path, &paths) {
			want.path = *path;
			vector_push(&action->wants->files, want);
		}
	}
}

/* The first word names the setting, and any others find its folder. */
static void add_setting(const struct rule_action *action)
{
	const string_list *words = &action->words[RULE_SETTING];
	if (words->count == 0)
		return;
	struct want want = action->want;
	want.path = match_first(action->match, &(string_list){ .items = words->items + 1,
							       .count = words->count - 1 });
	if (want.path)
		vector_push(&action->wants->files, want);
	if (want.path || words->count == 1)
		add_directive(action,
			      (struct directive){
				      .kind = DIRECTIVE_SETTING,
				      .text = pool_copy(action->wants->pool, words->items[0]),
				      .path = want.path,
				      .machine = action->match->process->program->elf->machine,
			      });
}

static void hide_folders(const struct rule_action *action)
{
	vector_each (word, &action->words[RULE_HIDE]) {
		struct directive directive = { .kind = DIRECTIVE_HIDE };
		if (**word == '~')
			directive.text = pool_keep(action->wants->pool,
						   match_expand(action->match, *word, false));
		else
			directive.path = match_path(action->match, *word);
		add_directive(action, directive);
	}
}

static void use_drivers(const struct rule_action *action)
{
	const struct match *match = action->match;
	if (match->rule->drivers)
		vector_push(&action->wants->facts.driver_uses,
			    (struct driver_use){ .process = match->process,
						 .kinds = match->rule->drivers });
}

static void find_certificates(const struct rule_action *action)
{
	vector_each (way, &action->words[RULE_CERTIFICATES]) {
		const char *variable =
			text_equal(*way, "redirect") ? NULL : pool_copy(action->wants->pool, *way);
		add_directive(action, (struct directive){ .kind = DIRECTIVE_CERTIFICATES,
							  .text = variable });
	}
}

static void prefer_host(const struct rule_action *action)
{
	const string_list *words = &action->words[RULE_PREFER_HOST];
	if (words->count)
		add_directive(action, (struct directive){
					      .kind = DIRECTIVE_PREFER_HOST,
					      .path = match_path(action->match, words->items[0]),
					      .words = copy_words(action, words->items + 1,
								  words->count - 1),
				      });
}

static void link_added_libraries(const struct rule_action *action)
{
	const struct source_path *folder =
		match_first(action->match, &action->words[RULE_LINK_ADDED_LIBRARIES]);
	if (folder)
		add_directive(action, (struct directive){ .kind = DIRECTIVE_LINK_ADDED_LIBRARIES,
							  .path = folder,
							  .reason = action->want.reason });
}

static void add_arguments(const struct rule_action *action)
{
	const string_list *words = &action->words[RULE_ARG];
	if (words->count)
		add_directive(action,
			      (struct directive){
				      .kind = DIRECTIVE_ARGUMENTS,
				      .path = action->match->path,
				      .words = copy_words(action, words->items, words->count),
			      });
}

/* What a package's install script would have made is missing in a root that was only unpacked. */
static void warn_if_missing(const struct rule_action *action)
{
	const struct rule *rule = action->match->rule;
	if (rule->warning && !match_first(action->match, &action->words[RULE_EXPECT]))
		warn("not-generated", NO_CURE, "%s", rule->warning);
}

void match_act(const struct match *match, struct wants *wants)
{
	debug("%s: %s (%s)", match->path->text, match->rule->name, match->rule->place);
	string_list *skip = pool_new(wants->pool, string_list);
	pool_adopt(wants->pool, skip);
	vector_each (word, &match->rule->words[RULE_SKIP])
		vector_push(skip, pool_keep(wants->pool, match_expand(match, *word, true)));
	const struct rule_action action = {
		.match = match,
		.words = match->rule->words,
		.wants = wants,
		.want = {
			.process = match->process,
			.reason = wants_reason(wants, REASON_OTHER, source_real(match->path), "%s", match->rule->name),
			.need = NEED_OPTIONAL,
			.skip = skip,
		},
	};

	want_all(&action, RULE_LIBRARY, REACH_NONE);
	want_all(&action, RULE_ADD, REACH_ALWAYS);
	want_all(&action, RULE_FALLBACK, REACH_IF_HOST_LACKS);
	add_setting(&action);
	link_added_libraries(&action);
	hide_folders(&action);
	use_drivers(&action);
	find_certificates(&action);
	prefer_host(&action);
	add_arguments(&action);
	warn_if_missing(&action);
}
