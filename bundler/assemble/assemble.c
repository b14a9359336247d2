#include "bundler/assemble/assemble.h"

#include "bundler/apt/downloads.h"
#include "bundler/install/install.h"
#include "bundler/packages/control.h"
#include "common/base/files.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The values of --from, sorted out. */
struct layers {
	string_list files; /* all but the release */
	const char *release; /* as it was given, or null */
	size_t release_at; /* where its packages go among the files */
	struct target target;
	bool has_package; /* PROGRAM is one, and so the last of the files */
};

static void layers_free(struct layers *layers)
{
	free(layers->files.items);
}

static bool is_package_file(const char *program)
{
	struct stat status;
	return program &&
	       (fnmatch("*.deb", program, FNM_CASEFOLD) == 0 ||
		fnmatch("*.rpm", program, FNM_CASEFOLD) == 0) &&
	       (stat(program, &status) < 0 || !S_ISDIR(status.st_mode));
}

/* For a package whose dependencies have no source. */
static const char *usual_release(void)
{
	cleanup_free char *system = read_text_at(AT_FDCWD, "/etc/os-release", 4096);
	return system && strstr(system, "\nID=ubuntu\n") ? "ubuntu:auto" : "debian:auto";
}

static int sort_out(struct request *request, struct layers *layers, struct error *err)
{
	vector_each (given, &request->sources) {
		if (!target_is_named_by(*given) || access(*given, F_OK) == 0) {
			vector_push(&layers->files, *given);
			continue;
		}
		if (layers->release) {
			error_set(err, cure("pass only one"),
				  "--from specifies two releases, %s and %s", layers->release,
				  *given);
			return request_blame(request, *given, err);
		}
		layers->release = *given;
		layers->release_at = layers->files.count;
	}
	layers->has_package = is_package_file(request->program);
	if (layers->has_package)
		vector_push(&layers->files, request->program);
	if (layers->has_package && request->sources.count == 0)
		layers->release = usual_release();

	if (!layers->release && request->mirrors.count + request->keyrings.count)
		return fail(err, cure("add --from debian:auto, or another release"),
			    "--mirror and --keyring apply only when packages are fetched");
	if (layers->release &&
	    target_parse(layers->release, &request->pool, &layers->target, err) < 0) {
		error_add_context(err, "--from %s", layers->release);
		return request_blame(request, layers->release, err);
	}
	return 0;
}

static struct source *open_source(const struct assembly *assembly, const string_list *files,
				  struct error *err)
{
	const struct request *request = &assembly->request;
	const struct layer_options options = { .tag = request->tag,
					       .platform = request->platform,
					       .checked_folder = assembly->apt.folder };
	const char *culprit;
	struct source *source = source_new(files, &options, &culprit, err);
	if (!source)
		request_blame(request, culprit, err);
	else if (install_finish(source, err) < 0)
		source_free(&source);
	return source;
}

static int find_given_package(const struct request *request, const struct source *source,
			      const struct unpacked_package **package, struct error *err)
{
	vector_each (unpacked, source_unpacked_packages(source))
		*package = *unpacked;
	cleanup_free char *real = realpath(request->program, NULL);
	if (*package && real && text_equal((*package)->path, real))
		return 0;
	error_set(err, cure("pass the archive to --from, and specify a program in it"),
		  "%s: an archive, but not a .deb or an .rpm", request->program);
	return request_blame(request, request->program, err);
}

static int open_apt(struct assembly *assembly, struct error *err)
{
	return apt_open(&assembly->apt, &assembly->request.mirrors, &assembly->request.keyrings,
			err);
}

/* `own` is the source without the release. */
static int fetch(struct assembly *assembly, const struct layers *layers, const struct source *own,
		 const struct lock_file *lock, struct error *err)
{
	struct request *request = &assembly->request;
	const struct unpacked_package *package = NULL;
	if (layers->has_package && find_given_package(request, own, &package, err) < 0)
		return -1;
	request_prefer_host_paths(request, own);
	if (lock->release)
		return open_apt(assembly, err) < 0 ?
			       -1 :
			       fetch_locked(&assembly->apt, &layers->target, lock, request->lock,
					    &assembly->fetched, err);

	cleanup(needs_free) struct needs needs;
	if (needs_find(request, own, package, &needs, err) < 0)
		return -1;
	/* A static program does without the network. */
	if (needs_are_none(&needs) && !layers->target.release.name)
		return 0;
	if (open_apt(assembly, err) < 0)
		return -1;
	return fetch_for_needs(&assembly->apt, &layers->target, &needs, &assembly->fetched, err);
}

static int assemble_with_release(struct assembly *assembly, const struct layers *layers,
				 const struct lock_file *lock, struct error *err)
{
	struct request *request = &assembly->request;
	cleanup(source_free) struct source *own =
		layers->files.count ? open_source(assembly, &layers->files, err) :
				      source_new_empty(err);
	if (!own || fetch(assembly, layers, own, lock, err) < 0)
		return -1;
	const struct fetched *fetched = &assembly->fetched;
	if (fetched->packages.count == 0) {
		assembly->source = steal(own);
		return 0;
	}

	source_free(&own);
	assembly->release = target_text(&fetched->target, &request->pool);
	cleanup_vector string_list files = { 0 };
	for (size_t i = 0; i < layers->release_at; i++)
		vector_push(&files, layers->files.items[i]);
	vector_each (package, &fetched->packages)
		vector_push(&files, download_path(&assembly->apt, package));
	for (size_t i = layers->release_at; i < layers->files.count; i++)
		vector_push(&files, layers->files.items[i]);
	assembly->source = open_source(assembly, &files, err);
	apt_unlock(&assembly->apt);
	return assembly->source ? 0 : -1;
}

/* A package need not have a program of its own name: ripgrep has rg. */
static const struct unpacked_package *find_named_package(const struct source *source,
							 const char *name)
{
	if (!name || strchr(name, '/') || source_find_program(source, name))
		return NULL;
	vector_each (package, source_unpacked_packages(source)) {
		cleanup_free char *own_name = control_field((*package)->control ?: "", "Package");
		if (text_equal(own_name, name))
			return *package;
	}
	return NULL;
}

int assemble(const struct request *request, const struct lock_file *lock, struct assembly *assembly,
	     struct error *err)
{
	*assembly = (struct assembly){ 0 };
	request_copy(request, &assembly->request);
	cleanup(layers_free) struct layers layers = { 0 };
	if (sort_out(&assembly->request, &layers, err) < 0)
		return -1;
	if (!layers.release)
		assembly->source = open_source(assembly, &layers.files, err);
	else if (assemble_with_release(assembly, &layers, lock, err) < 0)
		return -1;
	if (!assembly->source)
		return -1;

	if ((request->tag || request->platform) && !source_image(assembly->source))
		return fail(
			err, cure("remove the option"),
			"--tag and --platform choose an image, but no image was given with --from");
	if (layers.has_package)
		return find_given_package(request, assembly->source, &assembly->package, err);
	assembly->package = find_named_package(assembly->source, assembly->request.program);
	return 0;
}

void assembly_free(struct assembly *assembly)
{
	source_free(&assembly->source);
	free(assembly->fetched.packages.items);
	apt_close(&assembly->apt);
	request_free(&assembly->request);
}
