/* Asks apt which files of a repository satisfy a request. Nothing is downloaded here. */
#include "bundler/apt/repository.h"

#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

struct answer {
	const struct repository *repository;
	fetched_package_list *packages;
	string_list lacking;
	bool has_another_choice; /* the last of those goes on in the next line */
	const char *malformed; /* a line that could not be read */
};

/* In a file's name, apt writes the colon of an epoch as "%3a". */
static const char *decode_version(struct pool *pool, const char *text)
{
	const char *code = strstr(text, "%3a");
	if (!code)
		return pool_copy(pool, text);
	return pool_format(pool, "%.*s:%s", (int)(code - text), text, code + strlen("%3a"));
}

/* The line is 'URL' NAME_VERSION_ARCH.deb SIZE SHA256:HASH */
static bool read_package(struct pool *pool, char *line, struct fetched_package *package)
{
	const char *address = strsep(&line, " ");
	char *file = strsep(&line, " ");
	const char *size = strsep(&line, " ");
	const char *name = strsep(&file, "_");
	const char *version = strsep(&file, "_");
	const char *architecture = strsep(&file, ".");
	const char *sha256 = line ? text_after(line, "SHA256:") : NULL;
	if (!architecture || !sha256)
		return false;
	*package = (struct fetched_package){
		.name = pool_copy(pool, name),
		.version = decode_version(pool, version),
		.architecture = pool_copy(pool, architecture),
		.sha256 = pool_copy(pool, sha256),
		.size = strtoull(size, NULL, 10),
		.address = pool_keep(pool, xstrndup(address + 1, strlen(address) - strlen("''"))),
	};
	return true;
}

static size_t count_slashes(const char *text)
{
	size_t count = 0;
	for (; *text; text++)
		count += *text == '/' && text[1] != '/';
	return count;
}

/* What follows the mirror in an address. apt spells the mirror in its own way, but with the same
 * parts. */
static const char *place_in_mirror(const char *address, const char *mirror)
{
	size_t parts = count_slashes(address) - count_slashes(mirror);
	const char *at = address + strlen(address);
	while (at > address && parts) {
		at--;
		parts -= *at == '/' && at[1] != '/';
	}
	return at + 1;
}

/* Such as "NAME : Depends: a (>= 1) but it is not installable or", with the next choice on the next
 * line. */
static void note_unmet(struct answer *answer, const char *line)
{
	struct pool *pool = &answer->repository->apt->pool;
	const char *start = strstr(line, "Depends: ");
	if (!start && !answer->has_another_choice)
		return;
	start = start ? start + strlen("Depends: ") : line + strspn(line, " ");
	const char *end = strstr(start, " but ") ?: strchr(start, '\0');
	const char *unmet = pool_keep(pool, xstrndup(start, (size_t)(end - start)));
	if (answer->has_another_choice)
		*vector_last(&answer->lacking) =
			pool_format(pool, "%s or %s", *vector_last(&answer->lacking), unmet);
	else
		vector_push(&answer->lacking, unmet);
	answer->has_another_choice = text_ends_with(line, " or");
}

static void read_line(void *context, char *line)
{
	struct answer *answer = context;
	struct pool *pool = &answer->repository->apt->pool;
	note_unmet(answer, line);
	if (line[0] != '\'' || !strchr(line + 1, '\''))
		return;
	const char *whole = pool_copy(pool, line);
	struct fetched_package package;
	if (read_package(pool, line, &package)) {
		package.place = place_in_mirror(package.address, answer->repository->mirror);
		if (fetched_package_is_sound(&package)) {
			vector_push(answer->packages, package);
			return;
		}
	}
	answer->malformed = whole;
}

static int ask(const struct repository *repository, const char *verb, const string_list *words,
	       fetched_package_list *packages, struct error *err)
{
	if (words->count == 0)
		return 0;
	struct answer answer = { .repository = repository, .packages = packages };
	cleanup(tool_run_free) struct tool_run run = repository_new_run(repository);
	run.visit = read_line;
	run.context = &answer;
	tool_run_add(&run, "--print-uris", "--assume-yes", "-o", "Debug::NoLocking=true", "-o",
		     "Dir::Cache::archives=.", "--", verb);
	vector_each (word, words)
		tool_run_add(&run, *word);
	int result = tool_run(&run, err);
	cleanup_free char *lacking = string_list_join(&answer.lacking, ", ");
	free(answer.lacking.items);

	if (result < 0)
		return -1;
	if (answer.malformed)
		return fail(err, cure("use another release or mirror"),
			    "%s lists a package with no SHA-256 or with an invalid name: %s",
			    repository->title, answer.malformed);
	if (run.status == 0)
		return 0;
	if (*lacking) {
		error_set(err, NO_CURE, "%s", lacking);
		return 1;
	}
	cleanup_free char *cause = tool_run_cause(&run);
	return fail(err, NO_CURE, "cannot resolve the package dependencies in %s (%s)",
		    repository->title, cause);
}

int repository_solve(const struct repository *repository, const string_list *dependencies,
		     fetched_package_list *packages, struct error *err)
{
	return ask(repository, "satisfy", dependencies, packages, err);
}

int repository_look_up(const struct repository *repository, const string_list *names,
		       fetched_package_list *packages, struct error *err)
{
	return ask(repository, "download", names, packages, err) == 0 ? 0 : -1;
}
