#include "bundler/fetch/guess.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum { MOST_GUESSES = 4, LITERAL_START = 4 };

/* Libraries that are in a package named after another: a pattern for the package, and then those
 * for its libraries. The package's has no wildcard in its first LITERAL_START characters. */
static const struct {
	const char *package;
	const char *libraries[5];
} known_families[] = {
	{ "libc6", { "ld-linux*", "libcrypt.so.1", "libnsl.so.1" } },
	{ "zlib1g", { "libz.so.1" } },
	{ "libgcc1", { "libgcc_s.so.1" } },
	{ "libgcc-s1", { "libgcc_s.so.1" } },
	{ "libssl[0-9]*", { "libcrypto.so.*" } },
	{ "libglib2.0-0*",
	  { "libgio-2.0.so.0", "libgmodule-2.0.so.0", "libgobject-2.0.so.0",
	    "libgthread-2.0.so.0" } },
	{ "libgtk2.0-0*", { "libg[dt]k-x11-2.0.so.0" } },
	{ "libgtk-3-0*", { "libgdk-3.so.0" } },
	{ "libncurses[0-9]*", { "libform.so.*", "libmenu.so.*", "libpanel.so.*" } },
	{ "libncursesw[0-9]*", { "libformw.so.*", "libmenuw.so.*", "libpanelw.so.*" } },
	{ "libqt4-*", { "libQt[A-Z]*.so.4" } },
	{ "libldap*", { "liblber*", "libldap_r*" } },
	{ "libmotif[0-9]", { "libXm.so.*" } },
};

/* In lower case, and without punctuation: "libSDL-1.2.so.0" gives "libsdl120". */
static void squeeze(const char *text, struct short_text *squeezed)
{
	size_t length = 0;
	for (; *text && length + 1 < sizeof squeezed->text; text++) {
		if (text_after(text, ".so") && !isalnum((unsigned char)text[3]))
			text += strlen("so");
		else if (isalnum((unsigned char)*text) || *text == '+')
			squeezed->text[length++] = (char)tolower((unsigned char)*text);
	}
	squeezed->text[length] = '\0';
}

static bool is_of_known_family(const char *soname, const char *name)
{
	if (text_equal(name, "libc6") && path_matches_any(soname, glibc_parts))
		return true;
	/* This runs for every package of a release, and fnmatch is slow. */
	for (size_t i = 0; i < COUNT(known_families); i++)
		if (strncmp(name, known_families[i].package, LITERAL_START) == 0 &&
		    fnmatch(known_families[i].package, name, 0) == 0 &&
		    path_matches_any(soname, known_families[i].libraries))
			return true;
	return false;
}

/* How many of the soname's parts after the first, such as "x11" or "2", the name has. */
static int count_shared_parts(const char *soname, const char *name)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list parts = { 0 };
	pool_split(&pool, soname, "-_.", &parts);
	int count = 0;
	for (size_t i = 1; i < parts.count; i++)
		count += *parts.items[i] && strcasestr(name, parts.items[i]);
	return count;
}

int guess_likeness(const char *soname, const struct listed_package *package)
{
	static const char *const for_others[] = { "*-dbg",   "*-dbgsym", "*-doc",
						  "*-cross", "*-perl",	 "*-java",
						  "*-ocaml", "*-cil",	 NULL };
	/* What packagers add to a name when the library's interface changes. */
	static const char *const suffixes[] = { "", "t64", "v5", "a", "b", "c2", "c2a", "g", NULL };
	const char *name = package->name;
	struct short_text wanted, given;
	squeeze(soname, &wanted);
	squeeze(name, &given);
	const char *suffix = text_after(given.text, wanted.text);
	if (suffix && path_matches_any(suffix, suffixes))
		return LIKENESS_EXACT;
	if (is_of_known_family(soname, name))
		return LIKENESS_FAMILY + count_shared_parts(soname, name) + 4;

	cleanup_free char *stem = xstrndup(soname, strcspn(soname, "-_."));
	bool is_named_so = strncasecmp(name, stem, strlen(stem)) == 0 &&
			   !isalpha((unsigned char)name[strlen(stem)]);
	const char *version = strstr(soname, ".so.");
	bool is_described_so = version && text_after(name, "lib") &&
			       text_ends_with(name, version + strlen(".so.")) &&
			       strcasestr(package->summary, text_after(stem, "lib") ?: stem);
	/* A -dev package has only the links for the linker, whose names have no version. */
	if ((!is_named_so && !is_described_so) || path_matches_any(name, for_others) ||
	    (text_ends_with(name, "-dev") && !text_ends_with(soname, ".so")))
		return LIKENESS_NONE;
	/* As libsdl1.2debian is for libSDL-1.2.so.0. */
	cleanup_free char *base =
		xstrndup(soname, version ? (size_t)(version - soname) : strlen(soname));
	squeeze(base, &wanted);
	bool lacks_only_version = text_after(given.text, wanted.text);
	return LIKENESS_FAMILY + count_shared_parts(soname, name) + is_named_so +
	       2 * lacks_only_version;
}

void guess_packages(const struct package_index *index, const char *soname, int least,
		    string_list *names)
{
	struct guess {
		const char *name;
		int likeness;
	} best[MOST_GUESSES] = { 0 };
	vector_each (package, &index->all) {
		struct guess guess = { (*package)->name, guess_likeness(soname, *package) };
		/* Of two that are alike, the shorter name is the plain build. */
		for (size_t i = 0; i < COUNT(best) && guess.name && guess.likeness >= least; i++) {
			if (!best[i].name || guess.likeness > best[i].likeness ||
			    (guess.likeness == best[i].likeness &&
			     strlen(guess.name) < strlen(best[i].name))) {
				struct guess worse = best[i];
				best[i] = guess;
				guess = worse;
			}
		}
	}
	for (size_t i = 0; i < COUNT(best) && best[i].name; i++)
		string_list_add_once(names, best[i].name);
}
