/* Notes the packages whose install scripts make files in ways that no other step follows. */
#include "bundler/install/install.h"

#include "bundler/install/script_commands.h"
#include "bundler/packages/control.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

struct search {
	struct source *source;
	struct unpacked_package *package; /* whose script is being read */
};

/* Scripts use the essential packages' tools to tidy up after earlier versions. */
static bool is_basic_tool(const struct source *source, const char *name)
{
	vector_each (package, source_unpacked_packages(source)) {
		cleanup_free char *essential =
			control_field((*package)->control ?: "", "Essential");
		if (!text_equal(essential, "yes"))
			continue;
		vector_each (file, &(*package)->files)
			if (text_equal(path_name(*file), name))
				return true;
	}
	return false;
}

/* Whether the command may make a file that a program needs, and that holdall does not make. */
static bool may_generate(const struct source *source, const char *name)
{
	static const char *const harmless[] = {
		/* Other steps here do their work. */
		"gdk-pixbuf-query-loaders",
		"glib-compile-schemas",
		"ucf*",
		"update-alternatives",
		"update-mime*",
		/* They make caches, which programs do without. */
		"fc-cache",
		"gio-querymodules",
		"gtk-query-immodules*",
		"gtk*-update-icon-cache",
		"helpztags",
		"ldconfig",
		"py*compile",
		"pypy*",
		"python*",
		"update-icon-caches",
		/* They are about the system, of which a bundle uses the host's. */
		"*-gtk-immodules",
		"adduser",
		"addgroup",
		"apparmor_parser",
		"clean-up-unmanaged-libraries",
		"confmodule",
		"convert-*",
		"dbus-*",
		"deb-systemd-*",
		"dpkg*",
		"emacs-package-*",
		"getcap",
		"install-info",
		"invoke-rc.d",
		"pam-auth-update",
		"setcap",
		"shadowconfig",
		"systemctl",
		"systemd-*",
		"udevadm",
		"update-binfmts",
		"update-ca-certificates",
		"update-desktop-database",
		"update-fonts-*",
		"update-info-dir",
		"update-menus",
		"update-rc.d",
		"update-shells",
		"add-shell",
		"user*",
		"group*",
		NULL,
	};
	if (path_matches_any(path_name(name), harmless))
		return false;
	const struct source_path *program = NULL;
	if (name[0] == '/' && !path_under(name, "/etc"))
		program = source_at(source, name);
	else if (!strchr(name, '/'))
		program = source_find_program(source, name);
	return source_is_file(program) && !is_basic_tool(source, path_name(name));
}

static void note_command(void *context, const string_list *words)
{
	struct search *search = context;
	bool is_sourced = text_equal(words->items[0], ".") && words->count > 1;
	const char *name = words->items[is_sourced];
	if (!search->package->passed_over && may_generate(search->source, name))
		source_note_passed_over(search->source, search->package, path_name(name));
}

int install_note_generators(struct source *source, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	vector_each (package, source_unpacked_packages(source)) {
		if (!(*package)->postinst)
			continue;
		cleanup_free char *name = control_field((*package)->control ?: "", "Package");
		struct search search = { .source = source, .package = *package };
		script_commands_visit((*package)->postinst, name, &pool, note_command, &search);
	}
	return 0;
}
