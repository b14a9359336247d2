#include "tests/support/unit.h"

#include "tests/unit/support/record_builder.h"

enum { UNKNOWN_TAG = 0x3f };

static struct error err;

/* Knows one tag, whose field is a number, and adds those up. */
static bool add_up(void *sum, enum record_tag tag, struct cursor *fields)
{
	if (tag != RECORD_DEMANDS)
		return false;
	*(uint32_t *)sum += cursor_u32(fields);
	return true;
}

TEST(unknown_optional_records_and_extra_fields_are_skipped)
{
	cleanup_vector byte_buffer records = { 0 };
	add_record(&records, RECORD_DEMANDS, "4s", 40, "a later field");
	add_record(&records, UNKNOWN_TAG, "4", 1000);
	add_record(&records, RECORD_DEMANDS, "4", 2);
	uint32_t sum = 0;
	CHECK_NUMBER(records_read(cursor_of(&records), add_up, &sum, &err), 0);
	CHECK_NUMBER(sum, 42);
}

TEST(an_unknown_required_record_means_a_newer_bundle)
{
	cleanup_vector byte_buffer records = { 0 };
	add_record(&records, RECORD_REQUIRED | UNKNOWN_TAG, "");
	CHECK_NUMBER(records_read(cursor_of(&records), add_up, &(uint32_t){ 0 }, &err), -1);
	CHECK_NUMBER(err.kind, ERROR_BUNDLE_TOO_NEW);
	CHECK(error_is_bundles_fault(&err));
}

TEST(a_record_that_is_cut_anywhere_is_damage)
{
	cleanup_vector byte_buffer records = { 0 };
	add_record(&records, RECORD_DEMANDS, "4", 1);
	while (--records.count > 0) {
		err.kind = ERROR_OTHER;
		CHECK_NUMBER(records_read(cursor_of(&records), add_up, &(uint32_t){ 0 }, &err), -1);
		CHECK_NUMBER(err.kind, ERROR_BUNDLE_DAMAGED);
	}
}

TEST(a_field_cannot_reach_into_the_next_record)
{
	cleanup_vector byte_buffer records = { 0 };
	add_record(&records, RECORD_DEMANDS, "2", 1);
	add_record(&records, UNKNOWN_TAG, "4", 1);
	CHECK_NUMBER(records_read(cursor_of(&records), add_up, &(uint32_t){ 0 }, &err), -1);
	CHECK_NUMBER(err.kind, ERROR_BUNDLE_DAMAGED);
}
