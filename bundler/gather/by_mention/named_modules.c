/* Takes the modules that a script of no package imports: its own, which lie beside it, and those of
 * installed packages. A package's script needs none of this, since its package names them. */
#include "bundler/gather/by_mention/by_mention.h"

#include "bundler/environments/environment.h"
#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fnmatch.h>
#include <string.h>

static const struct language {
	const char *interpreter;
	const char *suffixes[5]; /* patterns; "" is a folder */
	const char *folders[6]; /* patterns, below the interpreter's prefix */
} languages[] = {
	{ "python*",
	  { ".py", "", ".*.so" },
	  { "lib/python3/dist-packages", "lib*/python3*/site-packages",
	    "local/lib*/python3*/*-packages" } },
	{ "pypy*",
	  { ".py", "", ".*.so" },
	  { "lib/python3/dist-packages", "lib*/pypy3*/site-packages",
	    "local/lib*/pypy3*/*-packages" } },
	{ "perl*",
	  { ".pm" },
	  { "share/perl5", "share/perl5/vendor_perl", "lib/*/perl5/5*",
	    "lib*/perl5/vendor_perl" } },
	{ "ruby*",
	  { ".rb", ".so" },
	  { "lib/ruby/vendor_ruby", "lib/*/ruby/vendor_ruby/*",
	    "share/rubygems-integration/*/gems/*/lib" } },
	{ "lua*", { ".lua", ".so" }, { "share/lua/*", "lib/*/lua/*" } },
	{ "node*", { ".js", ".[cm]js", ".json", "" }, { "share/nodejs", "lib/*/nodejs" } },
};

struct state {
	bool has_begun;
	size_t next_mention;
	struct table node_modules; /* the keys of those that were wanted */
};

static void find_in(const struct source_path *folder, const char *within,
		    const struct language *language, const char *name, source_path_list *found)
{
	for (size_t i = 0; i < COUNT(language->suffixes) && language->suffixes[i]; i++) {
		cleanup_free char *pattern = xformat("%s%s%s%s", within, *within ? "/" : "", name,
						     language->suffixes[i]);
		source_glob(folder, pattern, found);
	}
}

static void find_installed(const struct source_path *interpreter, const struct language *language,
			   const char *name, source_path_list *found)
{
	const struct source_path *bin = source_real(interpreter)->folder;
	for (size_t i = 0; i < COUNT(language->folders) && language->folders[i]; i++)
		find_in(bin->folder ?: bin, language->folders[i], language, name, found);
}

static bool is_module(const struct source_path *path)
{
	static const char *const names[] = { "*.py",	 "*.pm",   "*.rb",   "*.lua", "*.js",
					     "*.[cm]js", "*.json", "*.node", "*.so",  NULL };
	return path_matches_any(path->name, names) && source_is_file(path);
}

/* Returns false if the script has no such module. Of a folder only code is taken. */
static bool take_own(const struct unasked *unasked, const source_path_list *found)
{
	cleanup_vector source_path_list places = { 0 }, private_places = { 0 };
	vector_each (path, found) {
		const struct source_path *place = source_place(*path);
		if (source_is_folder(place) && !source_link_text(place))
			unasked_list_with_private(unasked->so_far, place, &places, &private_places);
		else if (unasked_may_take(unasked->so_far, source_real(place) ?: place))
			vector_push(&places, place);
		else
			vector_push(&private_places, place);
	}
	bool has_any = false;
	vector_each (place, &places)
		if (is_module(*place)) {
			unasked_take(unasked, *place);
			has_any = true;
		}
	vector_each (place, &private_places)
		if (is_module(*place) || is_python_package(*place)) {
			unasked_omit(unasked, OMITTED_PRIVATE, *place, NULL);
			has_any = true;
		}
	return has_any;
}

/* conda and pip list no folders. */
static const struct installed_package *owner_of_module(const struct gathering *so_far,
						       const struct source_path *place)
{
	return packages_owner(so_far->packages, place) ?:
		       packages_owner(so_far->packages, source_join(place, "__init__.py"));
}

