/* The manifest: what the tree holds and where the payload keeps it.
 *
 * A manifest that parses is safe to act on: no path or link leads out of the tree, every
 * index is in range, and the frames give each file exactly once. */
#pragma once

#include "common/format/records.h"

#define NO_ENTRY UINT32_MAX
/* With copies, which extract writes out. */
#define TREE_MAX_SIZE (256ULL << 30)

enum {
	MANIFEST_MAX_ENTRIES = 2000000,
	MANIFEST_MAX_SIZE = 512 << 20,
	FRAME_MAX_SIZE = 32 << 20,
};

enum entry_type { ENTRY_FOLDER, ENTRY_FILE, ENTRY_LINK, ENTRY_COPY };

enum entry_flag {
	ENTRY_EXECUTABLE = 1,
	/* The file has frames of its own. */
	ENTRY_LARGE = 2,
	/* Something inside the tree depends on this file's time. */
	ENTRY_TIMED = 4,
};

struct entry {
	const char *path; /* relative to the tree */
	const char *target; /* of a link */
	const struct digest *digest; /* of a file or copy */
	uint64_t size;
	uint32_t original; /* the file that a copy repeats */
	uint32_t reason;
	uint32_t owner; /* 1 for the first package; 0 for none */
	uint32_t time;
	uint8_t type;
	uint8_t flags;
};

enum frame_kind {
	/* Whole tar members: the `count` grouped entries from `entry` on. */
	FRAME_GROUP,
	/* The next part of the large file `entry`. */
	FRAME_SLICE,
	/* Headers and padding that only tar needs. */
	FRAME_FILLER,
};

struct frame {
	const struct digest *digest; /* of its packed bytes; null in format 1 */
	uint64_t offset; /* in the payload */
	uint64_t file_offset; /* of a slice */
	uint32_t packed_size;
	uint32_t size;
	uint32_t entry;
	uint32_t count;
	uint8_t kind;
};

/* A place in a file that gets an absolute path once the tree's location is known. */
struct slot {
	uint32_t entry;
	/* The file that a program's PT_INTERP must name; NO_ENTRY if the path is the tree's own. */
	uint32_t interpreter;
	uint64_t offset;
	uint32_t size;
	/* The rest is for programs. */
	uint8_t word_size;
	bool may_append; /* where the path does not fit */
	uint64_t segment_header; /* offset of the PT_INTERP header */
	uint64_t section_header; /* offset of the .interp header, or 0 */
};

enum reason_kind {
	REASON_OTHER,
	REASON_MAIN_PROGRAM,
	REASON_NEEDED, /* the parent lists it as a library */
};

/* Why entries are in the bundle. */
struct reason {
	enum reason_kind kind;
	const char *text;
	uint32_t parent; /* the entry that brought them, or NO_ENTRY */
};

struct repair {
	uint32_t entry;
	const char *text;
};

/* Where files came from. What is unknown is "". */
struct package {
	const char *kind; /* "deb", "rpm", "apk", "conda" or "pypi" */
	const char *vendor; /* the distribution or the channel */
	const char *name, *version, *architecture, *licence;
};

enum { PACKAGE_FIELD_COUNT = 6 };
/* The field at that place in a package's record. */
const char **package_field(struct package *package, size_t index);

struct manifest {
	struct digest stub_digest;
	struct digest payload_digest; /* only in format 1 */
	const char *encoder; /* what compressed the frames; null if it is unknown */
	VECTOR(struct entry) entries; /* sorted by path */
	VECTOR(struct frame) frames;
	VECTOR(struct slot) slots;
	VECTOR(struct reason) reasons;
	VECTOR(struct repair) repairs;
	VECTOR(struct package) packages;
	string_list gaps; /* see gaps.h */
	uint64_t payload_size;
	uint64_t tree_size; /* without copies */
};

/* `manifest` points into `records`. Free it even after a failure. */
int manifest_parse(struct cursor records, struct manifest *manifest, struct error *err);
void manifest_free(struct manifest *manifest);

/* Null if there is no such entry. */
const struct entry *manifest_find(const struct manifest *manifest, const char *path);
typedef VECTOR(const struct entry *) member_list;
/* Appends the entries of a group frame. */
void group_list_members(const struct frame *frame, const struct entry *entries,
			member_list *members);
bool entry_has_content(const struct entry *entry);
/* Relative, of a length that the kernel takes, and with no empty, "." or ".." part. */
bool manifest_path_is_plain(const char *path);
