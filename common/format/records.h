/* The records that the launch record and the manifest are made of; see docs/format.md. */
#pragma once

#include "common/base/cursor.h"
#include "common/base/error.h"

/* A reader that does not know a tag skips the record, unless this bit is set. */
#define RECORD_REQUIRED 0x8000

enum record_tag {
	/* In the launch record. */
	RECORD_BUNDLE = RECORD_REQUIRED | 0x01,
	RECORD_COMMAND = RECORD_REQUIRED | 0x02,
	RECORD_ARGUMENT = RECORD_REQUIRED | 0x03,
	RECORD_VARIABLE = RECORD_REQUIRED | 0x04,
	RECORD_HOST_LIBRARY = RECORD_REQUIRED | 0x05,
	RECORD_OWN_LIBRARY = RECORD_REQUIRED | 0x06,
	RECORD_VITAL_FILE = 0x07,
	RECORD_FILE_VARIABLE = RECORD_REQUIRED | 0x08,
	RECORD_DEMANDS = 0x09,
	RECORD_DRIVERS = RECORD_REQUIRED | 0x0a,
	RECORD_CUDA_FILE = 0x0b,
	RECORD_SANDBOX = RECORD_REQUIRED | 0x0c,
	RECORD_GRANT = RECORD_REQUIRED | 0x0d,
	RECORD_WRITABLE_PATH = RECORD_REQUIRED | 0x0e,
	RECORD_OTHER_NAME = 0x10,
	RECORD_MOUNT_NAMESPACE = RECORD_REQUIRED | 0x11,
	RECORD_MOUNT = RECORD_REQUIRED | 0x12,
	RECORD_DROPPED_VARIABLE = 0x13,
	RECORD_DEFAULT_ARGUMENT = RECORD_REQUIRED | 0x14,

	/* In the manifest. */
	RECORD_DIGESTS = RECORD_REQUIRED | 0x41,
	RECORD_FOLDER = RECORD_REQUIRED | 0x42,
	RECORD_FILE = RECORD_REQUIRED | 0x43,
	RECORD_LINK = RECORD_REQUIRED | 0x44,
	RECORD_COPY = RECORD_REQUIRED | 0x45,
	RECORD_FRAME = RECORD_REQUIRED | 0x46,
	RECORD_SLOT = RECORD_REQUIRED | 0x47,
	RECORD_REASON = RECORD_REQUIRED | 0x48,
	RECORD_REPAIR = 0x49,
	RECORD_PACKAGE = 0x4a,
	RECORD_OWNER = 0x4b,
	RECORD_GAP = 0x4c,
	RECORD_ENCODER = 0x4d,
};

/* Takes one record's fields. Returns false for a tag that it does not know, and sets
 * `fields->failed` for a record that makes no sense. */
typedef bool record_reader(void *target, enum record_tag tag, struct cursor *fields);

int records_read(struct cursor records, record_reader *reader, void *target, struct error *err);

/* Fails with "damaged (DETAIL)" and the cure, as an ERROR_BUNDLE_DAMAGED. */
PRINTF(2) void error_set_damaged(struct error *err, const char *format, ...);
#define fail_damaged(...) (error_set_damaged(__VA_ARGS__), -1)
