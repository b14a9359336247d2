/* Takes the modules that a script of no package imports: its own, which lie beside it, and those of
 * installed packages. A package's script needs none of this, since its package names them. */
#include "bundler/gather/by_mention/by_mention.h"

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
	  { "lib/python3/dist-packages", "lib*/python3*/site-packages" } },
	{ "perl*",
	  { ".pm" },
	  { "share/perl5", "share/perl5/vendor_perl", "lib/*/perl5/5*",
	    "lib*/perl5/vendor_perl" } },
	{ "ruby*",
	  { ".rb", ".so" },
	  { "lib/ruby/vendor_ruby", "lib/*/ruby/vendor_ruby/*",
	    "share/rubygems-integration/*/gems/*/lib" } },
	{ "lua*", { ".lua", ".so" }, { "share/lua/*", "lib/*/lua/*" } },
	{ "node*", { ".js", "" }, { "share/nodejs", "lib/*/nodejs" } },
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

static bool is_module(const struct source_path *path)
{
	static const char *const names[] = { "*.py", "*.pm",	 "*.rb", "*.lua",
					     "*.js", "*.[cm]js", "*.so", NULL };
	return path_matches_any(path->name, names) && source_is_file(path);
}

/* Returns false if the script has no such module. Of a folder only code is taken. */
static bool take_own(const struct unasked *unasked, const source_path_list *found)
{
	cleanup_vector source_path_list places = { 0 };
	vector_each (path, found) {
		const struct source_path *place = source_place(*path);
		if (source_is_folder(place) && !source_link_text(place))
			unasked_list(unasked->so_far, place, &places);
		else
			vector_push(&places, place);
	}
	bool has_any = false;
	vector_each (place, &places)
		if (is_module(*place)) {
			unasked_take(unasked, *place);
			has_any = true;
		}
	return has_any;
}

static void take_packages(const struct unasked *unasked, const struct mention *mention,
			  const source_path_list *found)
{
	const struct gathering *so_far = unasked->so_far;
	vector_each (path, found) {
		const struct installed_package *package =
			packages_owner(so_far->packages, source_place(*path));
		if (package && gathering_role_of(so_far, package) < ROLE_HELPER)
			vector_push(&unasked->wants->facts.members,
				    (struct member){ .package = package,
						     .role = ROLE_HELPER,
						     .reason = unasked->reason });
	}
}

static void take_module(const struct gathering *so_far, const struct mention *mention,
			const struct gathered_command *command, const struct language *language,
			struct wants *wants)
{
	const struct unasked unasked = { .so_far = so_far,
					 .wants = wants,
					 .reason = mention_reason(so_far, mention, wants),
					 .role = ROLE_HELPER };
	/* "./a" is beside the file that says it, and "a" beside the script that was started. */
	const struct source_path *script =
		mention->text[0] == '.' ? mention->holder.place : source_real(command->path);
	cleanup_vector source_path_list found = { 0 };
	find_in(script->folder, "", language, mention->text, &found);
	if (!layout_is_common_folder(layout_path(so_far->packages, script->folder)) &&
	    take_own(&unasked, &found))
		return;

	found.count = 0;
	const struct source_path *bin = source_real(command->program)->folder;
	for (size_t i = 0; i < COUNT(language->folders) && language->folders[i]; i++)
		find_in(bin->folder ?: bin, language->folders[i], language, mention->text, &found);
	/* A virtual environment does not see the system's modules. */
	if (!source_real(source_join(command->program->folder, "../pyvenv.cfg")))
		take_packages(&unasked, mention, &found);
}

static int run(void *state, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	size_t *next = state;
	for (; *next < so_far->facts.mentions.count; (*next)++) {
		const struct mention *mention = &so_far->facts.mentions.items[*next];
		if (mention->kind != MENTION_MODULE || mention->text[0] == '/' ||
		    strpbrk(mention->text, "*?[\\"))
			continue;
		vector_each (command, &so_far->facts.commands)
			for (size_t i = 0; i < COUNT(languages); i++)
				if (fnmatch(languages[i].interpreter,
					    source_real(command->program)->name, 0) == 0)
					take_module(so_far, mention, command, &languages[i], wants);
	}
	return 0;
}

const struct gatherer named_modules_gatherer = { .state_size = sizeof(size_t), .run = run };
