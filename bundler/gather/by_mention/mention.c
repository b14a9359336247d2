#include "bundler/gather/by_mention/by_mention.h"

#include "bundler/resolve/script.h"
#include "bundler/resolve/uses.h"
#include "common/base/path.h"

const struct file_reason *mention_reason(const struct gathering *so_far,
					 const struct mention *mention, struct wants *wants)
{
	const struct source_path *holder = mention->holder.place;
	const char *path = gathering_tree_path(so_far, holder);
	if (mention->holder_kind == HOLDER_LINK)
		return wants_reason(wants, REASON_OTHER, NULL, "target of the symlink %s", path);
	return wants_reason(wants, REASON_OTHER, holder, "named by %s", path);
}

bool mention_is_of_program(const struct gathering *so_far, const struct mention *mention)
{
	const struct source_path *real = source_real(mention->path);
	if (!source_is_file(real) || !(source_status(real)->mode & 0111))
		return false;
	const struct elf_facts *elf = resolver_elf(so_far->resolver, real);
	struct script script;
	return elf ? !elf_is_library(elf) : script_read(real, &script);
}

bool part_can_start_programs(const struct gathering *so_far, const struct part *part)
{
	const struct elf_facts *elf = resolver_elf(so_far->resolver, part->place);
	if (!elf)
		return true;
	/* Only mounts can lead a static program to packed ones. */
	if (elf->needs.count == 0)
		return so_far->request->paths == PATHS_MOUNT;
	vector_each (name, &resolver_uses(so_far->resolver, part->place)->imports)
		if (path_matches_any(*name, starting_functions))
			return true;
	return false;
}
