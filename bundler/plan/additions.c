#include "bundler/plan/additions.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/bundle.h"
#include "common/system/driver_names.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

struct addition {
	struct plan *plan;
	struct pending how;
	const char *top; /* the folder being added */
};

static void offer_as_spare(struct plan *plan, const char *path, const struct elf_facts *elf)
{
	/* A build that is tuned for some processors is only for the loader to choose. */
	if (strstr(path, "/glibc-hwcaps/"))
		return;
	resolver_offer_spare(&plan->resolver, path_name(path), path);
	if (elf->soname)
		resolver_offer_spare(&plan->resolver, elf->soname, path);
}

/* Files for other machines, object files and damaged ones are carried as they are. */
static int queue_if_code(struct plan *plan, struct pending how, const struct node *node,
			 struct error *err)
{
	const struct elf_facts *elf = resolver_elf(&plan->resolver, node->origin);
	if (!elf && errno != ENOEXEC)
		return fail_errno(err, cure("make it readable, or --exclude it"), "cannot read %s",
				  node->origin);
	bool may_be_script = !elf && (node->flags & ENTRY_EXECUTABLE) && !how.by_rule;
	if (!may_be_script && (!elf || elf->defect || !plan_can_run(plan, elf) ||
			       (!elf_is_library(elf) && !elf->interpreter)))
		return 0;
	cleanup_free char *folder = path_folder(how.name);
	if (elf && elf_is_library(elf) && !how.by_rule &&
	    (how.by_name || string_list_has(&plan->added_folders, folder)))
		vector_push(&plan->added_libraries, how.name);
	how.skip = NULL;
	if (elf && elf_is_library(elf))
		offer_as_spare(plan, how.name, elf);
	vector_push(&plan->pending, how);
	return 0;
}

/* Packing a folder that holds the last output or lock file must not pack that too. */
static bool is_earlier_output(const struct plan *plan, const char *path, const struct stat *status)
{
	if (status->st_dev == plan->lock.st_dev && status->st_ino == plan->lock.st_ino)
		return true;
	if (status->st_dev != plan->output.st_dev || status->st_ino != plan->output.st_ino)
		return false;
	cleanup_free char *host_path = source_host_path(&plan->source, path);
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	return bundle_open(host_path, &bundle, &(struct error){ 0 }) == 0;
}

static bool is_left_out(struct plan *plan, const struct pending *how, const char *path)
{
	if (strstr(path, ".so") && (driver_kind_of(path) || is_link_stub(path))) {
		plan->met_drivers |= driver_kind_of(path);
		return true;
	}
	for (size_t i = 0; how->skip && i < how->skip->count; i++)
		if (fnmatch(how->skip->items[i], path, FNM_LEADING_DIR) == 0)
			return true;
	return placement_exclusion(&plan->contents.placement, path) ||
	       string_list_has(&plan->resolver.host_libraries, path_name(path));
}

bool additions_is_left_out(struct plan *plan, const struct pending *how, const char *path)
{
	cleanup_vector string_list passed = { 0 };
	const char *real = source_walk(&plan->source, path, &passed);
	vector_each (item, &passed)
		if (is_left_out(plan, how, *item))
			return true;
	return !real || is_left_out(plan, how, real);
}

/* A link in a download could name a private key, so only installed software is followed. */
static bool may_follow(struct plan *plan, const struct pending *how, const char *real,
		       const struct stat *status)
{
	/* Debian moves a runtime's configuration there. */
	if (how->by_rule && path_under(real, "/etc"))
		return S_ISREG(status->st_mode) && (status->st_mode & S_IROTH);
	static const char *const software[] = { "/usr", "/opt",	  "/bin",  "/sbin",
						"/lib", "/lib32", "/lib64" };
	for (size_t i = 0; i < COUNT(software); i++)
		if (path_under(real, software[i]))
			return S_ISREG(status->st_mode);
	return S_ISREG(status->st_mode) && resolver_elf(&plan->resolver, real);
}

