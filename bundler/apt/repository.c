#include "bundler/apt/repository.h"

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The suites that the mirror has. It is written last, and so shows that the indexes are whole. */
#define SOURCES "sources.list"
#define ONE_SOURCE "updating.list"
#define NO_SPACE_CURE cure("free some space, or set HOLDALL_CACHE")

enum { MOST_SUITES = 3, DAY = 24 * 60 * 60 };

#define format(repository, ...) pool_format(&(repository)->apt->pool, __VA_ARGS__)

static void set_option(struct repository *repository, const char *option)
{
	vector_push(&repository->options, "-o");
	vector_push(&repository->options, option);
}

/* Its Release file and its keys have expired, and it may be signed in ways that were usual then. */
static void accept_old_signatures(struct repository *repository)
{
	set_option(repository, "Acquire::Check-Valid-Until=false");
	set_option(repository, "APT::Hashes::SHA1::Weak=yes");
	set_option(repository, "APT::Key::Assert-Pubkey-Algo=");
	cleanup_free char *gpgv = tool_path("gpgv");
	cleanup_free char *self = read_link_at(AT_FDCWD, "/proc/self/exe");
	if (self && access(gpgv, X_OK) == 0)
		set_option(repository, format(repository, "APT::Key::GPGVCommand=%s", self));
}

static struct repository *new_repository(struct apt *apt, const struct target *target,
					 const char *mirror)
{
	struct repository *repository = pool_new(&apt->pool, struct repository);
	*repository = (struct repository){
		.apt = apt,
		.target = *target,
		.title = target_title(target, &apt->pool),
		.mirror = mirror,
		.folder = pool_format(&apt->pool, "%s/" DOWNLOADED_INDEXES "/%s-%s-%s-%016" PRIx64,
				      apt->folder, target->distribution->id, target->release.name,
				      target->architecture, checksum(mirror, strlen(mirror))),
	};
	pool_adopt(&apt->pool, &repository->options);
	const char *folder = repository->folder;
	set_option(repository, format(repository, "APT::Architecture=%s", target->architecture));
	set_option(repository, format(repository, "APT::Architectures=%s", target->architecture));
	set_option(repository, format(repository, "Dir::State=%s", folder));
	set_option(repository, format(repository, "Dir::Cache=%s", folder));
	set_option(repository, format(repository, "Dir::Etc::sourcelist=%s/" SOURCES, folder));
	set_option(repository, format(repository, "Dir::Etc::trustedparts=%s/keys", folder));
	if (release_is_retired(&target->release))
		accept_old_signatures(repository);
	return repository;
}

struct tool_run repository_new_run(const struct repository *repository)
{
	struct tool_run run = apt_new_run(repository->apt, "apt-get");
	vector_each (option, &repository->options)
		tool_run_add(&run, *option);
	return run;
}

/* The indexes of one suite, which apt fetches in one go. */
struct index_set {
	const char *mirror;
	const char *suite; /* "*" stands for all that the cache has, when they are read */
	const char *contents_of; /* an architecture; null for the Packages indexes */
};

/* Each Contents index lies apart, so that a failure there leaves the others usable. */
static const char *lists_folder(const struct repository *repository, const struct index_set *set)
{
	if (set->contents_of)
		return format(repository, "%s/contents-%s", repository->folder, set->contents_of);
	return format(repository, "%s/lists", repository->folder);
}

/* Debian has a Contents file in each component. Ubuntu and old releases have one for all. */
static void ask_for_contents(const struct repository *repository, const char *architecture,
			     struct tool_run *run)
{
	static const char *const places[][2] = { { "Contents", "$(COMPONENT)/" },
						 { "Contents-of-all-components", "" } };
	tool_run_add(run, "-o", "Acquire::IndexTargets::deb::Packages::DefaultEnabled=false");
	for (size_t i = 0; i < COUNT(places); i++) {
		const char *key =
			format(repository, "Acquire::IndexTargets::deb::%s", places[i][0]);
		tool_run_add(run, "-o",
			     format(repository, "%s::MetaKey=%sContents-%s", key, places[i][1],
				    architecture),
			     "-o", format(repository, "%s::ShortDescription=Contents", key), "-o",
			     format(repository, "%s::Description=Contents", key), "-o",
			     format(repository, "%s::KeepCompressedAs=gz", key));
	}
}

/* Those that the cache has. apt names each after its URL, with an underscore for each slash. */
static void list_indexes(const struct repository *repository, const struct index_set *set,
			 string_list *paths)
{
	const char *folder = lists_folder(repository, set);
	const char *pattern = format(repository, "*_dists_%s_*%s*", set->suite,
				     set->contents_of ? "Contents" : "Packages");
	cleanup_vector string_list names = { 0 };
	list_folder(folder, &repository->apt->pool, &names);
	vector_each (name, &names)
		if (fnmatch(pattern, *name, 0) == 0)
			vector_push(paths, format(repository, "%s/%s", folder, *name));
}

