#include "bundler/experiment/correction.h"

#include "bundler/pack/pack.h"
#include "common/base/log.h"
#include "common/base/path.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ROUNDS = 10 };

struct correction_search {
	struct correction *correction;
	const struct subject *subject;
	const struct pack_command *command;
	const struct request *request;
	struct table added; /* by the paths' keys */
	const char *folder; /* for one round's bundle and cache */
	const char *bundle;
	const char *callers_cache; /* HOLDALL_CACHE, or null */
};

/* Beside a root, only a relative path means a file of the host. */
static const char *as_option(const struct correction_search *search, const struct source_path *path)
{
	if (source_is_host(search->subject->setup->origin->source) || !source_is_at_hand(path))
		return path->text;
	cleanup_free char *way = path_relative(search->command->folder, path->text);
	return pool_format(&search->correction->pool, "./%s", way);
}

static bool lies_in_another(const struct missing_need *need, const need_list *needs)
{
	vector_each (other, needs)
		if (*other != need && !(*other)->obstacle &&
		    source_under(need->path, (*other)->path))
			return true;
	return false;
}

/* Returns false if there is nothing to add. */
static bool take_needs(struct correction_search *search, const need_list *needs)
{
	struct correction *correction = search->correction;
	size_t before = correction->additions.count;
	bool may_mount = !correction->mounts && search->request->paths == PATHS_UNCHOSEN &&
			 !search->request->sandbox;
	vector_each (need, needs) {
		if (lies_in_another(*need, needs))
			continue;
		/* The preloaded library cannot serve every kind of program. */
		if ((*need)->obstacle == OBSTACLE_ADDED && may_mount) {
			correction->mounts = true;
			continue;
		}
		vector_push(&correction->needs, *need);
		if (!(*need)->obstacle && table_add(&search->added, (*need)->path->key))
			vector_push(&correction->additions, as_option(search, (*need)->path));
	}
	return correction->additions.count > before || (may_mount && correction->mounts);
}

/* A trace would run the program with no journal, so what it took is added by name instead. */
static int pack_in_child(const struct correction_search *search, struct error *err)
{
	static struct request request;
	static struct packed packed;
	request = *search->request;
	request.output = search->bundle;
	request.lock = NULL;
	request.level = LEVEL_FAST;
	if (search->correction->mounts)
		request.paths = PATHS_MOUNT;
	if (request.trace) {
		cleanup_vector string_list traced = { 0 };
		manifest_list_additions(&search->subject->bundle.manifest, "used in the traced run",
					&request.pool, &traced);
		vector_each (path, &traced)
			vector_push(&request.additions,
				    as_option(search,
					      origin_of(search->subject->setup->origin, *path)));
		request.trace = request.slim = false;
	}
	vector_each (addition, &search->correction->additions)
		vector_push(&request.additions, *addition);
	/* The downloads are in the caller's cache, and the trial's is emptied for each round. */
	if (search->callers_cache)
		setenv("HOLDALL_CACHE", search->callers_cache, 1);
	else
		unsetenv("HOLDALL_CACHE");
	if (search->command->folder && chdir(search->command->folder) < 0)
		return fail_errno(err, NO_CURE, "cannot enter %s", search->command->folder);
	return pack(&request, &packed, err);
}

/* In a process of its own, which keeps its warnings and its working directory to itself. */
static int pack_again(const struct correction_search *search, struct error *err)
{
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0)
		return fail_errno(err, cure("raise the resource limits (ulimit)"),
				  "cannot create a pipe");
	cleanup_fd int errors_in = ends[0], errors_out = ends[1];
	fflush(NULL);
	pid_t child = fork();
	if (child == 0) {
		signal(SIGINT, SIG_DFL);
		signal(SIGTERM, SIG_DFL);
		if (!debug_is_on())
			dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
		if (pack_in_child(search, err) == 0)
			_exit(EXIT_SUCCESS);
		_exit(write(errors_out, err, sizeof *err) < 0 ? 2 : EXIT_FAILURE);
	}
	close_indirect(&errors_out);
	int status;
	if (child < 0 || waitpid(child, &status, 0) < 0)
		return fail_errno(err, cure("raise the resource limits (ulimit)"),
				  "cannot start a process");
	if (status != 0 && read(errors_in, err, sizeof *err) != sizeof *err)
		return fail(err, NO_CURE, "it was killed");
	return status == 0 ? 0 : -1;
}