static int follow_link(const struct addition *addition, const char *link, struct error *err)
{
	struct plan *plan = addition->plan;
	const char *real = source_real_path(&plan->source, link);
	struct stat status;
	if (!real || additions_is_left_out(plan, &addition->how, link) ||
	    source_lstat(&plan->source, real, &status) < 0)
		return 0;

	bool is_inside = path_under(real, addition->top);
	if (!is_inside && !may_follow(plan, &addition->how, real, &status)) {
		if (!addition->how.by_rule)
			vector_push(&plan->outward_links, pool_copy(&plan->contents.pool, link));
		return 0;
	}
	if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
		return 0;
	const struct node *node = contents_add_path(&plan->contents, link, addition->how.why, err);
	if (!node || node->type != ENTRY_FILE)
		return node ? 0 : -1;
	struct pending how = addition->how;
	how.name = pool_copy(&plan->contents.pool, link);
	/* For programs that follow links by themselves. */
	if (!is_inside && how.reach != REACH_NONE)
		redirects_add(&plan->redirects, real, REACH_IF_HOST_LACKS);
	return queue_if_code(plan, how, node, err);
}

static int add_folder_contents(const struct addition *addition, const char *folder,
			       struct error *err);

static int add_child(const struct addition *addition, const char *path, struct error *err)
{
	struct plan *plan = addition->plan;
	struct stat status;
	if (is_left_out(plan, &addition->how, path))
		return 0;
	if (source_lstat(&plan->source, path, &status) < 0)
		return fail_errno(err, cure("make it readable, or --exclude it"), "cannot read %s",
				  path);
	if (is_earlier_output(plan, path, &status))
		return 0;
	if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) && !S_ISLNK(status.st_mode)) {
		warn("pack", NO_CURE, "left out %s: it is a device, socket or FIFO", path);
		return 0;
	}

	const struct node *node =
		contents_add_item(&plan->contents, path, &status, addition->how.why, err);
	if (!node)
		return -1;
	if (node->type == ENTRY_FOLDER)
		return add_folder_contents(addition, path, err);
	if (node->type == ENTRY_LINK)
		return follow_link(addition, path, err);
	struct pending how = addition->how;
	how.name = node->origin;
	return queue_if_code(plan, how, node, err);
}

static int add_folder_contents(const struct addition *addition, const char *folder,
			       struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	cleanup_free char *host_path = source_host_path(&addition->plan->source, folder);
	if (list_folder(host_path, &pool, &names) < 0)
		return fail_errno(err, cure("make it readable, or --exclude it"), "cannot list %s",
				  folder);
	vector_each (name, &names) {
		cleanup_free char *path = path_join(folder, *name);
		if (add_child(addition, path, err) < 0)
			return -1;
	}
	return 0;
}

int additions_add_path(struct plan *plan, struct pending how, struct error *err)
{
	const struct node *node = contents_add_path(&plan->contents, how.name, how.why, err);
	if (!node)
		return -1;
	bool is_code = node->type == ENTRY_FILE && resolver_elf(&plan->resolver, node->origin);
	redirects_add(&plan->redirects, how.name,
		      is_code && how.reach == REACH_ALWAYS ? REACH_TO_RUN : how.reach);
	if (node->type == ENTRY_FILE)
		return queue_if_code(plan, how, node, err);

	const char *folder = source_real_path(&plan->source, how.name);
	if (!folder)
		return fail_errno(err, cure("check the path"), "%s", how.name);
	if (how.by_name)
		string_list_add_once(&plan->added_folders, folder);
	how.by_name = false;
	return add_folder_contents(&(struct addition){ plan, how, folder }, folder, err);
}

int additions_add_requested(struct plan *plan, const char *given, struct error *err)
{
	struct pending how = { source_user_path(&plan->source, given),
			       contents_why(&plan->contents, NULL, "added with --add"),
			       .by_name = true, .reach = REACH_ALWAYS };
	bool is_in_root = plan->source.root && !strchr(given, '/') && strstr(given, ".so");
	if (!is_in_root && how.name && source_real_path(&plan->source, how.name)) {
		/* The way from the working directory is the packer's business, not the bundle's. */
		if (given[0] != '/')
			how.name = source_real_place(&plan->source, how.name);
		const char *real = source_real_path(&plan->source, how.name);
		uint32_t kind = driver_kind_of(how.name) | driver_kind_of(real);
		if (!kind && !is_link_stub(real))
			return additions_add_path(plan, how, err);
		plan->met_drivers |= kind;
		warn("pack", NO_CURE,
		     "left out %s: drivers come from the host, and link stubs do nothing", given);
		return 0;
	}
	if (strchr(given, '/') || !strstr(given, ".so"))
		return fail_errno(err, cure("name a file, a folder or a library's soname"),
				  "--add %s", given);
	how.name = given;
	vector_push(&plan->pending, how);
	return 0;
}