static void take_packages(const struct unasked *unasked, const struct mention *mention,
			  const source_path_list *found)
{
	const struct gathering *so_far = unasked->so_far;
	vector_each (path, found) {
		const struct installed_package *package =
			owner_of_module(so_far, source_place(*path));
		if (package && gathering_role_of(so_far, package) < ROLE_HELPER &&
		    !gathering_is_in_environment(so_far, source_place(*path)))
			vector_push(&unasked->wants->facts.members,
				    (struct member){ .package = package,
						     .role = ROLE_HELPER,
						     .reason = unasked->reason });
	}
}

/* npm puts all that a project needs into one folder, beside the script or above it. Its
 * package.json says how the scripts are to be read. */
static void take_node_project(struct state *state, const struct unasked *unasked,
			      const struct mention *mention)
{
	for (const struct source_path *folder = mention->holder.place->folder; folder;
	     folder = folder->folder) {
		const struct source_path *project = source_join(folder, "package.json");
		const struct source_path *modules = source_join(folder, "node_modules");
		if (mention->text[0] != '.' && source_is_folder(modules) &&
		    !gathering_find(unasked->so_far, modules) &&
		    table_add(&state->node_modules, modules->key))
			unasked_take_node_modules(unasked, modules);
		if (source_is_file(project)) {
			unasked_take(unasked, project);
			return;
		}
	}
}

static bool sees_system_modules(const struct source_path *interpreter)
{
	const struct source_path *top = environment_of_program(interpreter);
	if (environment_kind(top) != ENVIRONMENT_VIRTUAL)
		return true;
	cleanup_free char *setting = environment_setting(top, "include-system-site-packages");
	return setting && text_equal(setting, "true");
}

static void take_module(struct state *state, const struct gathering *so_far,
			const struct mention *mention, const struct gathered_command *command,
			const struct language *language, struct wants *wants)
{
	const struct unasked unasked = { .so_far = so_far,
					 .wants = wants,
					 .reason = mention_reason(so_far, mention, wants),
					 .role = ROLE_HELPER };
	if (text_equal(language->interpreter, "node*"))
		take_node_project(state, &unasked, mention);
	/* "./a" is beside the file that says it, and "a" beside the script that was started. */
	const struct source_path *script =
		mention->text[0] == '.' ? mention->holder.place : source_real(command->path);
	cleanup_vector source_path_list found = { 0 };
	find_in(script->folder, "", language, mention->text, &found);
	if (!layout_is_common_folder(layout_path(so_far->packages, script->folder)) &&
	    take_own(&unasked, &found))
		return;

	found.count = 0;
	find_installed(command->final_program, language, mention->text, &found);
	if (sees_system_modules(command->final_program))
		take_packages(&unasked, mention, &found);
}

static const struct language *language_of(const struct source_path *interpreter)
{
	const struct source_path *real = source_real(interpreter);
	for (size_t i = 0; real && i < COUNT(languages); i++)
		if (fnmatch(languages[i].interpreter, real->name, 0) == 0)
			return &languages[i];
	return NULL;
}

/* Nothing tells which modules a bare interpreter will be asked for, so the user has to choose. */
static void omit_installed_modules(const struct gathering *so_far,
				   const struct gathered_command *command, struct wants *wants)
{
	const struct language *language = language_of(command->program);
	if (!language || command->arguments->count || !sees_system_modules(command->program))
		return;
	cleanup_vector source_path_list found = { 0 };
	find_installed(command->program, language, "*", &found);
	vector_each (path, &found) {
		const struct installed_package *package =
			owner_of_module(so_far, source_place(*path));
		if (package && !package->is_essential)
			vector_push(
				&wants->facts.omissions,
				(struct omission){ .kind = OMITTED_PACKAGE, .package = package });
	}
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	if (!state->has_begun && gathering_is_thorough(so_far))
		omit_installed_modules(so_far, so_far->facts.commands.items, wants);
	state->has_begun = true;

	for (; state->next_mention < so_far->facts.mentions.count; state->next_mention++) {
		const struct mention *mention = &so_far->facts.mentions.items[state->next_mention];
		if (mention->kind != MENTION_MODULE || mention->text[0] == '/' ||
		    strpbrk(mention->text, "*?[\\"))
			continue;
		vector_each (command, &so_far->facts.commands) {
			const struct language *language = language_of(command->final_program);
			if (language)
				take_module(state, so_far, mention, command, language, wants);
		}
	}
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->node_modules);
}

const struct gatherer named_modules_gatherer = { .state_size = sizeof(struct state),
						 .release = release,
						 .run = run };
