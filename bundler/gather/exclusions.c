#include "bundler/gather/exclusions.h"

#include "bundler/request/typing.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fnmatch.h>
#include <string.h>

static struct exclusion make_exclusion(const struct exclusions *exclusions, const char *glob)
{
	struct pool *pool = exclusions->placement->pool;
	struct exclusion exclusion = { .given = glob, .pattern = glob };
	if (glob[0] != '/' && !text_after(glob, "./") && !text_after(glob, "../")) {
		int length = (int)strlen(glob) - (text_ends_with(glob, "/") ? 1 : 0);
		exclusion.pattern = pool_format(pool, "*/%.*s", length, glob);
		return exclusion;
	}
	const struct source_path *path = source_given(exclusions->source, glob);
	if (!path)
		return exclusion;
	/* A pattern under /lib has to match what is really under /usr/lib. */
	const struct source_path *place = source_place(path);
	exclusion.pattern = place ? place->text : pool_keep(pool, path_normal(path->text));
	exclusion.is_at_hand = source_is_at_hand(path);
	return exclusion;
}

void exclusions_init(struct exclusions *exclusions, const struct request *request,
		     const struct source *source, const struct placement *placement)
{
	*exclusions = (struct exclusions){ .placement = placement, .source = source };
	pool_adopt(placement->pool, &exclusions->list);
	vector_each (glob, &request->exclusions)
		vector_push(&exclusions->list, make_exclusion(exclusions, *glob));
}

/* Under a map only the tree's name counts for a relative pattern: "tests" must not match because
 * of where the checkout lies. */
static bool matches(const struct exclusion *exclusion, const struct source_path *place,
		    const char *in_tree)
{
	if (!exclusion->is_at_hand && fnmatch(exclusion->pattern, in_tree, FNM_LEADING_DIR) == 0)
		return true;
	return exclusion->pattern[0] == '/' && exclusion->is_at_hand == source_is_at_hand(place) &&
	       fnmatch(exclusion->pattern, place->text, FNM_LEADING_DIR) == 0;
}

const char *exclusions_match(struct exclusions *exclusions, const struct source_path *place)
{
	if (exclusions->list.count == 0)
		return NULL;
	const char *in_tree = placement_map(exclusions->placement, place);
	const char *first = NULL;
	vector_each (exclusion, &exclusions->list) {
		if (!matches(exclusion, place, in_tree))
			continue;
		exclusion->has_matched = true;
		if (!first)
			first = exclusion->given;
	}
	return first;
}

bool exclusions_cover(const struct exclusions *exclusions, const struct source_path *place)
{
	vector_each (exclusion, &exclusions->list)
		if (matches(exclusion, place, placement_map(exclusions->placement, place)))
			return true;
	return false;
}

/* A name with a space in it is no mistake, unless one of its words would have matched. */
static bool any_word_matches(const struct exclusions *exclusions, const struct request *request,
			     const char *typed, const source_path_list *packed)
{
	struct pool *pool = exclusions->placement->pool;
	cleanup_vector string_list words = { 0 };
	pool_split(pool, typed, TYPING_LIST_SEPARATORS "[]{}\"'", &words);
	vector_each (word, &words) {
		if (!**word)
			continue;
		bool is_relative = text_after(*word, "./") || text_after(*word, "../");
		const char *glob =
			is_relative ? pool_format(pool, "%s/%s", request->folder, *word) : *word;
		struct exclusion alone = make_exclusion(exclusions, glob);
		vector_each (place, packed)
			if (matches(&alone, *place, placement_map(exclusions->placement, *place)))
				return true;
	}
	return false;
}

/* To fnmatch, ["*.key"] is a set of characters. It can match a file named "k", but no key. */
static bool is_list_in_brackets(const char *typed)
{
	const char *end = strchr(typed, ']');
	return typed[0] == '[' && end && !end[1] && strpbrk(typed, "*.\"'");
}

int exclusions_check(const struct exclusions *exclusions, const struct request *request,
		     const source_path_list *packed, struct error *err)
{
	vector_each (exclusion, &exclusions->list) {
		const struct recipe_line *line = request_find_line(request, exclusion->given);
		const char *typed = line ? line->typed : exclusion->given;
		if (exclusion->has_matched && !is_list_in_brackets(typed))
			continue;
		enum typing_mistake mistake = typing_mistake_in(typed);
		if (line && mistake != TYPING_FINE &&
		    (mistake != TYPING_LIST ||
		     any_word_matches(exclusions, request, typed, packed))) {
			error_set(err, NO_CURE, "exclude = %s matches nothing", typed);
			return request_blame(request, exclusion->given, err);
		}
		struct cure advice = cure("correct the pattern, or remove it");
		if (line)
			warn("unused-exclude", advice, "%s: exclude = %s matches nothing",
			     line->place, typed);
		else
			warn("unused-exclude", advice, "--exclude '%s' matches nothing", typed);
	}
	return 0;
}
