#include "bundler/elf/fatbin.h"

#include "common/base/cursor.h"
#include "common/base/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <zstd.h>

#define CONTAINER_MAGIC 0xba55ed50

enum {
	CONTAINER_HEADER_SIZE = 16,
	ENTRY_HEADER_SIZE = 64,
	KIND_PTX = 1,
	KIND_SASS = 2,
	MOST_TARGETS = 256,
	SMALL_CUBIN = 16 << 10
};
enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_SUFFIX_A = 0x100000, FLAG_SUFFIX_F = 0x200000 };

static uint64_t field(const uint8_t *header, size_t offset, size_t size)
{
	return cursor_number(&(struct cursor){ .at = header + offset, .left = size }, size);
}

static uint32_t toolkit_of_ptx(uint64_t major, uint64_t minor)
{
	if (major == 6)
		return (uint32_t)(minor < 3 ? 9000 + 10 * minor : 10000 + 10 * (minor - 3));
	/* CUDA 12.6 brought no new PTX. */
	return major < 7 || major > 20 || minor > 9 ?
		       0 :
		       (uint32_t)(1000 * (major + 4) + 10 * (minor + (major == 8 && minor > 5)));
}

/* Up to CUDA 12 the ELF header's version is the toolkit's; later cubins say it in a note. */
static uint32_t toolkit_of_cubin(const uint8_t *cubin, size_t size)
{
	static const char sign[] = ", release ";
	const char *text = memmem(cubin, size, sign, strlen(sign));
	char *rest;
	unsigned long major = text ? strtoul(text + strlen(sign), &rest, 10) : 0;
	if (major && major < 100 && *rest == '.')
		return (uint32_t)(1000 * major + 10 * (strtoul(rest + 1, NULL, 10) % 100));
	uint64_t version =
		size > sizeof(Elf64_Ehdr) ? field(cubin, offsetof(Elf64_Ehdr, e_version), 4) : 0;
	return version < 50 || version > 199 ? 0 :
					       (uint32_t)(version / 10 * 1000 + version % 10 * 10);
}

/* Notes the toolkit. Returns false for the empty cubin that nvcc's link step adds, which may be
 * for a GPU that no kernel is for. */
static bool look_into_cubin(int fd, uint64_t offset, const uint8_t *header, struct cuda_file *file)
{
	uint8_t packed[SMALL_CUBIN], cubin[SMALL_CUBIN + 1] = { 0 };
	uint64_t flags = field(header, 40, 8),
		 stored = (flags & FLAG_ZSTD) ? field(header, 16, 4) : field(header, 8, 8);
	size_t size = MIN(stored, SMALL_CUBIN);
	if ((flags & FLAG_LZ4) ||
	    read_exactly(fd, (flags & FLAG_ZSTD) ? packed : cubin, size, offset) < 0 ||
	    ((flags & FLAG_ZSTD) &&
	     ZSTD_isError(size = ZSTD_decompress(cubin, SMALL_CUBIN, packed, size))))
		return true;
	file->version = MAX(file->version, toolkit_of_cubin(cubin, size));
	return stored > SMALL_CUBIN || size < SELFMAG || memcmp(cubin, ELFMAG, SELFMAG) != 0 ||
	       memmem(cubin, size, ".text.", 6);
}

static void note_entry(int fd, uint64_t payload, const uint8_t *header, struct cuda_file *file)
{
	uint64_t kind = field(header, 0, 2), flags = field(header, 40, 8);
	const char *suffix = (flags & FLAG_SUFFIX_A) ? "a" : (flags & FLAG_SUFFIX_F) ? "f" : "";
	struct cuda_target target = { kind == KIND_PTX, *suffix, (uint16_t)field(header, 28, 4) };
	if (kind == KIND_PTX)
		file->version = MAX(file->version,
				    toolkit_of_ptx(field(header, 26, 2), field(header, 24, 2)));
	vector_each (known, &file->targets)
		if (memcmp(known, &target, sizeof target) == 0)
			return;
	if (file->targets.count < MOST_TARGETS &&
	    (kind == KIND_PTX || (kind == KIND_SASS && look_into_cubin(fd, payload, header, file))))
		vector_push(&file->targets, target);
}

static bool read_entries(int fd, uint64_t at, uint64_t end, struct cuda_file *file)
{
	uint8_t header[ENTRY_HEADER_SIZE];
	while (at < end) {
		if (end - at < sizeof header || read_exactly(fd, header, sizeof header, at) < 0)
			return false;
		uint64_t header_size = field(header, 4, 4), size = field(header, 8, 8);
		if (header_size < sizeof header || header_size > end - at ||
		    size > end - at - header_size)
			return false;
		note_entry(fd, at + header_size, header, file);
		at += header_size + size;
	}
	return true;
}

static int compare_targets(const void *a, const void *b)
{
	const struct cuda_target *first = a, *second = b;
	return (first->is_ptx - second->is_ptx)			?:
		       (first->capability - second->capability) ?:
								  first->suffix - second->suffix;
}

void fatbin_read_range(int fd, uint64_t at, uint64_t size, struct cuda_file *file)
{
	uint8_t header[CONTAINER_HEADER_SIZE];
	uint64_t end = at + size;
	bool is_understood = true;
	while (is_understood && at < end && end - at >= sizeof header &&
	       read_exactly(fd, header, sizeof header, at) == 0) {
		/* The linker aligns containers with zeros. */
		if (field(header, 0, 8) == 0) {
			at += 8;
			continue;
		}
		uint64_t length = field(header, 8, 8);
		at += sizeof header;
		is_understood = field(header, 0, 4) == CONTAINER_MAGIC && length <= end - at &&
				read_entries(fd, at, at + length, file);
		at += length;
	}
	/* Half a list would give a wrong diagnosis. */
	if (!is_understood)
		file->targets.count = 0;
	if (file->targets.count)
		qsort(file->targets.items, file->targets.count, sizeof *file->targets.items,
		      compare_targets);
}

bool fatbin_read(const struct elf_image *image, struct cuda_file *file)
{
	GElf_Shdr section;
	if (!elf_image_section(image, ".nv_fatbin", &section))
		return false;
	fatbin_read_range(image->fd, section.sh_offset, section.sh_size, file);
	return true;
}
