#include "runtime/shim/loader.h"

#include <linux/fcntl.h>
#include <linux/mman.h>

#define CANNOT_MAP \
	"cannot map this loader; check that memory is free and its disk is not mounted noexec"

enum { MAX_HEADERS = 32 };

/* The start of struct link_map and of struct r_debug, which glibc and musl share. */
struct mapped_object {
	word base;
	const char *name;
	ELF(Dyn) *dynamic;
	struct mapped_object *next;
};
struct debug_record {
	int version;
	struct mapped_object *first;
};

static bool map_segment(const ELF(Phdr) *segment, word base, long fd, word page_size)
{
	int protection = ((segment->p_flags & PF_R) ? PROT_READ : 0) |
			 ((segment->p_flags & PF_W) ? PROT_WRITE : 0) |
			 ((segment->p_flags & PF_X) ? PROT_EXEC : 0);
	word skew = segment->p_vaddr & (page_size - 1), start = base + segment->p_vaddr;
	if (is_error(map_memory(start - skew, segment->p_filesz + skew, protection,
				MAP_PRIVATE | MAP_FIXED, fd, segment->p_offset - skew)))
		return false;
	if (segment->p_memsz == segment->p_filesz)
		return true;

	word at = start + segment->p_filesz, end = start + segment->p_memsz;
	for (; at & (page_size - 1); at++)
		*(volatile char *)at = 0;
	return at >= end || !is_error(map_memory(at, end - at, protection,
						 MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1, 0));
}

void loader_map(const char *path, word page_size, struct loader *loader)
{
	static struct {
		ELF(Ehdr) file;
		ELF(Phdr) room[MAX_HEADERS];
	} head;
	long fd = SYSTEM_CALL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_LARGEFILE);
	if (fd < 0 || SYSTEM_CALL(read, fd, &head, sizeof head) != sizeof head ||
	    head.file.e_type != ET_DYN ||
	    head.file.e_phoff + head.file.e_phnum * sizeof(ELF(Phdr)) > sizeof head)
		die(path, "cannot read this loader; run the bundle itself to unpack it again");

	const ELF(Phdr) *first = (const void *)((const char *)&head + head.file.e_phoff);
	const ELF(Phdr) *last = first + head.file.e_phnum;
	/* A prelinked loader does not start at address 0. */
	word low = -1UL, high = 0;
	for (const ELF(Phdr) *segment = first; segment < last; segment++) {
		if (segment->p_type != PT_LOAD)
			continue;
		if (low == -1UL)
			low = segment->p_vaddr & -page_size;
		high = segment->p_vaddr + segment->p_memsz;
	}
	word area = map_memory(low, high - low, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (is_error(area))
		die(path, CANNOT_MAP);

	word base = loader->base = area - low;
	loader->entry = base + head.file.e_entry;
	for (const ELF(Phdr) *segment = first; segment < last; segment++) {
		if (segment->p_type == PT_LOAD && !map_segment(segment, base, fd, page_size))
			die(path, CANNOT_MAP);
		if (segment->p_type == PT_DYNAMIC && (segment->p_flags & PF_W)) {
			loader->dynamic = (ELF(Dyn) *)(base + segment->p_vaddr);
			loader->dynamic_count = segment->p_memsz / sizeof(ELF(Dyn));
		}
		if (segment->p_type == PT_GNU_RELRO) {
			loader->relro_start = base + segment->p_vaddr;
			loader->relro_end = loader->relro_start + segment->p_memsz;
		}
	}
	SYSTEM_CALL(close, fd);
}

void loader_set_constructor(const struct loader *loader, void (*function)(void))
{
	/* GNU ld leaves spare DT_NULL entries; the last must stay. */
	for (word i = 0; i + 1 < loader->dynamic_count; i++) {
		ELF(Dyn) *entry = &loader->dynamic[i];
		if (entry->d_tag == DT_INIT)
			return;
		if (entry->d_tag == DT_NULL) {
			entry->d_tag = DT_INIT;
			entry->d_un.d_ptr = (word)function - loader->base;
			return;
		}
	}
}

void loader_correct_name(const struct loader *loader, const ELF(Dyn) *program_dynamic,
			 const char *path)
{
	const struct debug_record *record = NULL;
	for (const ELF(Dyn) *entry = program_dynamic; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == DT_DEBUG)
			record = (const struct debug_record *)entry->d_un.d_ptr;

	for (struct mapped_object *object = record ? record->first : NULL; object;
	     object = object->next) {
		bool read_only =
			(word)object >= loader->relro_start && (word)object < loader->relro_end;
		if (object->dynamic == loader->dynamic && !read_only)
			object->name = path;
	}
}
