#include "bundler/packages/layout.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <elf.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* The patterns start below "/", "/usr", "/usr/local" or the top of an environment. */

static const char *const for_others[] = {
	/* Documentation */
	"man", "share/doc", "share/doc-base", "share/man", "share/info", "share/help",
	"share/gtk-doc", "share/devhelp", "share/licenses", "share/common-licenses", "src",
	/* For desktops, shells, debuggers and package tools */
	"share/applications", "share/appdata", "share/metainfo", "share/menu",
	"share/mime/packages", "share/thumbnailers", "lib/mime", "etc/xdg/autostart",
	"share/bash-completion", "share/zsh/vendor-completions", "share/zsh/site-functions",
	"share/fish/vendor_*", "etc/bash_completion.d", "etc/profile.d", "share/gdb/auto-load",
	"share/gcc*/python", "lib/debug", "lib/.build-id", "share/lintian", "share/bug",
	"share/apport", "share/debhelper", "share/python3", "etc/conda", "conda-meta",
	/* GLib reads only the compiled form of these. */
	"share/glib-2.0/schemas",
	/* For the system */
	"boot", "lib/systemd", "etc/systemd", "etc/init.d", "etc/init", "etc/cron*",
	"etc/logrotate.d", "etc/logcheck", "etc/apparmor*", "etc/pam.d", "etc/security",
	"etc/sudoers*", "etc/ufw", "etc/skel", "etc/alternatives", "etc/ld.so.conf.d", "etc/dbus-1",
	"etc/X11/Xsession*", "share/dbus-1", "share/polkit-1", "share/pam-configs", "share/binfmts",
	"share/initramfs-tools", "lib/udev", "lib/tmpfiles.d", "lib/sysusers.d", "lib/sysctl.d",
	"lib/binfmt.d", "lib/modprobe.d", "lib/modules", "lib/firmware", NULL
};

static const char *const to_build[] = { "include",	   "lib*/pkgconfig", "lib*/cmake",
					"share/pkgconfig", "share/gir-1.0",  NULL };

static const char *const library_folders[] = { "lib",	 "lib32",	  "lib64",
					       "libx32", "lib/*-linux-*", NULL };

static const char *const common_folders[] = { "",
					      "bin",
					      "sbin",
					      "games",
					      "include",
					      "include/*-linux-*",
					      "lib/games",
					      "lib/jvm",
					      "lib/locale",
					      "libexec",
					      "libexec/*-linux-*",
					      "opt",
					      "share",
					      "share/games",
					      "share/misc",
					      "share/fonts",
					      "share/fonts/*",
					      "share/icons",
					      "share/icons/hicolor",
					      "share/locale",
					      "share/locale/*",
					      "share/locale/*/*",
					      "share/mime",
					      "share/pixmaps",
					      "share/sounds",
					      "share/themes",
					      "share/X11",
					      "etc",
					      "etc/default",
					      "etc/xdg",
					      "etc/X11",
					      NULL };

static const char *const python[] = { "python[0-9]*", "libpython[0-9]*", "pypy*", NULL };
static const char *const perl[] = { "perl", "perl5*", "libperl.so*", NULL };
static const char *const ruby[] = { "ruby*", "libruby*", NULL };
static const char *const php[] = { "php*", "libphp*", NULL };
static const char *const node[] = { "node", "nodejs", "libnode.so*", NULL };
static const char *const java[] = { "java", "libjvm.so", NULL };
static const char *const lua[] = { "lua*", "liblua*", NULL };
static const char *const r[] = { "R", "libR.so", NULL };

static const struct {
	const char *folder;
	const char *const *runtime;
} module_folders[] = {
	{ "lib*/python*/*-packages", python },
	{ "share/perl5", perl },
	{ "share/perl5/vendor_perl", perl },
	{ "lib/*/perl5/*", perl },
	{ "lib/*/perl5/*/auto", perl },
	{ "lib*/perl5/vendor_perl", perl },
	{ "lib/ruby/vendor_ruby", ruby },
	{ "lib/*/ruby/vendor_ruby", ruby },
	{ "share/rubygems-integration", ruby },
	{ "share/php", php },
	{ "share/nodejs", node },
	{ "lib/node_modules", node },
	{ "share/java", java },
	{ "share/maven-repo", java },
	{ "share/lua/*", lua },
	{ "lib/*/lua/*", lua },
	{ "lib/R/site-library", r },
};

static const char *below_prefix(const char *listed)
{
	const char *rest = path_under(listed, "/usr/local");
	if (!rest)
		rest = path_under(listed, "/usr");
	if (!rest)
		rest = listed;
	return rest + strspn(rest, "/");
}

static bool is_one_of(const char *path, const char *const *patterns)
{
	for (; *patterns; patterns++)
		if (fnmatch(*patterns, path, FNM_PATHNAME) == 0)
			return true;
	return false;
}

