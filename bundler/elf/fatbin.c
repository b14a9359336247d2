/* The section .nv_fatbin is a row of containers. Each has a header and a row of entries, and each
 * entry has a header and the code for one GPU: PTX, or a cubin, which is an ELF file of SASS.
 *
 * It is read by the descriptor: it can be huge, and mapped pages count as memory once touched. */
#include "bundler/elf/fatbin.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <zstd.h>

#define CONTAINER_MAGIC 0xba55ed50

enum { CONTAINER_HEADER_SIZE = 16, CONTAINER_ALIGNMENT = 8, ENTRY_HEADER_SIZE = 64 };
enum { KIND_PTX = 1, KIND_SASS = 2 };
enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_SUFFIX_A = 0x100000, FLAG_SUFFIX_F = 0x200000 };
enum { MAX_TARGETS = 256, SMALL_CUBIN_SIZE = 16 << 10 };

struct fatbin_entry {
	uint64_t kind;
	uint64_t header_size;
	uint64_t code_size; /* with its padding */
	uint64_t compressed_size;
	uint64_t ptx_minor;
	uint64_t ptx_major;
	uint64_t capability;
	uint64_t flags;
	uint64_t code_offset; /* in the file */
};

static uint64_t field(const uint8_t *header, size_t offset, size_t size)
{
	return cursor_number(&(struct cursor){ .at = header + offset, .left = size }, size);
}

static uint32_t cuda_version(uint64_t major, uint64_t minor)
{
	return (uint32_t)(1000 * major + 10 * minor);
}

/* The first toolkit that knows a version of PTX, or 0. */
static uint32_t toolkit_of_ptx(uint64_t major, uint64_t minor)
{
	if (major == 6 && minor < 3)
		return cuda_version(9, minor);
	if (major == 6)
		return cuda_version(10, minor - 3);
	if (major < 7 || major > 20 || minor > 9)
		return 0;
	/* CUDA 12.6 brought no new PTX. */
	if (major == 8 && minor > 5)
		return cuda_version(12, minor + 1);
	return cuda_version(major + 4, minor);
}

/* The toolkit that made a cubin, or 0. A zero byte must follow the cubin. */
static uint32_t toolkit_of_cubin(const uint8_t *cubin, size_t size)
{
	/* From CUDA 13 on, a note has a text such as "tools, release 13.0". */
	static const char marker[] = ", release ";
	const char *text = memmem(cubin, size, marker, strlen(marker));
	if (text) {
		char *rest;
		unsigned long major = strtoul(text + strlen(marker), &rest, 10);
		if (major > 0 && major < 100 && *rest == '.')
			return cuda_version(major, strtoul(rest + 1, NULL, 10) % 100);
	}
	/* Before that, the ELF header's version is the toolkit's: 124 for 12.4. */
	if (size <= sizeof(Elf64_Ehdr))
		return 0;
	uint64_t version = field(cubin, offsetof(Elf64_Ehdr, e_version), 4);
	if (version < 50 || version > 199)
		return 0;
	return cuda_version(version / 10, version % 10);
}

static uint64_t stored_size(const struct fatbin_entry *entry)
{
	return (entry->flags & FLAG_ZSTD) ? entry->compressed_size : entry->code_size;
}

/* Reads the start of a plain cubin, or all of a small compressed one. False for any other. */
static bool read_cubin(int fd, const struct fatbin_entry *entry, uint8_t cubin[SMALL_CUBIN_SIZE],
		       size_t *size)
{
	if (entry->flags & FLAG_LZ4)
		return false;
	*size = MIN(stored_size(entry), SMALL_CUBIN_SIZE);
	if (!(entry->flags & FLAG_ZSTD))
		return read_exactly(fd, cubin, *size, entry->code_offset) == 0;
	uint8_t compressed[SMALL_CUBIN_SIZE];
	if (read_exactly(fd, compressed, *size, entry->code_offset) < 0)
		return false;
	*size = ZSTD_decompress(cubin, SMALL_CUBIN_SIZE, compressed, *size);
	return !ZSTD_isError(*size);
}

/* Notes the toolkit. Returns false for the empty cubin that nvcc's link step adds, which may be
 * for a GPU that no kernel is for. */
static bool examine_cubin(int fd, const struct fatbin_entry *entry, struct cuda_file *file)
{
	uint8_t cubin[SMALL_CUBIN_SIZE + 1] = { 0 };
	size_t size;
	if (!read_cubin(fd, entry, cubin, &size))
		return true;
	uint32_t toolkit = toolkit_of_cubin(cubin, size);
	file->version = MAX(file->version, toolkit);

	bool is_whole_elf = stored_size(entry) <= SMALL_CUBIN_SIZE && size >= SELFMAG &&
			    memcmp(cubin, ELFMAG, SELFMAG) == 0;
	/* Each kernel has a section named .text.KERNEL. */
	return !is_whole_elf || memmem(cubin, size, ".text.", strlen(".text."));
}

