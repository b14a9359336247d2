/* The frame of the unit tests. Each file in tests/unit is a program made of tests like this:
 *
 *	TEST(a_name_is_the_last_part)
 *	{
 *		CHECK_TEXT(path_name("/a/b"), "b");
 *	}
 *
 * Each test runs in a process and an empty working folder of its own. A failed check ends it. */
#pragma once

#include "common/base/cursor.h"
#include "common/base/memory.h"

#define TEST(name)                                                     \
	static void name(void);                                        \
	__attribute__((constructor)) static void register_##name(void) \
	{                                                              \
		unit_register(#name, name);                            \
	}                                                              \
	static void name(void)

#define UNIT_PLACE(expression) \
	((struct unit_place){ .file = __FILE__, .line = __LINE__, .code = #expression })

#define CHECK(condition)                                  \
	do {                                              \
		if (!(condition))                         \
			unit_fail(UNIT_PLACE(condition)); \
	} while (0)
#define CHECK_NUMBER(got, expected) \
	unit_check_number(UNIT_PLACE(got), (int64_t)(got), (int64_t)(expected))
/* Either may be null. */
#define CHECK_TEXT(got, expected) unit_check_text(UNIT_PLACE(got), got, expected)
/* The same for a result that the caller must free; this frees it. */
#define CHECK_NEW_TEXT(got, expected) unit_check_new_text(UNIT_PLACE(got), got, expected)
#define CHECK_CONTAINS(got, part) unit_check_contains(UNIT_PLACE(got), got, part)

/* A cursor over a string literal, with its inner zero bytes and without the last. */
#define BYTES(literal) \
	((struct cursor){ .at = (const uint8_t *)(literal), .left = sizeof(literal) - 1 })

/* Ends a test that this machine cannot run. */
_Noreturn void unit_skip(const char *reason);

/* What the macros call. */
struct unit_place {
	const char *file;
	int line;
	const char *code;
};
void unit_register(const char *name, void (*function)(void));
_Noreturn void unit_fail(struct unit_place place);
void unit_check_number(struct unit_place place, int64_t got, int64_t expected);
void unit_check_text(struct unit_place place, const char *got, const char *expected);
void unit_check_new_text(struct unit_place place, char *got, const char *expected);
void unit_check_contains(struct unit_place place, const char *got, const char *part);
