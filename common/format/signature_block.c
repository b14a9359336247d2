#include "common/format/signature_block.h"

#include <string.h>
#include <zstd.h>

void signature_block_make(const char *text, struct signature_block *block)
{
	memset(block, 0, sizeof *block);
	store_number(block->header, ZSTD_MAGIC_SKIPPABLE_START, 4);
	store_number(block->header + 4, SIGNATURE_BLOCK_SIZE - SKIPPABLE_HEADER_SIZE, 4);
	memcpy(block->text, text, strnlen(text, SIGNATURE_MAX_LENGTH));
	/* ssh-keygen accepts some changes to a signature's text, and a verified file has none. */
	store_number(block->text_checksum, checksum(block->text, sizeof block->text),
		     sizeof block->text_checksum);
	memcpy(block->mark, SIGNATURE_MARK, sizeof block->mark);
}

int signature_block_read(const struct bundle *bundle, struct signature_block *block,
			 struct error *err)
{
	if (bundle_read(bundle, block, sizeof *block, bundle_unsigned_size(bundle), err) < 0)
		return -1;
	struct signature_block expected;
	signature_block_make(block->text, &expected);
	if (memcmp(block, &expected, sizeof expected) != 0)
		return fail_damaged(err, "its signature fails its checksum");
	return 0;
}
