/* Takes the files of each package that has a role. Its programs and libraries are not among them:
 * those come in when something needs or names them. */
#include "bundler/gather/by_package/by_package.h"

#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "common/base/text.h"

#include <string.h>

static bool is_wanted(const struct member *member, enum file_use use, bool is_packed)
{
	switch (use) {
	case USE_BY_OTHERS:
	case USE_AS_STATE:
		return false;
	case USE_AS_PROGRAM:
	case USE_AS_LIBRARY:
		return member->is_whole && !is_packed;
	case USE_TO_BUILD:
		return member->role >= ROLE_HELPER &&
		       package_contents_of(member->package)->is_for_building;
	case USE_AS_TRANSLATION:
		return member->role == ROLE_APPLICATION;
	case USE_AS_SETTING:
	case USE_AS_DATA:
		break;
	}
	return true;
}

/* A folder with files in it comes with those that are taken. */
static bool is_worth_taking(const char *listed, const struct source_path *place)
{
	if (!source_is_folder(place))
		return true;
	if (layout_is_common_folder(listed))
		return false;
	cleanup_vector source_path_list children = { 0 };
	return source_link_text(place) ||
	       (source_list(place, &children) == 0 && children.count == 0);
}

/* A toolkit such as CUDA has its public libraries in a folder of its own. */
static bool is_large_neighbour(const struct member *member, const struct source_path *place)
{
	const struct source_status *status = source_status(source_real(place));
	return member->role == ROLE_LIBRARY && text_after(place->name, "lib") &&
	       strstr(place->name, ".so.") && status && status->size > LIMIT_ON_WEAK_EVIDENCE;
}

/* A program or library that is there already only gets the package's role. */
static void raise_role(const struct unasked *unasked, const struct gathered_file *file)
{
	if (file->role < unasked->role && S_ISREG(file->status.mode))
		vector_push(&unasked->wants->files, (struct want){ .path = file->place,
								   .reason = file->reason,
								   .need = NEED_LOADED,
								   .role = unasked->role });
}

static void want_code(const struct unasked *unasked, const struct source_path *place,
		      enum file_use use)
{
	if (!unasked_may_take(unasked->so_far, place) || !source_is_file(place))
		return;
	vector_push(&unasked->wants->files,
		    (struct want){ .path = place,
				   .reason = unasked->reason,
				   .need = NEED_OPTIONAL,
				   .reach = REACH_TO_RUN,
				   .role = unasked->role,
				   .by_name = use == USE_AS_LIBRARY,
				   .is_program_name = use == USE_AS_PROGRAM });
	if (use == USE_AS_PROGRAM)
		vector_push(&unasked->wants->facts.directives,
			    (struct directive){ .kind = DIRECTIVE_PROGRAM_NAME,
						.path = place,
						.text = place->name });
}

static void take_files(const struct gathering *so_far, const struct member *member,
		       struct wants *wants)
{
	const struct unasked unasked = {
		.so_far = so_far, .wants = wants, .reason = member->reason, .role = member->role
	};
	vector_each (listed, &member->package->files) {
		enum file_use use = package_file_use(member->package, *listed);
		if (use == USE_BY_OTHERS || use == USE_AS_STATE)
			continue;
		const struct source_path *place =
			source_place(package_file(member->package, *listed));
		const struct gathered_file *file = gathering_find(so_far, place);
		bool is_code = use == USE_AS_PROGRAM || use == USE_AS_LIBRARY;
		if (file && is_code)
			raise_role(&unasked, file);
		if (!place || !is_wanted(member, use, file))
			continue;
		if (is_code)
			want_code(&unasked, place, use);
		else if (is_worth_taking(*listed, place) &&
			 (file || !is_large_neighbour(member, place)))
			unasked_take(&unasked, place);
	}
}

static int run(void *state, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	size_t *next = state;
	for (; *next < so_far->facts.members.count; (*next)++) {
		const struct member *member = &so_far->facts.members.items[*next];
		/* The rules know which of a libc's many parts a program needs. */
		if (!package_is_libc(member->package))
			take_files(so_far, member, wants);
	}
	return 0;
}

const struct gatherer package_files_gatherer = { .state_size = sizeof(size_t), .run = run };