static int compare_targets(const void *a, const void *b)
{
	const struct cuda_target *first = a;
	const struct cuda_target *second = b;
	if (first->is_ptx != second->is_ptx)
		return first->is_ptx - second->is_ptx;
	if (first->capability != second->capability)
		return first->capability - second->capability;
	return first->suffix - second->suffix;
}

static struct cuda_target target_of(const struct fatbin_entry *entry)
{
	struct cuda_target target = {
		.is_ptx = entry->kind == KIND_PTX,
		.capability = (uint16_t)entry->capability,
		.is_zstd = entry->flags & FLAG_ZSTD,
	};
	if (entry->flags & FLAG_SUFFIX_A)
		target.suffix = 'a';
	else if (entry->flags & FLAG_SUFFIX_F)
		target.suffix = 'f';
	return target;
}

static void note_entry(int fd, const struct fatbin_entry *entry, struct cuda_file *file)
{
	if (entry->kind != KIND_PTX && entry->kind != KIND_SASS)
		return;
	if (entry->kind == KIND_PTX) {
		uint32_t toolkit = toolkit_of_ptx(entry->ptx_major, entry->ptx_minor);
		file->version = MAX(file->version, toolkit);
	}
	struct cuda_target target = target_of(entry);
	vector_each (known, &file->targets)
		if (compare_targets(known, &target) == 0) {
			known->is_zstd |= target.is_zstd;
			return;
		}
	if (file->targets.count == MAX_TARGETS)
		return;
	if (entry->kind == KIND_PTX || examine_cubin(fd, entry, file))
		vector_push(&file->targets, target);
}

/* False unless a whole entry lies at `at`, before `end`. */
static bool read_entry(int fd, uint64_t at, uint64_t end, struct fatbin_entry *entry)
{
	uint8_t header[ENTRY_HEADER_SIZE];
	uint64_t room = end - at;
	if (room < sizeof header || read_exactly(fd, header, sizeof header, at) < 0)
		return false;
	*entry = (struct fatbin_entry){
		.kind = field(header, 0, 2),
		.header_size = field(header, 4, 4),
		.code_size = field(header, 8, 8),
		.compressed_size = field(header, 16, 4),
		.ptx_minor = field(header, 24, 2),
		.ptx_major = field(header, 26, 2),
		.capability = field(header, 28, 4),
		.flags = field(header, 40, 8),
	};
	entry->code_offset = at + entry->header_size;
	return entry->header_size >= sizeof header && entry->header_size <= room &&
	       entry->code_size <= room - entry->header_size;
}

static bool read_entries(int fd, uint64_t at, uint64_t end, struct cuda_file *file)
{
	while (at < end) {
		struct fatbin_entry entry;
		if (!read_entry(fd, at, end, &entry))
			return false;
		note_entry(fd, &entry, file);
		at = entry.code_offset + entry.code_size;
	}
	return true;
}

static bool read_containers(int fd, uint64_t at, uint64_t end, struct cuda_file *file)
{
	uint8_t header[CONTAINER_HEADER_SIZE];
	while (end - at >= sizeof header) {
		if (read_exactly(fd, header, sizeof header, at) < 0)
			return false;
		/* The linker aligns containers with zeros. */
		if (field(header, 0, CONTAINER_ALIGNMENT) == 0) {
			at += CONTAINER_ALIGNMENT;
			continue;
		}
		uint64_t magic = field(header, 0, 4);
		uint64_t size = field(header, 8, 8);
		at += sizeof header;
		if (magic != CONTAINER_MAGIC || size > end - at ||
		    !read_entries(fd, at, at + size, file))
			return false;
		at += size;
	}
	return true;
}

void fatbin_read_range(int fd, uint64_t at, uint64_t size, struct cuda_file *file)
{
	/* Half a list would give a wrong diagnosis. */
	if (!read_containers(fd, at, at + size, file))
		file->targets.count = 0;
	if (file->targets.count)
		qsort(file->targets.items, file->targets.count, sizeof *file->targets.items,
		      compare_targets);
}

bool fatbin_read(const struct elf_image *image, struct cuda_file *file)
{
	Elf64_Shdr section;
	if (!elf_find_section(&image->file, ".nv_fatbin", &section))
		return false;
	fatbin_read_range(image->fd, section.sh_offset, section.sh_size, file);
	return true;
}
