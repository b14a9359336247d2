#include "bundler/gather/omissions.h"

#include "bundler/gather/unasked.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

enum { MOST_NAMED = 12 };

/* Omissions of one kind that share a line. */
struct summary {
	string_list names;
	const char *example; /* for the cure */
	size_t count;
};

static void summary_add(struct summary *summary, const char *name, const char *example)
{
	if (summary->count++ == 0)
		summary->example = example;
	if (summary->names.count < MOST_NAMED)
		vector_push(&summary->names, name);
}

static const char *summary_text(struct summary *summary, struct pool *pool)
{
	if (summary->count > summary->names.count)
		vector_push(&summary->names, pool_format(pool, "and %zu more",
							 summary->count - summary->names.count));
	return pool_keep(pool, string_list_join(&summary->names, ", "));
}

static bool is_still_missing(struct gathering *gathering, const struct omission *omission)
{
	if (!omission->path)
		return gathering_role_of(gathering, omission->package) == ROLE_NONE &&
		       !gathering_is_in_environment(gathering, omission->package->top);
	const struct source_path *real = source_real(omission->path);
	if (!real || exclusions_match(&gathering->exclusions, real) ||
	    exclusions_match(&gathering->exclusions, source_place(omission->path)))
		return false;
	if (!source_is_folder(real) || gathering_is_in_environment(gathering, real))
		return !gathering_find(gathering, real);
	vector_each (folder, &gathering->added_folders)
		if (source_under(real, *folder))
			return false;
	return true;
}

static void warn_of_path(const struct omission *omission)
{
	const char *path = omission->path->text;
	if (omission->kind == OMITTED_SETTING)
		warn("changed-setting",
		     cure("if it contains no secret, pack it with --add %s", path),
		     "left out %s, which was changed on this machine", path);
	else if (omission->kind == OMITTED_PRIVATE)
		warn("left-out-private",
		     cure("if it is safe to share, pack it with --add %s", path),
		     "left out %s, which may be private or your own file", path);
	else if (omission->kind == OMITTED_COMPILER)
		warn("left-out-program",
		     cure("if the program uses %s, pack it with --add %s", omission->user, path),
		     "left out the compiler that %s runs", omission->user);
	else
		warn("left-out-path", cure("if the program needs it, pack it with --add %s", path),
		     "left out %s, which %s refers to", path, omission->holder->text);
}

void omissions_warn(struct gathering *gathering)
{
	cleanup(table_free) struct table seen = { 0 };
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector struct summary packages = { 0 }, programs = { 0 };
	vector_each (omission, &gathering->facts.omissions) {
		const struct installed_package *package = omission->package;
		if (!is_still_missing(gathering, omission) ||
		    !table_add(&seen, omission->path ? omission->path->key : package->key))
			continue;
		if (!omission->path)
			summary_add(&packages,
				    pool_format(&pool, "%s (%s)", package->id.name,
						text_size(unasked_price(gathering, package)).text),
				    package->id.name);
		else if (omission->kind == OMITTED_PROGRAM)
			summary_add(&programs, omission->path->name, omission->path->text);
		else
			warn_of_path(omission);
	}
	if (packages.count)
		warn("left-out-package",
		     cure("if the program needs one, add it with, for example, --package %s",
			  packages.example),
		     "left out optional packages: %s", summary_text(&packages, &pool));
	if (programs.count)
		warn("left-out-program",
		     cure("if the program needs one, add it with, for example, --add %s",
			  programs.example),
		     "left out programs that the packed program may run: %s",
		     summary_text(&programs, &pool));
}
