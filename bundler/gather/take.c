#include "bundler/gather/take.h"

#include "bundler/embedded/embedded.h"
#include "bundler/resolve/toolkits.h"
#include "bundler/resolve/uses.h"
#include "common/base/warnings.h"
#include "common/system/host_paths.h"
#include "common/system/machines.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/xattr.h>

#define UNREADABLE_CURE cure("make it readable, or --exclude it")

struct taking {
	const struct gather_call *call;
	struct gathering *gathering;
	const struct want *want;
	const struct source_path
		*top; /* the real path of the folder that is wanted, if it is one */
};

/* What stays out */

static bool is_driver(struct gathering *gathering, const struct source_path *place)
{
	if (!strstr(place->name, ".so"))
		return false;
	uint32_t kind = resolver_driver_kind(gathering->resolver, place);
	if (kind)
		vector_push(&gathering->facts.drivers_left_out, kind);
	return kind || is_link_stub(place->text);
}

/* Rules have changed since such a lock file was made, and must not add to it. */
static bool is_not_locked(const struct taking *taking, const struct source_path *place)
{
	const struct gathering *gathering = taking->gathering;
	if (!gathering->locked_paths || taking->want->need != NEED_OPTIONAL)
		return false;
	const struct source_status *status = source_status(place);
	return status && !S_ISDIR(status->mode) && !gathering_is_locked(gathering, place);
}

static bool is_left_out(const struct taking *taking, const struct source_path *place)
{
	struct gathering *gathering = taking->gathering;
	if (exclusions_match(&gathering->exclusions, place) || is_driver(gathering, place) ||
	    string_list_has(&gathering->request->host_libraries, place->name))
		return true;
	if (is_not_locked(taking, place))
		return true;
	if (taking->want->need == NEED_OPTIONAL && toolkits_rival_of(gathering->resolver, place))
		return true;
	if (taking->want->need == NEED_OPTIONAL && !taking->want->by_name &&
	    table_get(&gathering->left_out, place->key))
		return true;
	const string_list *skip = taking->want->skip;
	for (size_t i = 0; skip && i < skip->count; i++)
		if (fnmatch(skip->items[i], place->text, FNM_LEADING_DIR) == 0)
			return true;
	return false;
}

static bool way_is_left_out(const struct taking *taking, const struct source_path *path)
{
	cleanup_vector source_path_list way = { 0 };
	const struct source_path *real = source_walk(path, &way);
	if (!real)
		return true;
	vector_push(&way, real);
	vector_each (place, &way)
		if (is_left_out(taking, *place))
			return true;
	return false;
}

static bool is_earlier_output(const struct taking *taking, const struct source_path *place)
{
	const struct source_status *status = source_status(place);
	if (source_status_is(status, &taking->call->earlier_lock))
		return true;
	/* Any other file of that name is an input, which the output must not replace. */
	return source_status_is(status, &taking->call->earlier_output) && source_is_bundle(place);
}

/* Single files */

static void warn_of_privileges(const struct source_path *place, mode_t mode)
{
	const char *privilege = "setuid/setgid bit";
	if (!(mode & (S_ISUID | S_ISGID))) {
		cleanup_fd int fd = source_open(place);
		if (fgetxattr(fd, "security.capability", NULL, 0) <= 0)
			return;
		privilege = "file capabilities";
	}
	warn("privileges", cure("run the bundle with sudo if the program needs those privileges"),
	     "%s will run without its %s", place->text, privilege);
}

static bool can_be_packed(mode_t mode)
{
	return S_ISREG(mode) || S_ISDIR(mode) || S_ISLNK(mode);
}

static void note_role(const struct taking *taking, struct gathered_file *file)
{
	struct gathering *gathering = taking->gathering;
	/* Every package lists links such as /bin, so folders say nothing of packages. */
	if (taking->want->role <= file->role || !gathering_is_thorough(gathering) ||
	    !source_is_file(file->place))
		return;
	file->role = taking->want->role;
	vector_push(&gathering->parts,
		    (struct part){ .place = file->place,
				   .package = packages_owner(gathering->packages, file->place),
				   .role = file->role });
}

