#include "bundler/gather/by_mention/named_folders.h"

#include "bundler/gather/by_mention/by_mention.h"
#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <string.h>

/* What one package, or no package, has in the folder. */
struct share {
	const struct installed_package *package;
	source_path_list places;
	uint64_t size;
	bool has_code;
};
typedef VECTOR(struct share *) share_list;

struct visit {
	const struct gathering *so_far;
	const struct mention *mention;
	const struct source_path *folder;
	struct unasked unasked;
};

static void list_shares(const struct gathering *so_far, const struct source_path *folder,
			struct pool *pool, share_list *shares)
{
	cleanup_vector source_path_list places = { 0 };
	cleanup(table_free) struct table by_package = { 0 };
	unasked_list(so_far, folder, &places);
	vector_each (place, &places) {
		const struct installed_package *owner = packages_owner(so_far->packages, *place);
		const char *key = owner ? owner->key : "";
		struct share *share = table_get(&by_package, key);
		if (!share) {
			share = pool_new(pool, struct share);
			share->package = owner;
			pool_adopt(pool, &share->places);
			table_put(&by_package, key, share);
		}
		vector_push(&share->places, *place);
		share->size += source_status(*place)->size;
		if (strstr((*place)->name, ".so") ||
		    (source_is_file(*place) && (source_status(source_real(*place))->mode & 0111)))
			share->has_code = true;
	}
	table_list(&by_package, shares);
}

static bool has_files_in(const struct installed_package *package, const struct source_path *folder)
{
	vector_each (listed, &package->files)
		if (strstr(*listed, folder->name) &&
		    source_under(source_place(package_file(package, *listed)) ?: package->top,
				 folder))
			return true;
	return false;
}

static bool is_needed_by_program(const struct gathering *so_far, const struct source_path *library)
{
	vector_each (need, &gathering_main_process(so_far)->program->needs)
		if (*need && (*need)->real == library)
			return true;
	return false;
}

/* A library names the folders of many things that it could work with. */
static bool is_librarys_own(const struct gathering *so_far, const struct part *library,
			    const struct source_path *folder)
{
	if (!library->package)
		return !packages_owner(so_far->packages, folder) &&
		       host_path_is(library->place->text, HOST_SOFTWARE);
	enum relation last =
		is_needed_by_program(so_far, library->place) ? RELATION_SUGGESTS : RELATION_DEPENDS;
	for (enum relation relation = RELATION_DEPENDS; relation <= last; relation++)
		vector_each (other, &library->package->related[relation])
			if (has_files_in(*other, folder))
				return true;
	return has_files_in(library->package, folder);
}

static bool is_near(const struct visit *visit)
{
	const struct mention *mention = visit->mention;
	return mention->holder.role >= ROLE_HELPER || mention->holder_kind == HOLDER_LINK ||
	       is_needed_by_program(visit->so_far, mention->holder.place);
}

static bool extends(const struct installed_package *package, const struct installed_package *holder)
{
	if (packages_are_siblings(package, holder))
		return true;
	vector_each (dependency, &package->related[RELATION_DEPENDS])
		if (packages_are_siblings(*dependency, holder))
			return true;
	return false;
}

/* It shares the folder, as g++ does with gcc, but is started by itself. */
static bool is_other_application(const struct gathering *so_far,
				 const struct installed_package *package)
{
	vector_each (listed, &package->files) {
		if (strstr(*listed, "bin/") &&
		    resolver_elf(so_far->resolver, source_real(package_file(package, *listed))))
			return true;
	}
	return false;
}

static void omit_package(const struct visit *visit, const struct installed_package *package)
{
	vector_push(&visit->unasked.wants->facts.omissions,
		    (struct omission){ .kind = OMITTED_PACKAGE, .package = package });
}

static void take_extension(const struct visit *visit, const struct installed_package *package)
{
	const struct gathering *so_far = visit->so_far;
	struct wants *wants = visit->unasked.wants;

	uint64_t limit = is_near(visit) ? LIMIT_ON_PLUG_INS : LIMIT_ON_WEAK_EVIDENCE;
	if (is_other_application(so_far, package) || unasked_price(so_far, package) > limit) {
		if (is_near(visit))
			omit_package(visit, package);
		return;
	}
	const struct part *holder = &visit->mention->holder;
	vector_push(&wants->facts.members,
		    (struct member){
			    .package = package,
			    .role = holder->role >= ROLE_HELPER ? ROLE_HELPER : ROLE_LIBRARY,
			    .reason = wants_reason(wants, REASON_OTHER, source_real(holder->place),
						   "%s extends %s", package->id.name,
						   holder->package->id.name) });
}

static void take_files(const struct visit *visit, const struct share *share)
{
	uint64_t price = share->size;
	if (share->package && share->has_code)
		price = unasked_price(visit->so_far, share->package);
	if (price <= (is_near(visit) ? LIMIT_ON_RECOMMENDED : LIMIT_ON_WEAK_EVIDENCE)) {
		vector_each (place, &share->places)
			unasked_take(&visit->unasked, *place);
	} else if (is_near(visit) && share->package) {
		omit_package(visit, share->package);
	} else if (is_near(visit)) {
		unasked_omit(&visit->unasked, OMITTED_PATH, visit->folder,
			     visit->mention->holder.place);
	}
}

/* A package's program names /usr/local and /opt for what the user may have put there. */
static bool may_take_unowned(const struct visit *visit)
{
	const struct mention *mention = visit->mention;
	if (layout_use(layout_path(visit->so_far->packages, visit->folder)) == USE_AS_SETTING)
		return false;
	return !mention->holder.package || mention->holder_kind == HOLDER_LINK;
}

static void take_share(const struct visit *visit, const struct share *share)
{
	const struct installed_package *holder = visit->mention->holder.package;
	if (!share->package) {
		if (may_take_unowned(visit))
			take_files(visit, share);
	} else if (gathering_role_of(visit->so_far, share->package) != ROLE_NONE ||
		   package_contents_of(share->package)->is_for_building) {
		return;
	} else if (holder && visit->mention->holder_kind != HOLDER_LINK &&
		   extends(share->package, holder)) {
		take_extension(visit, share->package);
	} else if (!share->has_code || !is_other_application(visit->so_far, share->package)) {
		take_files(visit, share);
	}
}

bool named_folder_take(const struct gathering *so_far, const struct mention *mention,
		       const struct source_path *folder, struct wants *wants)
{
	if (mention->holder.role == ROLE_LIBRARY && mention->holder_kind != HOLDER_LINK &&
	    !is_librarys_own(so_far, &mention->holder, folder))
		return false;
	debug("%s names the directory %s", mention->holder.place->text, folder->text);
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector share_list shares = { 0 };
	list_shares(so_far, folder, &pool, &shares);
	struct visit visit = { .so_far = so_far,
			       .mention = mention,
			       .folder = folder,
			       .unasked = { .so_far = so_far,
					    .wants = wants,
					    .reason = mention_reason(so_far, mention, wants) } };

	vector_each (share, &shares)
		take_share(&visit, *share);
	return true;
}