const char *layout_path(struct packages *packages, const struct source_path *place)
{
	return source_under(place, packages_prefix(packages, place)) ?: place->text;
}

enum file_use layout_use(const char *listed)
{
	const char *path = below_prefix(listed), *name = path_name(path);
	if (path_matches_any(path, for_others))
		return USE_BY_OTHERS;
	static const char *const state[] = { "dev", "run", "tmp", "var", NULL };
	if (path_matches_any(path, state))
		return USE_AS_STATE;
	if (path_under(path, "etc"))
		return USE_AS_SETTING;
	if (text_ends_with(name, ".mo") && strstr(path, "/LC_"))
		return USE_AS_TRANSLATION;
	if (path_matches_any(path, to_build) || text_ends_with(name, ".a"))
		return USE_TO_BUILD;

	cleanup_free char *folder = path_folder(path);
	static const char *const program_folders[] = { "bin", "sbin", "games", "lib/llvm*/bin",
						       NULL };
	if (is_one_of(folder, program_folders))
		return USE_AS_PROGRAM;
	if (!is_one_of(folder, library_folders))
		return USE_AS_DATA;
	if (strstr(name, ".so."))
		return USE_AS_LIBRARY;
	static const char *const for_the_linker[] = { "*.so", "*.la", "*.o", NULL };
	return is_one_of(name, for_the_linker) ? USE_TO_BUILD : USE_AS_DATA;
}

bool layout_is_common_folder(const char *listed)
{
	const char *path = below_prefix(listed);
	if (is_one_of(path, common_folders) || is_one_of(path, library_folders))
		return true;
	for (size_t i = 0; i < COUNT(module_folders); i++)
		if (fnmatch(module_folders[i].folder, path, FNM_PATHNAME) == 0)
			return true;
	return false;
}

bool layout_is_shared_prefix(const struct source *source, const struct source_path *prefix)
{
	static const char *const names[] = { ".local",	  ".cargo",    "Desktop",
					     "Documents", "Downloads", NULL };
	const char *home = getenv("HOME");
	if (home && home[0] == '/' && source_real(source_at_hand(source, home)) == prefix)
		return true;
	return path_depth(prefix->text) <= 1 || text_equal(prefix->folder->text, "/home") ||
	       text_equal(prefix->text, "/var/tmp") || layout_is_common_folder(prefix->text) ||
	       path_matches_any(prefix->name, names);
}

bool layout_is_program_folder(const char *name)
{
	return text_equal(name, "bin") || text_equal(name, "sbin") || text_equal(name, "games");
}

void layout_list_commands(const struct source_path *folder, source_path_list *paths)
{
	static const char *const patterns[] = { "*", "bin/*", "usr/bin/*", "games/*",
						"usr/games/*" };
	for (size_t i = 0; i < COUNT(patterns); i++)
		source_glob(folder, patterns[i], paths);
}

/* If the file is a module of a language, patterns for the names of the programs and libraries that
 * can load it, in a list that ends with a null; else null. */
static const char *const *layout_module_runtime(const char *listed)
{
	const char *path = below_prefix(listed);
	for (size_t i = 0; i < COUNT(module_folders); i++)
		if (fnmatch(module_folders[i].folder, path, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
			return module_folders[i].runtime;
	return NULL;
}

enum file_use package_file_use(const struct installed_package *package, const char *listed)
{
	enum file_use use = layout_use(listed);
	if (use != USE_TO_BUILD || !text_ends_with(listed, ".so"))
		return use;
	const struct source_path *place = source_place(package_file(package, listed));
	if (!place || source_link_text(place))
		return use;
	cleanup_free char *start = source_read_start(place, SELFMAG);
	return start && text_equal(start, ELFMAG) ? USE_AS_LIBRARY : use;
}

const struct package_contents *package_contents_of(const struct installed_package *package)
{
	struct package_contents *contents = package->contents;
	if (contents->is_known)
		return contents;
	contents->is_known = true;
	vector_each (listed, &package->files) {
		enum file_use use = package_file_use(package, *listed);
		if (use == USE_AS_PROGRAM)
			contents->has_programs = true;
		else if (use == USE_AS_LIBRARY)
			contents->has_libraries = true;
		else if (use == USE_TO_BUILD)
			contents->is_for_building = true;
		else if (use == USE_AS_DATA && !contents->module_runtime &&
			 !layout_is_common_folder(*listed))
			contents->module_runtime = layout_module_runtime(*listed);
	}
	if (contents->has_libraries)
		contents->is_for_building = false;
	return contents;
}

bool package_is_libc(const struct installed_package *package)
{
	static const char *const sources[] = { "glibc", "eglibc", "musl", NULL };
	return path_matches_any(package->built_from, sources) &&
	       package_contents_of(package)->has_libraries;
}

bool package_is_sysroot(const struct installed_package *package)
{
	return text_after(package->id.name, "sysroot_linux-");
}