/* The one thing at that place: of a link, not its target, and of a folder, not what is in it. */
static struct gathered_file *take_place(const struct taking *taking,
					const struct source_path *place, struct error *err)
{
	struct gathering *gathering = taking->gathering;
	struct gathered_file *file = table_get(&gathering->files_by_place, place->key);
	if (file) {
		note_role(taking, file);
		return file;
	}
	const struct source_status *status = source_status(place);
	if (!can_be_packed(status->mode)) {
		error_set(err, cure("specify only files and directories"),
			  "%s is a device, socket or FIFO", place->text);
		return NULL;
	}
	if (S_ISREG(status->mode) && (status->mode & 0111) && taking->want->need != NEED_OPTIONAL)
		warn_of_privileges(place, status->mode);

	file = pool_new(&gathering->pool, struct gathered_file);
	*file = (struct gathered_file){ .place = place,
					.reason = taking->want->reason,
					.status = *status };
	vector_push(&gathering->files, file);
	table_put(&gathering->files_by_place, place->key, file);
	note_role(taking, file);
	return file;
}

/* Takes what a path leads to, and every link on the way. */
static struct gathered_file *take_way(const struct taking *taking, const struct source_path *path,
				      struct error *err)
{
	cleanup_vector source_path_list way = { 0 };
	const struct source_path *real = source_walk(path, &way);
	if (!real) {
		error_set_errno(err, errno, cure("check the path"), "%s", path->text);
		return NULL;
	}
	vector_push(&way, real);

	struct gathered_file *file = NULL;
	vector_each (place, &way) {
		const char *pattern = exclusions_match(&taking->gathering->exclusions, *place);
		if (pattern) {
			error_set(err,
				  cure("narrow the pattern, or use --host-lib if it is a library"),
				  "%s (%s) is left out by --exclude '%s'", (*place)->text,
				  taking->want->reason->text, pattern);
			return NULL;
		}
		file = take_place(taking, *place, err);
		if (!file)
			return NULL;
	}
	return file;
}

/* Code */

static void note_library(const struct taking *taking, const struct source_path *path,
			 const struct elf_facts *elf)
{
	struct gathering *gathering = taking->gathering;
	const struct want *want = taking->want;
	if (want->need != NEED_OPTIONAL && want->by_name &&
	    (!taking->top || path->folder == taking->top))
		vector_push(&gathering->facts.added_libraries, path);
	/* A build that is tuned for some processors is only for the loader to choose. */
	if (strstr(path->text, "/glibc-hwcaps/"))
		return;
	if (!gathering->locked_paths)
		toolkits_note_library(gathering->resolver, path);
	resolver_offer_spare(gathering->resolver, path->name, path);
	if (elf->soname)
		resolver_offer_spare(gathering->resolver, elf->soname, path);
}

/* Files for other machines, object files and damaged ones are carried as they are. */
static bool is_loadable(const struct gathering *gathering, const struct elf_facts *elf)
{
	return !elf->defect && machine_can_run(gathering_machine(gathering), elf) &&
	       (elf_is_library(elf) || elf->interpreter);
}

/* The host could run such a program, but it is carried without its loader and libraries. */
static void warn_if_build_cannot_pack(const struct gathering *gathering,
				      const struct source_path *place, const struct elf_facts *elf)
{
	if (elf->defect || !elf->interpreter || !elf_is_supported(elf) ||
	    embedded_runtime(elf->machine))
		return;
	const char *machine = machine_name(elf->machine);
	if (machine_family(elf->machine) == machine_family(gathering_machine(gathering)))
		warn("will-not-run",
		     cure("use a release of holdall, or build it with a compiler for %s", machine),
		     "%s is an %s program, which this build of holdall cannot pack", place->text,
		     machine);
}

