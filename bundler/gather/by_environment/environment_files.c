/* Takes all of each environment, but for manuals, tests and secrets. */
#include "bundler/gather/by_environment/by_environment.h"

#include "bundler/environments/environment.h"
#include "bundler/gather/unasked.h"
#include "common/base/path.h"
#include "common/base/text.h"

/* Below the top. */
static const char *const unused[] = {
	"/bin/[Aa]ctivate",
	"/bin/[Aa]ctivate[._]*",
	"/bin/deactivate.*",
	"/etc/conda",
	"/share/doc",
	"/share/man",
	"/share/info",
	"/share/gtk-doc",
	"/lib/python3.[0-9]/test",
	"/lib/python3.[0-9][0-9]/test",
	"/lib/*/libpython*.a",
	"/lib/*.opt-[12].pyc",
	"/lib/*.dist-info/uv_cache.json",
	NULL,
};

/* Compilers and toolkits have folders of their own, such as x86_64-conda-linux-gnu and nvvm. */
static bool holds_packaged_file(const struct gathering *so_far, const struct source_path *place)
{
	const struct source_status *status = source_status(place);
	if (!status || !S_ISDIR(status->mode))
		return packages_owner(so_far->packages, place);
	if (environment_kind(place) != ENVIRONMENT_NONE)
		return false;
	cleanup_vector source_path_list children = { 0 };
	source_list(place, &children);
	vector_each (child, &children)
		if (holds_packaged_file(so_far, *child))
			return true;
	return false;
}

/* The top may also be a project's folder, or hold conda's cache and other environments. */
void environment_list_parts(const struct gathering *so_far, const struct source_path *top,
			    source_path_list *parts)
{
	static const char *const usual[] = { "pyvenv.cfg", "bin",   "lib", "lib64", "libexec",
					     "include",	   "share", "etc", NULL };
	static const char *const never[] = { "conda-meta", "envs", "pkgs", "man", ".*", NULL };
	bool is_conda = environment_kind(top) == ENVIRONMENT_CONDA;
	cleanup_vector source_path_list children = { 0 };
	source_list(top, &children);
	vector_each (child, &children) {
		const char *name = (*child)->name;
		if (path_matches_any(name, usual) || (is_conda && !path_matches_any(name, never) &&
						      holds_packaged_file(so_far, *child)))
			vector_push(parts, *child);
	}
}

/* The program tells nothing here: under a strict umask, a whole environment is more private than
 * its base Python. Its top folder may be older than the settings in it. */
static bool looks_private(const struct source_path *top, const struct source_path *place)
{
	bool is_more_private_than_folder = !(source_status(place)->mode & S_IROTH) &&
					   (source_status(place->folder)->mode & S_IROTH);
	return (is_more_private_than_folder && place->folder != top) || unasked_looks_secret(place);
}

static void leave_out_unused(const struct gathering *so_far, const struct source_path *top,
			     const struct source_path *place, struct wants *wants)
{
	const struct source_status *status = source_status(place);
	if (!status || table_get(&so_far->left_out, place->key))
		return;
	if (path_matches_any(source_under(place, top), unused)) {
		vector_push(&wants->facts.left_out, place);
	} else if (S_ISDIR(status->mode)) {
		cleanup_vector source_path_list children = { 0 };
		source_list(place, &children);
		vector_each (child, &children)
			leave_out_unused(so_far, top, *child, wants);
	} else if (!text_ends_with(place->name, ".pyc") &&
		   !packages_owner(so_far->packages, place) && looks_private(top, place)) {
		vector_push(&wants->facts.left_out, place);
		vector_push(&wants->facts.omissions,
			    (struct omission){ .kind = OMITTED_PRIVATE, .path = place });
	}
}

/* A copy of Python finds its library through the one that it was copied from. */
static void want_base_python(const struct source_path *top, struct want want, struct wants *wants)
{
	const struct source_path *python = source_real(source_join(top, "bin/python"));
	cleanup_free char *home = environment_setting(top, "home");
	if (!python || !source_under(python, top) || !home || home[0] != '/')
		return;
	cleanup_vector source_path_list copies = { 0 };
	source_glob(top, "bin/python[23].*[0-9]", &copies);
	want.is_program_name = true;
	want.reach = REACH_TO_RUN;
	vector_each (copy, &copies) {
		want.path = source_join(source_join(top, home), (*copy)->name);
		vector_push(&wants->files, want);
	}
}

static void take_environment(const struct gathering *so_far, const struct source_path *top,
			     struct wants *wants)
{
	struct want want = {
		.reason = wants_reason(wants, REASON_OTHER, NULL, "in the environment %s",
				       gathering_tree_path(so_far, top)),
		.need = NEED_OPTIONAL,
		.reach = REACH_ALWAYS,
	};
	cleanup_vector source_path_list parts = { 0 };
	environment_list_parts(so_far, top, &parts);
	vector_each (part, &parts) {
		source_read_ahead(*part);
		/* An older lock file may list what is unused now. */
		if (!so_far->locked_paths)
			leave_out_unused(so_far, top, *part, wants);
		want.path = *part;
		vector_push(&wants->files, want);
	}
	want_base_python(top, want, wants);

	/* Programs tell a conda environment by this folder. Its files record times and mirrors. */
	want.path = source_join(top, "conda-meta");
	want.is_alone = true;
	if (environment_kind(top) == ENVIRONMENT_CONDA)
		vector_push(&wants->files, want);
}

static int run(void *state, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	size_t *next = state;
	for (; *next < so_far->facts.environments.count; (*next)++)
		take_environment(so_far, so_far->facts.environments.items[*next], wants);
	return 0;
}

const struct gatherer environment_files_gatherer = { .state_size = sizeof(size_t), .run = run };
