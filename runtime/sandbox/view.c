#include "runtime/sandbox/view.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "runtime/sandbox/desktop.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whether a path was named by read= or write=, or follows from the bundle or another grant. */
enum path_origin { IMPLIED, GRANTED };

static void add_path(struct view *view, const char *given, enum access access,
		     enum path_origin origin);

/* A grant of "/" stands for each of its entries but /proc and /dev, which stay the sandbox's. */
static void add_whole_host(struct view *view, enum access access)
{
	cleanup_vector string_list names = { 0 };
	list_folder("/", &view->pool, &names);
	vector_each (name, &names) {
		const char *path = pool_format(&view->pool, "/%s", *name);
		cleanup_free char *real = realpath(path, NULL);
		if (real && !text_equal(real, "/") && !text_equal(real, "/proc") &&
		    !text_equal(real, "/dev"))
			add_path(view, path, access, GRANTED);
	}
}

/* write= on a socket or a device allows using it, and not changing its mode. */
static enum access access_for_type(enum access asked, mode_t mode)
{
	if (asked == ACCESS_WRITE && S_ISSOCK(mode))
		return ACCESS_SOCKET;
	if (asked == ACCESS_WRITE && (S_ISCHR(mode) || S_ISBLK(mode)))
		return ACCESS_DEVICE;
	return asked;
}

/* A path that the host lacks is left out. */
static void add_path(struct view *view, const char *given, enum access access,
		     enum path_origin origin)
{
	struct stat status;
	if (stat(given, &status) < 0)
		return;
	cleanup_free char *absolute = path_absolute(given);
	char *real = absolute ? realpath(absolute, NULL) : NULL;
	if (!real)
		return;
	pool_keep(&view->pool, real);
	if (text_equal(real, "/")) {
		add_whole_host(view, access);
		return;
	}
	struct view_entry entry = {
		.path = pool_keep(&view->pool, path_normal(absolute)),
		.real = real,
		.access = access_for_type(access, status.st_mode),
		.is_folder = S_ISDIR(status.st_mode),
		.is_granted = origin == GRANTED,
	};
	vector_push(&view->entries, entry);
	/* The working directory, and links in other granted folders, use the real name. */
	if (entry.is_granted && !text_equal(entry.path, real)) {
		entry.path = real;
		vector_push(&view->entries, entry);
	}
}

void view_add_path(struct view *view, const char *path, enum access access)
{
	add_path(view, path, access, IMPLIED);
}

void view_add_host_paths(struct view *view, enum host_path_kind kind, enum access access)
{
	cleanup_vector string_list paths = { 0 };
	host_paths_list(kind, &paths);
	vector_each (path, &paths)
		view_add_path(view, *path, access);
}

void view_set_variable(struct view *view, const char *name, const char *value)
{
	vector_push(&view->environment, pool_format(&view->pool, "%s=%s", name, value));
}

void view_pass_variable(struct view *view, const char *name)
{
	const char *value = getenv(name);
	if (value)
		view_set_variable(view, name, value);
}

static void pass_terminal_and_locale_variables(struct view *view)
{
	static const char *const patterns[] = {
		"TERM", "COLORTERM", "NO_COLOR", "COLUMNS", "LINES",
		"LANG", "LANGUAGE",  "LC_*",	 "TZ",	    NULL,
	};
	for (char **variable = environ; *variable; variable++) {
		cleanup_free char *name = xstrndup(*variable, strcspn(*variable, "="));
		if (path_matches_any(name, patterns))
			view_pass_variable(view, name);
	}
}

static void find_terminal(struct view *view)
{
	for (int fd = 0; fd <= STDERR_FILENO && !view->terminal; fd++) {
		const char *name = ttyname(fd);
		if (name)
			view->terminal = pool_copy(&view->pool, name);
	}
}

/* Of two entries for one path, the one that allows more comes last, and so wins. */
static int compare_entries(const void *a, const void *b)
{
	const struct view_entry *first = a, *second = b;
	int order = strcmp(first->path, second->path);
	if (order != 0)
		return order;
	return (int)first->access - (int)second->access;
}

/* The program keeps the caller's folder if a granted path lies in or above it, so that relative
 * names of granted files work. */
static void choose_working_folder(struct view *view)
{
	char *folder = getcwd(NULL, 0);
	if (!folder)
		return;
	pool_keep(&view->pool, folder);
	vector_each (entry, &view->entries)
		if (entry->is_granted &&
		    (path_under(folder, entry->real) || path_under(entry->real, folder)))
			view->working_folder = folder;
}

/* A read= inside a write= is writable. Landlock cannot take a right away further down a tree, and
 * the back ends must agree. */
static void widen_under_writable(struct view *view)
{
	vector_each (outer, &view->entries)
		vector_each (inner, &view->entries)
			if (outer->access == ACCESS_WRITE && inner->is_granted &&
			    inner->access == ACCESS_READ && path_under(inner->real, outer->real))
				inner->access = ACCESS_WRITE;
}

void view_make(struct view *view, const struct policy *policy, const char *root,
	       const string_list *host_files)
{
	*view = (struct view){ .policy = policy };
	view_add_path(view, root, ACCESS_READ);
	char *state = realpath(pool_format(&view->pool, "%s/" TREE_HOSTS, root), NULL);
	if (state)
		view->host_state = pool_keep(&view->pool, state);
	view_add_host_paths(view, HOST_HARMLESS_DEVICE, ACCESS_DEVICE);
	view_add_path(view, "/sys/devices/system/cpu", ACCESS_READ);
	vector_each (path, &policy->readable)
		add_path(view, *path, ACCESS_READ, GRANTED);
	vector_each (path, &policy->writable)
		add_path(view, *path, ACCESS_WRITE, GRANTED);
	vector_each (path, host_files)
		view_add_path(view, *path, ACCESS_READ);
	if (policy->net)
		view_add_host_paths(view, HOST_NETWORK_FILE, ACCESS_READ);
	desktop_add_to_view(view);
	if (policy->home_folder) {
		view_add_path(view, policy->home_folder, ACCESS_WRITE);
		view_set_variable(view, "HOME", policy->home_folder);
	}
	find_terminal(view);
	widen_under_writable(view);
	qsort(view->entries.items, view->entries.count, sizeof(struct view_entry), compare_entries);
	choose_working_folder(view);

	pass_terminal_and_locale_variables(view);
	vector_each (name, &policy->variables)
		view_pass_variable(view, *name);
}

void view_free(struct view *view)
{
	free(view->entries.items);
	free(view->environment.items);
	pool_free(&view->pool);
}

const struct view_entry *view_find(const struct view *view, const char *real)
{
	const struct view_entry *found = NULL;
	size_t longest = 0;
	vector_each (entry, &view->entries) {
		/* With namespaces an entry is mounted at `path`, which then has no links either. */
		const char *names[] = { entry->real, entry->path };
		for (size_t i = 0; i < COUNT(names); i++) {
			if (path_under(real, names[i]) && strlen(names[i]) >= longest) {
				found = entry;
				longest = strlen(names[i]);
			}
		}
	}
	return found;
}
