#include "bundler/gather/unasked.h"

#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <string.h>

enum { LONGEST_KEY_FILE = 64 << 10 };

static bool is_more_private_than_program(const struct gathering *so_far, mode_t mode)
{
	const struct source_path *program = source_real(so_far->facts.commands.items[0].path);
	return !(mode & S_IROTH) && (source_status(program)->mode & S_IROTH);
}

bool unasked_looks_secret(const struct source_path *place)
{
	const struct source_status *status = source_status(place);
	if (host_path_is(place->text, HOST_SECRET))
		return true;
	if (!S_ISREG(status->mode) || status->size > LONGEST_KEY_FILE)
		return false;
	cleanup_free char *text = source_read_start(place, LONGEST_KEY_FILE);
	return !text || (strstr(text, "-----BEGIN") && (strstr(text, "PRIVATE KEY-----\n") ||
							strstr(text, "PRIVATE KEY-----\r") ||
							strstr(text, "PRIVATE KEY-----\\n")));
}

static bool is_private(const struct gathering *so_far, const struct source_path *place)
{
	const struct source_status *status = source_status(place);
	if (is_more_private_than_program(so_far, status->mode))
		return true;
	/* What a package ships is public. */
	if (packages_owner(so_far->packages, place))
		return false;
	/* An install script did not make it, but a service or a user. */
	if (path_matches_any(place->text, (const char *[]){ "/var/lib", "/var/cache", NULL }) &&
	    status->owner != source_status(source_at(so_far->source, "/"))->owner)
		return true;
	return unasked_looks_secret(place);
}

static bool is_for_a_bundle(const struct source_path *place)
{
	static const char *const histories[] = { ".git", ".hg", ".svn", NULL };
	const struct source_status *status = source_status(place);
	if (!status || host_path_is(place->text, HOST_DRIVER_DATA | HOST_DEVICE) ||
	    path_matches_any(place->name, histories))
		return false;
	if (S_ISREG(status->mode))
		return !(status->mode & S_ISUID);
	return S_ISDIR(status->mode) || S_ISLNK(status->mode);
}

bool unasked_may_take(const struct gathering *so_far, const struct source_path *place)
{
	return is_for_a_bundle(place) && !is_private(so_far, place);
}

void unasked_omit(const struct unasked *unasked, enum omission_kind kind,
		  const struct source_path *path, const struct source_path *holder)
{
	vector_push(&unasked->wants->facts.omissions,
		    (struct omission){ .kind = kind, .path = path, .holder = holder });
}

static void want(const struct unasked *unasked, const struct source_path *place, enum role role)
{
	vector_push(&unasked->wants->files, (struct want){ .path = place,
							   .reason = unasked->reason,
							   .need = NEED_OPTIONAL,
							   .role = role,
							   .is_alone = source_is_folder(place),
							   .is_served_later = true });
}

/* An administrator may have put anything into a setting, passwords too. */
static bool is_changed_setting(const struct unasked *unasked, const struct source_path *place)
{
	const struct installed_package *owner = packages_owner(unasked->so_far->packages, place);
	if (!owner || !source_is_file(place) || !package_setting_is_changed(owner, place))
		return false;
	unasked_omit(unasked, OMITTED_SETTING, place, NULL);
	return true;
}

bool unasked_is_software(const struct gathering *so_far, const struct source_path *real)
{
	if (packages_top(so_far->packages, real)->folder)
		return true;
	return !source_is_at_hand(real) && host_path_is(real->text, HOST_SOFTWARE);
}

/* A link in a download could name any file of the user's. */
static bool may_follow(const struct gathering *so_far, const struct source_path *link,
		       const struct source_path *real)
{
	if (unasked_is_software(so_far, real) || gathering_is_in_vendor_folder(so_far, real))
		return true;
	if (source_is_file(real) && packages_owner(so_far->packages, real))
		return true;
	/* Install scripts make files there, and packages link to them. */
	static const char *const generated[] = { "/etc/*", "/var/lib/*", "/var/cache/*", NULL };
	return path_under(link->text, "/usr") && !path_under(link->text, "/usr/local") &&
	       path_matches_any(real->text, generated);
}

static bool is_documentation(const struct gathering *so_far, const struct source_path *real)
{
	return layout_use(layout_path(so_far->packages, real)) == USE_BY_OTHERS;
}

static void take_link(const struct unasked *unasked, const struct source_path *link)
{
	const struct gathering *so_far = unasked->so_far;
	const struct source_path *real = source_real(link);
	if (!real || !unasked_may_take(so_far, real) || is_documentation(so_far, real) ||
	    is_changed_setting(unasked, real))
		return;
	if (!may_follow(so_far, link, real)) {
		unasked_omit(unasked, OMITTED_PATH, real, link);
		return;
	}
	want(unasked, link, ROLE_NONE);
	if (source_is_file(real)) {
		want(unasked, real, ROLE_NONE);
		return;
	}
	const struct part holder = { .place = link,
				     .package = packages_owner(so_far->packages, link),
				     .role = unasked->role };
	vector_push(&unasked->wants->facts.mentions, (struct mention){ .holder = holder,
								       .holder_kind = HOLDER_LINK,
								       .kind = MENTION_PATH,
								       .text = real->text,
								       .path = real });
}

