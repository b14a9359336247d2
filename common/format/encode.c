#include "common/format/encode.h"

#include <string.h>

struct open_record {
	byte_buffer *out;
	size_t start;
};

static void put_number(const struct open_record *record, uint64_t value, size_t size)
{
	append_number(record->out, value, size);
}

static void put_string(const struct open_record *record, const char *text)
{
	append_string(record->out, text);
}

static void put_digest(const struct open_record *record, struct digest digest)
{
	byte_buffer_append(record->out, digest.bytes, sizeof digest.bytes);
}

static struct open_record record_begin(byte_buffer *out, enum record_tag tag)
{
	struct open_record record = { .out = out };
	put_number(&record, tag, 2);
	put_number(&record, 0, 4);
	record.start = out->count;
	return record;
}

static void record_end(const struct open_record *record)
{
	store_number(record->out->items + record->start - 4, record->out->count - record->start, 4);
}

/* Declares `record`, whose length is filled in when its block ends. */
#define RECORD(out, tag) \
	cleanup(record_end) const struct open_record record = record_begin(out, tag)

static void encode_strings(byte_buffer *out, enum record_tag tag, const string_list *strings)
{
	vector_each (text, strings) {
		RECORD(out, tag);
		put_string(&record, *text);
	}
}

static void encode_identity(byte_buffer *out, const struct launch *launch)
{
	RECORD(out, RECORD_BUNDLE);
	put_number(&record, launch->machine, 4);
	put_string(&record, launch->name);
	put_string(&record, launch->packer_version);
}

static void encode_demands(byte_buffer *out, const struct demands *demands)
{
	RECORD(out, RECORD_DEMANDS);
	put_number(&record, demands->flags, 4);
	put_number(&record, demands->kernel, 4);
	put_number(&record, demands->processor_level, 4);
}

static void encode_command(byte_buffer *out, const struct command *command)
{
	RECORD(out, RECORD_COMMAND);
	put_number(&record, command->flags, 4);
	put_string(&record, command->name);
	put_string(&record, command->program);
}

static void encode_drivers(byte_buffer *out, const struct drivers *drivers)
{
	RECORD(out, RECORD_DRIVERS);
	put_number(&record, drivers->machine, 4);
	put_number(&record, drivers->kinds, 4);
	put_number(&record, drivers->has_probe, 1);
	put_number(&record, drivers->requires_gpu, 1);
}

static void encode_cuda_file(byte_buffer *out, const struct cuda_file *file)
{
	RECORD(out, RECORD_CUDA_FILE);
	put_number(&record, file->is_vital, 1);
	put_number(&record, file->version, 4);
	put_string(&record, file->path);
	put_number(&record, file->targets.count, 2);
	vector_each (target, &file->targets) {
		put_number(&record, target->is_ptx, 1);
		put_number(&record, (uint8_t)target->suffix, 1);
		put_number(&record, target->capability, 2);
	}
	vector_each (target, &file->targets)
		put_number(&record, target->is_zstd, 1);
}

static void encode_mounts(byte_buffer *out, const struct launch *launch)
{
	if (launch->has_mount_namespace) {
		RECORD(out, RECORD_MOUNT_NAMESPACE);
	}
	vector_each (mount, &launch->mounts) {
		RECORD(out, RECORD_MOUNT);
		put_number(&record, mount->yields_to_host, 1);
		put_string(&record, mount->place);
		put_string(&record, mount->path);
	}
}

void encode_launch(byte_buffer *out, const struct launch *launch)
{
	encode_identity(out, launch);
	encode_demands(out, &launch->demands);
	vector_each (command, &launch->commands) {
		encode_command(out, command);
		encode_strings(out, RECORD_ARGUMENT, &command->arguments);
		encode_strings(out, RECORD_DEFAULT_ARGUMENT, &command->default_arguments);
		encode_strings(out, RECORD_OTHER_NAME, &command->other_names);
		encode_strings(out, RECORD_DROPPED_VARIABLE, &command->dropped_variables);
	}
	encode_strings(out, RECORD_VARIABLE, &launch->variables);
	encode_strings(out, RECORD_FILE_VARIABLE, &launch->file_variables);
	vector_each (library, &launch->host_libraries) {
		RECORD(out, RECORD_HOST_LIBRARY);
		put_number(&record, library->machine, 4);
		put_number(&record, library->needed_at_start, 1);
		put_string(&record, library->name);
	}
	vector_each (library, &launch->own_libraries) {
		RECORD(out, RECORD_OWN_LIBRARY);
		put_string(&record, library->name);
		put_string(&record, library->path);
		put_number(&record, library->found_by_rpath, 1);
	}
	if (launch->is_sandboxed) {
		RECORD(out, RECORD_SANDBOX);
	}
	encode_strings(out, RECORD_GRANT, &launch->grants);
	encode_strings(out, RECORD_WRITABLE_PATH, &launch->writable_paths);
	encode_mounts(out, launch);
	if (launch->drivers.kinds)
		encode_drivers(out, &launch->drivers);
	vector_each (file, &launch->cuda_files)
		encode_cuda_file(out, file);
	vector_each (file, &launch->vital_files) {
		RECORD(out, RECORD_VITAL_FILE);
		put_number(&record, file->size, 8);
		put_string(&record, file->path);
	}
}