static int note_if_code(const struct taking *taking, const struct source_path *path,
			const struct gathered_file *file, struct error *err)
{
	struct gathering *gathering = taking->gathering;
	const struct elf_facts *elf = resolver_elf(gathering->resolver, file->place);
	if (!elf && errno != ENOEXEC)
		return fail_errno(err, UNREADABLE_CURE, "cannot read %s", file->place->text);
	if (elf)
		warn_if_build_cannot_pack(gathering, file->place, elf);
	bool may_be_script = (file->status.mode & 0111) && taking->want->need != NEED_OPTIONAL;
	if (elf ? !is_loadable(gathering, elf) : !may_be_script)
		return 0;

	if (elf && elf_is_library(elf))
		note_library(taking, path, elf);
	struct want code = *taking->want;
	code.path = path;
	code.by_name = code.by_name && !taking->top;
	vector_push(&gathering->code, code);
	return 0;
}

/* Folders */

static void serve(const struct taking *taking, const struct source_path *path, enum reach reach)
{
	if (taking->want->reach != REACH_NONE)
		vector_push(&taking->gathering->facts.directives,
			    (struct directive){
				    .kind = DIRECTIVE_SERVE, .path = path, .reach = reach });
}

/* A link in a download could name a private key, so only installed software is followed. */
static bool may_follow_out(const struct taking *taking, const struct source_path *real)
{
	if (!source_is_file(real))
		return false;
	bool is_installed = !source_is_at_hand(real);
	/* Debian moves a runtime's configuration there. */
	if (is_installed && taking->want->need == NEED_OPTIONAL &&
	    source_under(real, source_join(real, "/etc")))
		return source_status(real)->mode & S_IROTH;
	return (is_installed && host_path_is(real->text, HOST_SOFTWARE)) ||
	       resolver_elf(taking->gathering->resolver, real);
}

static int follow_link(const struct taking *taking, const struct source_path *link,
		       struct error *err)
{
	if (way_is_left_out(taking, link))
		return 0;
	const struct source_path *real = source_real(link);
	bool is_inside = source_under(real, taking->top);
	if (!is_inside && !may_follow_out(taking, real)) {
		if (taking->want->need != NEED_OPTIONAL)
			vector_push(&taking->gathering->outward_links, link);
		return 0;
	}
	if (!can_be_packed(source_status(real)->mode))
		return 0;

	const struct gathered_file *file = take_way(taking, link, err);
	if (!file)
		return -1;
	if (S_ISDIR(file->status.mode))
		return 0;
	/* For programs that follow links by themselves. */
	if (!is_inside)
		serve(taking, real, REACH_IF_HOST_LACKS);
	return note_if_code(taking, link, file, err);
}

static int take_children(const struct taking *taking, const struct source_path *folder,
			 struct error *err);

static int take_child(const struct taking *taking, const struct source_path *place,
		      struct error *err)
{
	if (is_left_out(taking, place))
		return 0;
	const struct source_status *status = source_status(place);
	if (!status)
		return fail_errno(err, UNREADABLE_CURE, "cannot read %s", place->text);
	if (is_earlier_output(taking, place))
		return 0;
	if (!can_be_packed(status->mode)) {
		warn("special-file", NO_CURE, "left out %s: it is a device, socket or FIFO",
		     place->text);
		return 0;
	}

	const struct gathered_file *file = take_place(taking, place, err);
	if (!file)
		return -1;
	if (S_ISDIR(status->mode))
		return take_children(taking, place, err);
	if (S_ISLNK(status->mode))
		return follow_link(taking, place, err);
	return note_if_code(taking, place, file, err);
}