void unasked_take(const struct unasked *unasked, const struct source_path *place)
{
	if (!place)
		return;
	const struct gathered_file *file = gathering_find(unasked->so_far, place);
	if (file && file->is_served_later &&
	    (file->role >= unasked->role || !S_ISREG(file->status.mode)))
		return;
	if (!unasked_may_take(unasked->so_far, place))
		return;
	if (source_link_text(place))
		take_link(unasked, place);
	else if (!is_changed_setting(unasked, place))
		want(unasked, place, unasked->role);
}

void unasked_take_way(const struct unasked *unasked, const struct source_path *path)
{
	cleanup_vector source_path_list way = { 0 };
	if (!source_walk(path, &way))
		return;
	vector_each (place, &way) {
		if (!source_link_text(*place))
			continue;
		if (source_is_file(*place))
			take_link(unasked, *place);
		else if (!layout_is_common_folder(
				 layout_path(unasked->so_far->packages, source_real(*place))))
			want(unasked, *place, ROLE_NONE);
	}
}

void unasked_list_with_private(const struct gathering *so_far, const struct source_path *folder,
			       source_path_list *places, source_path_list *private_places)
{
	cleanup_vector source_path_list children = { 0 };
	if (source_list(folder, &children) == 0 && children.count == 0)
		vector_push(places, folder);
	vector_each (child, &children) {
		if (!is_for_a_bundle(*child))
			continue;
		if (is_private(so_far, *child))
			vector_push(private_places, *child);
		else if (!S_ISDIR(source_status(*child)->mode))
			vector_push(places, *child);
		else if (!layout_is_common_folder(layout_path(so_far->packages, *child)) &&
			 !is_documentation(so_far, *child))
			unasked_list_with_private(so_far, *child, places, private_places);
	}
}

void unasked_list(const struct gathering *so_far, const struct source_path *folder,
		  source_path_list *places)
{
	cleanup_vector source_path_list private_places = { 0 };
	unasked_list_with_private(so_far, folder, places, &private_places);
}

/* npm lists no files, so a package is taken to ship all that everyone may read in its folder. */
static bool is_shipped_by_npm(const struct source_path *top, const struct source_path *file)
{
	const char *below = source_under(file, top);
	if (!below || !(source_status(file)->mode & S_IROTH) || host_path_is(below, HOST_SECRET))
		return false;
	for (const struct source_path *folder = file->folder; folder && folder != top;
	     folder = folder->folder)
		if (source_is_file(source_join(folder, "package.json")))
			return true;
	return false;
}

static bool is_private_in(const struct gathering *so_far, const struct source_path *top,
			  const struct source_path *real)
{
	mode_t mode = source_status(real)->mode;
	if (is_more_private_than_program(so_far, mode))
		return true;
	/* Code that reads or writes keys has their first line in it. */
	if (!S_ISREG(mode) || *language_of_module(real->name) || is_shipped_by_npm(top, real))
		return false;
	return is_private(so_far, real);
}

static void leave_out_private(const struct unasked *unasked, const struct source_path *top,
			      const struct source_path *place)
{
	const struct source_path *real = source_real(place);
	/* Taking a folder follows a link out of it only to a file. */
	if (!real || (real != place && (source_under(real, top) || !source_is_file(real))))
		return;
	if (is_private_in(unasked->so_far, top, real)) {
		vector_push(&unasked->wants->facts.left_out, place);
		unasked_omit(unasked, OMITTED_PRIVATE, place, NULL);
	} else if (source_is_folder(real)) {
		cleanup_vector source_path_list children = { 0 };
		source_list(real, &children);
		vector_each (child, &children)
			leave_out_private(unasked, top, *child);
	}
}

void unasked_take_node_modules(const struct unasked *unasked, const struct source_path *folder)
{
	const struct source_path *top = source_real(folder);
	leave_out_private(unasked, top, top);
	vector_push(&unasked->wants->files, (struct want){ .path = folder,
							   .reason = unasked->reason,
							   .need = NEED_OPTIONAL,
							   .reach = REACH_ALWAYS });
}

static uint64_t add_up(const struct gathering *so_far, const struct installed_package *package,
		       struct table *seen)
{
	if (gathering_role_of(so_far, package) != ROLE_NONE || package->is_essential ||
	    !table_add(seen, package->key))
		return 0;
	uint64_t size = package->size;
	vector_each (dependency, &package->related[RELATION_DEPENDS])
		size += add_up(so_far, *dependency, seen);
	return size;
}

uint64_t unasked_price(const struct gathering *so_far, const struct installed_package *package)
{
	cleanup(table_free) struct table seen = { 0 };
	return add_up(so_far, package, &seen);
}

uint64_t unasked_price_of_file(const struct gathering *so_far, const struct source_path *real)
{
	const struct installed_package *owner = packages_owner(so_far->packages, real);
	return owner ? unasked_price(so_far, owner) : source_status(real)->size;
}