static bool has_indexes(const struct repository *repository, const struct index_set *set)
{
	cleanup_vector string_list paths = { 0 };
	list_indexes(repository, set, &paths);
	return paths.count;
}

static bool says_any(const struct tool_run *run, const char *const *texts)
{
	for (; *texts; texts++)
		if (strstr(run->complaints, *texts))
			return true;
	return false;
}

/* apt's exit status tells little: it is 0 if there are earlier indexes to go on with. */
static enum repository_state judge_update(const struct repository *repository,
					  const struct tool_run *run, struct error *err)
{
	/* Some servers answer 403 for a missing file, and apt then calls the suite unsigned. */
	static const char *const no_release[] = { "have a Release file", "has a Release file",
						  " 403 ", NULL };
	static const char *const bad_signature[] = { "GPG error", "signature verification",
						     "is not signed", "no longer signed", NULL };
	if (says_any(run, no_release))
		return REPOSITORY_ABSENT;
	cleanup_free char *cause = tool_run_cause(run);
	const char *title = repository->title, *mirror = repository->mirror;
	if (says_any(run, bad_signature) && !strstr(run->complaints, " 401 ")) {
		error_set(err,
			  cure("if a key is missing, install %s or pass the key with --keyring; "
			       "otherwise do not trust that mirror",
			       repository->target.distribution->keyring_package),
			  "the signature of %s at %s is refused (%s)", title, mirror, cause);
		return REPOSITORY_FAILED;
	}
	if (run->status == 0 && !strstr(run->complaints, "Failed to fetch"))
		return REPOSITORY_READY;
	error_set(err, cure("try again later, or choose another mirror with --mirror"),
		  "cannot fetch the index of %s from %s (%s)", title, mirror, cause);
	return run->status == 0 ? REPOSITORY_UNREACHABLE : REPOSITORY_FAILED;
}

static int write_sources(const struct repository *repository, const char *name, const char *lines,
			 struct error *err)
{
	const char *path = format(repository, "%s/%s", repository->folder, name);
	if (replace_file(path, lines, strlen(lines), 0600) < 0)
		return fail_errno(err, NO_SPACE_CURE, "cannot write %s", path);
	return 0;
}

static const char *source_line(const struct repository *repository, const struct index_set *set)
{
	return format(repository, "deb %s %s %s\n", set->mirror, set->suite,
		      repository->target.distribution->components);
}

static enum repository_state update(const struct repository *repository,
				    const struct index_set *set, struct error *err)
{
	const char *lists = lists_folder(repository, set);
	if (make_folders(format(repository, "%s/partial", lists), 0700) < 0) {
		error_set_errno(err, errno, NO_SPACE_CURE, "cannot create %s", lists);
		return REPOSITORY_FAILED;
	}
	if (write_sources(repository, ONE_SOURCE, source_line(repository, set), err) < 0)
		return REPOSITORY_FAILED;

	cleanup(tool_run_free) struct tool_run run = repository_new_run(repository);
	tool_run_add(&run, "update", "-o",
		     format(repository, "Dir::Etc::sourcelist=%s/" ONE_SOURCE, repository->folder),
		     "-o", format(repository, "Dir::State::lists=%s", lists),
		     /* These keep apt's digest of all the suites as it is. */
		     "-o", "Dir::Cache::pkgcache=", "-o", "pkgCacheFile::Generate=false");
	if (set->contents_of)
		ask_for_contents(repository, set->contents_of, &run);
	/* With indexes to fall back on, a host that is offline should not wait long. */
	if (has_indexes(repository, set))
		tool_run_add(&run, "-o", "Acquire::Retries=0", "-o", "Acquire::http::Timeout=10");
	if (tool_run(&run, err) < 0)
		return REPOSITORY_FAILED;
	enum repository_state state = judge_update(repository, &run, err);
	/* A release may lack an architecture. */
	return state == REPOSITORY_READY && !has_indexes(repository, set) ? REPOSITORY_ABSENT :
									    state;
}

/* The release itself comes first. A mirror need not have the other suites. */
static size_t list_suites(const struct repository *repository, struct index_set sets[MOST_SUITES])
{
	const struct target *target = &repository->target;
	const char *name = target->release.name, *mirror = repository->mirror;
	sets[0] = (struct index_set){ .mirror = mirror, .suite = name };
	sets[1] = (struct index_set){ .mirror = mirror,
				      .suite = format(repository, "%s-updates", name) };
	sets[2] = (struct index_set){ .mirror = apt_security_mirror(repository->apt, mirror),
				      .suite = format(repository, "%s-security", name) };
	/* Ubuntu's updates include those for security. */
	if (target->distribution == &ubuntu)
		return 2;
	/* The other suites of a retired release are moved or emptied, each at a time of its own. */
	return release_is_retired(&target->release) ? 1 : MOST_SUITES;
}