static int take_children(const struct taking *taking, const struct source_path *folder,
			 struct error *err)
{
	cleanup_vector source_path_list children = { 0 };
	if (source_list(folder, &children) < 0)
		return fail_errno(err, UNREADABLE_CURE, "cannot list %s", folder->text);
	vector_each (child, &children)
		if (take_child(taking, *child, err) < 0)
			return -1;
	return 0;
}

/* Wants */

static int take_folder(struct taking *taking, const struct source_path *real, struct error *err)
{
	serve(taking, taking->want->path, taking->want->reach);
	if (taking->want->by_name)
		vector_push(&taking->gathering->added_folders, real);
	if (taking->want->by_name && !taking->gathering->locked_paths)
		vector_push(&taking->gathering->resolver->own_folders, real);
	taking->top = real;
	return take_children(taking, real, err);
}

static int take_file(const struct taking *taking, struct gathered_file *file, struct error *err)
{
	struct gathering *gathering = taking->gathering;
	const struct want *want = taking->want;
	if (want->is_program_name)
		vector_push(&gathering->program_names, source_place(want->path));
	if (want->need == NEED_COMMAND) {
		/* Downloads often lose this bit. */
		file->status.mode |= S_IXUSR;
		vector_push(&gathering->code, *want);
		return 0;
	}
	bool is_code = resolver_elf(gathering->resolver, file->place);
	serve(taking, want->path,
	      is_code && want->reach == REACH_ALWAYS ? REACH_TO_RUN : want->reach);
	return note_if_code(taking, want->path, file, err);
}

static void serve_later(struct gathering *gathering, const struct source_path *place)
{
	struct gathered_file *file = table_get(&gathering->files_by_place, place->key);
	if (file->is_served_later)
		return;
	file->is_served_later = true;
	vector_push(&gathering->served_later, place);
}

static int take_want(struct taking *taking, struct error *err)
{
	const struct want *want = taking->want;
	if (!want->path) {
		vector_push(&taking->gathering->code, *want);
		return 0;
	}
	bool may_be_left_out = want->need == NEED_EXPECTED || want->need == NEED_OPTIONAL;
	if (may_be_left_out && way_is_left_out(taking, want->path))
		return 0;
	const struct source_path *real = source_real(want->path);
	if (want->need == NEED_OPTIONAL && real && is_earlier_output(taking, real))
		return 0;
	struct gathered_file *file = take_way(taking, want->path, err);
	if (!file)
		return -1;
	if (want->is_served_later)
		serve_later(taking->gathering, source_place(want->path));
	if (want->need == NEED_LOADED || want->is_alone)
		return 0;
	return S_ISDIR(file->status.mode) ? take_folder(taking, file->place, err) :
					    take_file(taking, file, err);
}

int take_wants(const struct gather_call *call, struct gathering *gathering, struct wants *wants,
	       struct error *err)
{
	vector_each (process, &wants->facts.processes)
		table_put(&gathering->process_by_program, (*process)->program->real->key, *process);
	vector_each (path, &wants->facts.traced) {
		const struct elf_facts *elf = resolver_elf(gathering->resolver, *path);
		if (elf && elf_is_library(elf))
			resolver_note_traced(gathering->resolver, *path);
	}
	vector_each (member, &wants->facts.members)
		if (member->role > gathering_role_of(gathering, member->package))
			table_put(&gathering->role_by_package, member->package->key,
				  (void *)(uintptr_t)member->role);
	vector_each (folder, &wants->facts.vendor_folders) {
		vector_push(&gathering->resolver->own_folders, *folder);
		vector_push(&gathering->resolver->vendor_folders, *folder);
	}
	vector_each (place, &wants->facts.left_out)
		table_add(&gathering->left_out, (*place)->key);
	size_t fact_count = facts_move(&gathering->facts, &wants->facts);

	vector_each (want, &wants->files) {
		struct taking taking = { .call = call, .gathering = gathering, .want = want };
		if (take_want(&taking, err) < 0)
			return request_blame(gathering->request, want->requested_as, err);
	}
	return fact_count || wants->files.count;
}