/* A folder can hold a plug-in whose libraries are missing, which `pack` refuses. */
static int pack_with_folders_or_files(struct correction_search *search, struct error *err)
{
	struct correction *correction = search->correction;
	if (pack_again(search, err) == 0)
		return 0;
	const string_list with_folders = correction->additions;
	correction->additions = (string_list){ 0 };
	vector_each (need, &correction->needs) {
		bool is_folder = source_is_folder((*need)->path);
		if (!(*need)->obstacle && !is_folder)
			string_list_add_once(&correction->additions,
					     as_option(search, (*need)->path));
		vector_each (file, &(*need)->files)
			if (!(*need)->obstacle && is_folder && source_is_file(*file))
				string_list_add_once(&correction->additions,
						     as_option(search, *file));
	}
	struct error ignored;
	if (!runs_interruption() && pack_again(search, &ignored) == 0) {
		free(with_folders.items);
		return 0;
	}
	free(correction->additions.items);
	correction->additions = with_folders;
	return -1;
}

static int try_round(struct correction_search *search, struct error *err)
{
	struct correction *correction = search->correction;
	remove_tree(search->folder);
	cleanup_free char *folder = path_folder(search->bundle);
	make_folders(folder, 0700);
	cleanup(subject_close) struct subject candidate = SUBJECT_CLOSED;
	if (pack_with_folders_or_files(search, &correction->failure) < 0 ||
	    subject_open(&candidate, search->bundle, search->subject->setup, &correction->failure) <
		    0) {
		correction->state = CORRECTION_UNTRIED;
		return runs_interruption() ? fail(err, NO_CURE, "interrupted") : 0;
	}
	struct experiment *trial = pool_new(&correction->pool, struct experiment);
	vector_push(&correction->trials, trial);
	if (experiment_make(trial, &candidate, EXPERIMENT_TRIAL, &search->added, err) < 0)
		return -1;
	if (trial->conclusion == CONCLUSION_PASSES)
		correction->state = CORRECTION_PASSES;
	return 0;
}

int correction_find(struct correction *correction, const struct subject *subject,
		    const struct experiment *experiment, const struct pack_command *command,
		    const struct request *request, struct error *err)
{
	*correction = (struct correction){ .state = CORRECTION_FAILS };
	struct pool *pool = &correction->pool;
	struct correction_search search = {
		.correction = correction, .subject = subject, .command = command, .request = request
	};
	search.folder = pool_keep(pool, path_join(subject->setup->scratch, "trial"));
	/* A bundle's name can choose its entry. */
	search.bundle = pool_format(pool, "%s/bundle/%s", search.folder, path_name(subject->path));
	const char *cache = getenv("HOLDALL_CACHE");
	if (cache)
		search.callers_cache = pool_copy(pool, cache);
	setenv("HOLDALL_CACHE", pool_format(pool, "%s/cache", search.folder), 1);

	int result = 0;
	const struct experiment *last = experiment;
	while (result == 0 && correction->state == CORRECTION_FAILS &&
	       correction->trials.count < MOST_ROUNDS && take_needs(&search, &last->needs)) {
		result = try_round(&search, err);
		if (correction->trials.count)
			last = *vector_last(&correction->trials);
	}
	table_free(&search.added);
	return result;
}

void correction_free(struct correction *correction)
{
	vector_each (trial, &correction->trials)
		experiment_free(*trial);
	free(correction->trials.items);
	free(correction->needs.items);
	free(correction->additions.items);
	pool_free(&correction->pool);
}
