#include "bundler/menu/search.h"

#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

#define ENTRY_SUFFIX ".desktop"

static void search_free(struct menu_search *search)
{
	free(search->shares.items);
}

static void add_share(struct menu_search *search, const struct source_path *from, const char *way)
{
	const struct source_path *share = from ? source_real(source_join(from, way)) : NULL;
	vector_each (known, &search->shares)
		if (*known == share)
			return;
	if (share)
		vector_push(&search->shares, share);
}

static void search_for(struct menu_search *search, const struct gathered_command *command)
{
	const struct gathering *gathering = search->gathering;
	const struct source_path *real = source_real(command->path);
	search->owner = packages_owner(gathering->packages, real);
	add_share(search, gathering_whole_folder(gathering), "usr/share");
	add_share(search, gathering_whole_folder(gathering), "share");
	add_share(search, command->path->folder, "../share");
	add_share(search, real->folder, "../share");
	add_share(search, source_at(gathering->source, "/"), "usr/share");
}

/* Two links to one file, such as vim and gvim, may be different commands. */
static bool is_file_and_its_link(const struct source_path *a, const struct source_path *b)
{
	const struct source_path *real = source_real(a);
	return real && real == source_real(b) &&
	       (text_equal(real->name, a->name) || text_equal(real->name, b->name));
}

static const char *find_command(void *context, const char *program)
{
	const struct menu_search *search = context;
	const struct facts *facts = &search->gathering->facts;
	/* Commands may be links to one program, which tells them apart by their names. */
	vector_each (command, &facts->commands)
		if (text_equal(command->name, path_name(program)))
			return command == facts->commands.items ? "" : command->name;
	vector_each (command, &facts->commands)
		if (is_file_and_its_link(source_join(command->path->folder, program),
					 command->path))
			return command == facts->commands.items ? "" : command->name;
	return search->is_entry_certain ? "" : NULL;
}

static int add_entry(struct menu_search *search, const struct source_path *origin,
		     struct error *err)
{
	cleanup_free char *text = source_read(origin, LONGEST_MENU_FILE, NULL);
	if (!text)
		return fail_errno(err, cure("specify a " ENTRY_SUFFIX " file"), "cannot read it");
	struct menu_entry *entry = pool_new(search->pool, struct menu_entry);
	if (menu_entry_rewrite(text, find_command, search, search->pool, entry, err) < 0)
		return -1;
	const char *suffix = text_ends_with(origin->name, ENTRY_SUFFIX) ? "" : ENTRY_SUFFIX;
	vector_push(search->files,
		    (struct menu_file){
			    pool_format(search->pool, "applications/%s%s", origin->name, suffix),
			    entry->text, strlen(entry->text) });
	menu_add_resources(search, origin, entry);
	return 0;
}

static void add_own_entries(struct menu_search *search, const struct source_path *folder)
{
	cleanup_vector source_path_list origins = { 0 };
	source_glob(folder, "*" ENTRY_SUFFIX, &origins);
	vector_each (origin, &origins) {
		struct error err;
		if (menu_search_owns(search, *origin) &&
		    !exclusions_cover(&search->gathering->exclusions, source_place(*origin)) &&
		    add_entry(search, *origin, &err) < 0)
			debug("skipped the menu entry %s: %s", (*origin)->text, err.message);
	}
}

static int add_given_entry(struct menu_search *search, struct error *err)
{
	const struct request *request = search->gathering->request;
	const struct source_path *origin =
		source_given(search->gathering->source, request->desktop);
	if (!origin)
		return fail(err, cure("use an absolute path"),
			    "--desktop %s: the working directory no longer exists",
			    request->desktop);
	search->is_entry_certain = true;
	/* It may lie in a folder named applications, or have such folders beside it. */
	add_share(search, origin->folder, ".");
	if (origin->folder && text_equal(origin->folder->name, "applications"))
		add_share(search, origin->folder, "..");
	search_for(search, search->gathering->facts.commands.items);
	if (add_entry(search, origin, err) == 0)
		return 0;
	error_add_context(err, "--desktop %s", request->desktop);
	return request_blame(request, request->desktop, err);
}

int menu_list_files(const struct gathering *gathering, struct pool *pool, menu_file_list *files,
		    struct error *err)
{
	const struct menu_search fresh = { .gathering = gathering, .pool = pool, .files = files };
	if (gathering->request->desktop) {
		cleanup(search_free) struct menu_search search = fresh;
		return add_given_entry(&search, err);
	}
	if (!gathering_is_thorough(gathering))
		return 0;
	const struct source_path *whole = gathering_whole_folder(gathering);
	vector_each (command, &gathering->facts.commands) {
		cleanup(search_free) struct menu_search search = fresh;
		search_for(&search, command);
		if (whole && command == gathering->facts.commands.items) {
			search.is_entry_certain = text_equal(command->path->name, "AppRun");
			add_own_entries(&search, whole);
			search.is_entry_certain = false;
		}
		vector_each (share, &search.shares)
			add_own_entries(&search, source_join(*share, "applications"));
	}
	return 0;
}
