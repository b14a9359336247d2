#include "bundler/doctor/doctor.h"
#include "common/base/text.h"
#include "common/system/machines.h"

#include <ctype.h>
#include <string.h>

const char *shell_word(struct pool *pool, const char *text)
{
	bool is_plain = *text;
	for (const char *at = text; *at; at++)
		is_plain &= isalnum((unsigned char)*at) || strchr("/._-+=", *at);
	if (is_plain)
		return text;
	cleanup_vector string_list parts = { 0 };
	pool_split(pool, text, "'", &parts);
	cleanup_free char *escaped = string_list_join(&parts, "'\\''");
	return pool_format(pool, "'%s'", escaped);
}

const char *cure_pack_line(const struct examination *examination, const struct elf_facts *elf,
			   const char *options)
{
	struct pool *pool = &examination->findings->pool;
	const char *file = shell_word(pool, examination->given);
	return pool_format(pool, "holdall pack %s%s%s%s",
			   elf_is_library(elf) ? "PROGRAM --add " : "", file, options,
			   examination->options);
}

/* Debian names a library's package after its soname, with a few well-known exceptions. */
static const char *package_of(struct pool *pool, const char *soname)
{
	static const char *const exceptions[][2] = {
		{ "libc.", "libc6" },
		{ "libm.", "libc6" },
		{ "libdl.", "libc6" },
		{ "libpthread.", "libc6" },
		{ "librt.", "libc6" },
		{ "libutil.", "libc6" },
		{ "libresolv.", "libc6" },
		{ "libnsl.so.1", "libc6" },
		{ "ld-", "libc6" },
		{ "libz.", "zlib1g" },
		{ "libQt5Core.", "libqt5core5a" },
		{ "libgobject-", "libglib2.0-0" },
		{ "libglib-", "libglib2.0-0" },
		{ "libgthread-", "libglib2.0-0" },
		{ "libgio-", "libglib2.0-0" },
		{ "libGLU.", "libglu1-mesa" },
		{ "libcrypto.so.3", "libssl3" },
	};
	for (size_t i = 0; i < COUNT(exceptions); i++)
		if (text_after(soname, exceptions[i][0]))
			return exceptions[i][1];
	const char *suffix = strstr(soname, ".so.");
	if (!suffix || suffix == soname || strchr(soname, '/'))
		return NULL;
	char *name = pool_format(pool, "%.*s%s%s", (int)(suffix - soname), soname,
				 isdigit((unsigned char)suffix[-1]) ? "-" : "", suffix + 4);
	for (char *at = name; *at; at++)
		*at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
	return shell_word(pool, name);
}

const char *cure_with_root(const struct examination *examination, const struct elf_facts *elf,
			   const char *release)
{
	struct pool *pool = &examination->findings->pool;
	cleanup_vector string_list packages = { 0 };
	vector_push(&packages,
		    elf->interpreter && strstr(elf->interpreter, "musl") ? "musl" : "libc6");
	vector_each (need, &elf->needs) {
		const char *package = package_of(pool, need->name);
		if (package)
			string_list_add_once(&packages, package);
	}
	return pool_format(pool,
			   "build a root with its libraries (the package names are guessed from "
			   "theirs) and pack it "
			   "against that: holdall-make-root %s %s root %s && %s",
			   release, machine_find(elf->machine)->debian_name,
			   (char *)pool_keep(pool, string_list_join(&packages, " ")),
			   cure_pack_line(examination, elf, " --from root"));
}