static void encode_reason(byte_buffer *out, const struct reason *reason)
{
	RECORD(out, RECORD_REASON);
	put_number(&record, reason->parent, 4);
	put_string(&record, reason->text);
	put_number(&record, reason->kind, 1);
}

static void encode_entry(byte_buffer *out, const struct entry *entry)
{
	RECORD(out, RECORD_FOLDER + entry->type);
	put_number(&record, entry->reason, 4);
	put_string(&record, entry->path);
	if (entry->type == ENTRY_FILE) {
		put_number(&record, entry->flags, 1);
		put_number(&record, entry->size, 8);
		put_digest(&record, *entry->digest);
		if (entry->flags & ENTRY_TIMED)
			put_number(&record, entry->time, 4);
	} else if (entry->type == ENTRY_LINK) {
		put_string(&record, entry->target);
	} else if (entry->type == ENTRY_COPY) {
		put_number(&record, entry->original, 4);
	}
}

static void encode_frame(byte_buffer *out, const struct frame *frame)
{
	RECORD(out, RECORD_FRAME);
	put_number(&record, frame->kind, 1);
	put_number(&record, frame->packed_size, 4);
	put_number(&record, frame->size, 4);
	put_number(&record, frame->entry, 4);
	put_number(&record, frame->count, 4);
	put_digest(&record, *frame->digest);
}

static void encode_slot(byte_buffer *out, const struct slot *slot)
{
	RECORD(out, RECORD_SLOT);
	put_number(&record, slot->entry, 4);
	put_number(&record, slot->offset, 8);
	put_number(&record, slot->size, 4);
	put_number(&record, slot->word_size, 1);
	if (!slot->word_size)
		return;
	put_number(&record, slot->interpreter, 4);
	put_number(&record, slot->may_append, 1);
	put_number(&record, slot->segment_header, 8);
	put_number(&record, slot->section_header, 8);
}

static void encode_repair(byte_buffer *out, const struct repair *repair)
{
	RECORD(out, RECORD_REPAIR);
	put_number(&record, repair->entry, 4);
	put_string(&record, repair->text);
}

static void encode_package(byte_buffer *out, struct package package)
{
	RECORD(out, RECORD_PACKAGE);
	for (size_t i = 0; i < PACKAGE_FIELD_COUNT; i++)
		put_string(&record, *package_field(&package, i));
}

static void encode_owners(byte_buffer *out, const struct manifest *manifest)
{
	for (size_t i = 0; i < manifest->entries.count; i++) {
		uint32_t owner = manifest->entries.items[i].owner;
		if (!owner)
			continue;
		RECORD(out, RECORD_OWNER);
		put_number(&record, i, 4);
		put_number(&record, owner - 1, 4);
	}
}

static void encode_digests(byte_buffer *out, const struct manifest *manifest)
{
	RECORD(out, RECORD_DIGESTS);
	put_digest(&record, manifest->stub_digest);
}

static void encode_encoder(byte_buffer *out, const struct manifest *manifest)
{
	RECORD(out, RECORD_ENCODER);
	put_string(&record, manifest->encoder);
}

void encode_manifest(byte_buffer *out, const struct manifest *manifest)
{
	encode_digests(out, manifest);
	encode_encoder(out, manifest);
	vector_each (reason, &manifest->reasons)
		encode_reason(out, reason);
	vector_each (entry, &manifest->entries)
		encode_entry(out, entry);
	vector_each (package, &manifest->packages)
		encode_package(out, *package);
	encode_owners(out, manifest);
	vector_each (frame, &manifest->frames)
		encode_frame(out, frame);
	vector_each (slot, &manifest->slots)
		encode_slot(out, slot);
	vector_each (repair, &manifest->repairs)
		encode_repair(out, repair);
	encode_strings(out, RECORD_GAP, &manifest->gaps);
}