/* Each suite is fetched by itself, so that it is clear which one is missing. */
static enum repository_state refresh(const struct repository *repository, struct error *err)
{
	const char *keys = format(repository, "%s/keys", repository->folder);
	if (apt_gather_keys(repository->apt, repository->target.distribution, keys, err) < 0)
		return REPOSITORY_FAILED;
	struct index_set sets[MOST_SUITES];
	size_t count = list_suites(repository, sets);
	const char *present = "";
	for (size_t i = 0; i < count; i++) {
		enum repository_state state = update(repository, &sets[i], err);
		if (state == REPOSITORY_READY)
			present = format(repository, "%s%s", present,
					 source_line(repository, &sets[i]));
		else if (state != REPOSITORY_ABSENT || i == 0)
			return state;
	}
	return write_sources(repository, SOURCES, present, err) < 0 ? REPOSITORY_FAILED :
								      REPOSITORY_READY;
}

static bool is_cached(const struct repository *repository)
{
	return access(format(repository, "%s/" SOURCES, repository->folder), F_OK) == 0;
}

static void say_absent(const struct repository *repository, const string_list *mirrors,
		       struct error *err)
{
	cleanup_free char *tried = string_list_join(mirrors, " or ");
	error_set(err, cure("check the release's name, or pass its archive with --mirror"),
		  "there is no %s for %s at %s", repository->title, repository->target.architecture,
		  tried);
}

enum repository_state repository_open(struct apt *apt, const struct target *target,
				      struct repository **repository, struct error *err)
{
	cleanup_vector string_list mirrors = { 0 };
	if (apt_list_mirrors(apt, target, &mirrors, err) < 0)
		return REPOSITORY_FAILED;
	struct repository *cached = NULL;
	enum repository_state outcome = REPOSITORY_ABSENT;
	vector_each (mirror, &mirrors) {
		*repository = new_repository(apt, target, *mirror);
		if (!cached && is_cached(*repository))
			cached = *repository;
		if (!cached && mirror == mirrors.items)
			report("fetching the package index of %s for %s", (*repository)->title,
			       target->architecture);
		enum repository_state state = REPOSITORY_UNREACHABLE;
		if (string_list_has(&apt->unreachable, *mirror))
			error_set(err, cure("try again later"), "%s does not respond", *mirror);
		else
			state = refresh(*repository, err);
		if (state == REPOSITORY_READY || state == REPOSITORY_FAILED)
			return state;
		if (state == REPOSITORY_UNREACHABLE) {
			string_list_add_once(&apt->unreachable, *mirror);
			outcome = state;
		}
		if (!is_cached(*repository))
			remove_tree((*repository)->folder);
		else if (state == REPOSITORY_UNREACHABLE)
			break;
	}
	if (cached) {
		report("no mirror responds for %s, so its cached index is used", cached->title);
		*repository = cached;
		return REPOSITORY_READY;
	}
	if (outcome == REPOSITORY_ABSENT)
		say_absent(*repository, &mirrors, err);
	return outcome;
}

static int read_indexes(const struct repository *repository, const struct index_set *set,
			line_visitor *visit, void *context, struct error *err)
{
	cleanup_vector string_list paths = { 0 };
	list_indexes(repository, set, &paths);
	vector_each (path, &paths) {
		cleanup(tool_run_free) struct tool_run run =
			apt_new_run(repository->apt, "apt-helper");
		run.visit = visit;
		run.context = context;
		tool_run_add(&run, "cat-file", *path);
		if (tool_run(&run, err) < 0)
			return -1;
		if (run.status != 0)
			return fail(err, cure("run 'holdall cache clear'"), "%s is damaged", *path);
		/* A file's last paragraph need not end in an empty line. */
		visit(context, (char[]){ "" });
	}
	return 0;
}

int repository_read_packages(const struct repository *repository, line_visitor *visit,
			     void *context, struct error *err)
{
	return read_indexes(repository, &(struct index_set){ .suite = "*" }, visit, context, err);
}

/* A mirror that is out of step stays so for a while, and each try costs a large download. */
static bool is_recent(const char *failure)
{
	struct stat status;
	return stat(failure, &status) == 0 && time(NULL) - status.st_mtime < DAY;
}

bool repository_read_contents(const struct repository *repository, const char *architecture,
			      line_visitor *visit, void *context)
{
	const struct index_set set = { .mirror = repository->mirror,
				       .suite = repository->target.release.name,
				       .contents_of = architecture };
	struct error err;
	const char *failure = format(repository, "%s.failed", lists_folder(repository, &set));
	bool is_worth_trying =
		!string_list_has(&repository->apt->unreachable, repository->mirror) &&
		!is_recent(failure);
	if (is_worth_trying && update(repository, &set, &err) == REPOSITORY_FAILED) {
		debug("no new Contents index: %s", err.message);
		replace_file(failure, err.message, strlen(err.message), 0600);
	}
	return has_indexes(repository, &set) &&
	       read_indexes(repository, &set, visit, context, &err) == 0;
}
