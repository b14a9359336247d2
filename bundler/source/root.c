#include "bundler/source/root.h"

#include "bundler/source/image.h"
#include "bundler/source/layer.h"
#include "common/base/files.h"
#include "common/base/path.h"

#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A root can be gigabytes. This process removes it when the packer is gone, however that went. */
static void start_janitor(struct root *root)
{
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0)
		return;
	if (fork() == 0) {
		setsid();
		dup2(ends[0], STDIN_FILENO);
		closefrom(STDOUT_FILENO);
		if (read(STDIN_FILENO, &(char){ 0 }, 1) == 0)
			remove_tree(root->scratch);
		_exit(0);
	}
	close(ends[0]);
	root->janitor_fd = ends[1];
}

int root_open_empty(struct root *root, struct error *err)
{
	*root = (struct root){ .janitor_fd = -1 };
	const char *folder = getenv("TMPDIR")			   ?:
				     access("/var/tmp", W_OK) == 0 ? "/var/tmp" :
								     "/tmp";
	cleanup_free char *template = path_join(folder, "holdall-root.XXXXXX");
	if (!mkdtemp(template) || !(root->scratch = realpath(template, NULL)))
		return fail_errno(err, cure("set TMPDIR to another"),
				  "cannot make a scratch folder in %s", folder);
	start_janitor(root);
	root->path = path_join(root->scratch, "root");
	return mkdir(root->path, 0755) < 0 ?
		       fail_errno(err, cure("free some space"), "cannot make %s", root->path) :
		       0;
}

static int apply_source(const struct root *root, const char *source, struct error *err)
{
	cleanup_free char *path = realpath(source, NULL);
	cleanup_free char *staging = path_join(root->scratch, "image");
	struct stat status;
	if (!path || stat(path, &status) < 0 || access(path, R_OK) < 0)
		return fail_errno(err, cure("check the path"), "cannot read it");
	if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
		return fail(err, cure("save it to a file first"), "not a file or a folder");
	if (image_recognise(path))
		return image_apply(root->path, path, staging, err);
	return layer_apply(root->path, path, LAYER_FILES, err);
}

int root_open(struct root *root, const string_list *sources, const char **culprit,
	      struct error *err)
{
	*root = (struct root){ .janitor_fd = -1 };
	struct stat status;
	if (sources->count == 0)
		return 0;
	*culprit = sources->items[0];
	if (sources->count == 1 && stat(*culprit, &status) == 0 && S_ISDIR(status.st_mode) &&
	    !image_recognise(*culprit) && (root->path = realpath(*culprit, NULL)))
		return 0;
	if (root_open_empty(root, err) < 0)
		return -1;

	/* Modes must not depend on the umask, and libarchive gives names in the locale's encoding.
	 */
	mode_t callers_mask = umask(0);
	setlocale(LC_CTYPE, "C.UTF-8");
	int result = 0;
	for (size_t i = 0; i < sources->count && result == 0; i++)
		result = apply_source(root, *culprit = sources->items[i], err);
	setlocale(LC_CTYPE, "C");
	umask(callers_mask);
	return result < 0 ? fail_in(err, "--from %s", *culprit) : 0;
}

void root_close(struct root *root)
{
	if (root->scratch) {
		remove_tree(root->scratch);
		close_indirect(&root->janitor_fd);
	}
	free(root->scratch);
	free(root->path);
}
