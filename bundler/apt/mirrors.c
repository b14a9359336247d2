/* Where a release's packages are: at --mirror, or else at the system's mirror, the distribution's
 * own, or its archive of retired releases. */
#include "bundler/apt/apt.h"

#include "common/base/text.h"
#include "mirrors.h"

#include <stdlib.h>
#include <string.h>

static void add_mirror(struct apt *apt, string_list *mirrors, const char *address)
{
	/* apt only links to what it finds by "file:", and the cache must have its own copy. */
	const char *path = text_after(address, "file:");
	char *mirror =
		path ? pool_format(&apt->pool, "copy:%s", path) : pool_copy(&apt->pool, address);
	for (size_t length = strlen(mirror); length && mirror[length - 1] == '/'; length--)
		mirror[length - 1] = '\0';
	if (*mirror)
		string_list_add_once(mirrors, mirror);
}

/* In apt's list of sources, a space ends the address and a bracket starts options. */
static const char *escape(struct pool *pool, const char *text, const char *special)
{
	char *escaped = pool_keep(pool, xcalloc(3 * strlen(text) + 1, 1));
	for (char *end = escaped; *text; text++) {
		if ((unsigned char)*text <= ' ' || strchr(special, *text))
			end += sprintf(end, "%%%02x", (unsigned char)*text);
		else
			*end++ = *text;
	}
	return escaped;
}

static int add_given_mirror(struct apt *apt, string_list *mirrors, const char *given,
			    struct error *err)
{
	if (strstr(given, ":/")) {
		add_mirror(apt, mirrors, escape(&apt->pool, given, "\"#"));
		return 0;
	}
	cleanup_free char *folder = realpath(given, NULL);
	if (!folder)
		return fail_errno(err, cure("pass a directory, or a URL that starts with http://"),
				  "--mirror %s", given);
	add_mirror(apt, mirrors,
		   pool_format(&apt->pool, "file:%s", escape(&apt->pool, folder, "\"#%[]")));
	return 0;
}

struct system_sources {
	struct apt *apt;
	const struct distribution *distribution;
	string_list *mirrors;
};

/* Other people's archives use the releases' names too, but have no suite of updates. The label is
 * known only after the host's apt has fetched its indexes. */
static void note_source(void *context, char *line)
{
	const struct system_sources *sources = context;
	const char *label = strsep(&line, "|");
	char *suite = strsep(&line, "|");
	if (!line)
		return;
	const char *name = strsep(&suite, "-");
	bool is_updates =
		suite && text_equal(suite, "updates") && release_find(sources->distribution, name);
	if (is_updates || (text_equal(label, sources->distribution->title) && !suite))
		add_mirror(sources->apt, sources->mirrors, line);
}

static int add_system_mirrors(struct system_sources *sources, const char *option, struct error *err)
{
	cleanup(tool_run_free) struct tool_run run = { .visit = note_source, .context = sources };
	tool_run_add(&run, "apt-get", "indextargets", option, "--format",
		     "$(LABEL)|$(RELEASE)|$(REPO_URI)", "Created-By: Packages");
	return tool_run(&run, err);
}

int apt_list_mirrors(struct apt *apt, const struct target *target, string_list *mirrors,
		     struct error *err)
{
	vector_each (given, apt->mirrors)
		if (add_given_mirror(apt, mirrors, *given, err) < 0)
			return -1;
	if (apt->mirrors->count)
		return 0;

	struct system_sources sources = { .apt = apt,
					  .distribution = target->distribution,
					  .mirrors = mirrors };
	if (add_system_mirrors(&sources, "--no-release-info", err) < 0 ||
	    (mirrors->count == 0 && add_system_mirrors(&sources, "--release-info", err) < 0))
		return -1;
	if (target->distribution == &debian) {
		add_mirror(apt, mirrors, DEBIAN_MIRROR);
		add_mirror(apt, mirrors, DEBIAN_RETIRED_MIRROR);
	} else {
		bool is_x86 = text_equal(target->architecture, "amd64") ||
			      text_equal(target->architecture, "i386");
		add_mirror(apt, mirrors, is_x86 ? UBUNTU_MIRROR : UBUNTU_PORTS_MIRROR);
		add_mirror(apt, mirrors, UBUNTU_RETIRED_MIRROR);
	}
	if (mirrors->count == 0)
		return fail(err, cure("specify one with --mirror"),
			    "this holdall was built without default mirrors, and the system has no "
			    "mirror for %s",
			    target->distribution->title);
	return 0;
}

const char *apt_security_mirror(struct apt *apt, const char *mirror)
{
	return pool_format(&apt->pool, "%s-security", mirror);
}
