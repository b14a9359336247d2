#include "tests/support/unit.h"

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>

TEST(the_digest_is_sha256_and_the_checksum_is_xxh64)
{
	struct digest digest = hash_bytes("abc", 3);
	CHECK_TEXT(text_hex(digest.bytes, sizeof digest.bytes).text,
		   "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
	CHECK(checksum("", 0) == 0xef46db3751d8e999);
}

TEST(a_range_of_a_file_hashes_like_its_bytes)
{
	static uint8_t data[200000];
	for (size_t i = 0; i < sizeof data; i++)
		data[i] = (uint8_t)(i % 251);
	CHECK(replace_file("data", data, sizeof data, 0600) == 0);
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, "data");
	struct digest digest;
	CHECK(hash_file_range(fd, 7, 150000, &digest) == 0);
	CHECK(digest_equal(digest, hash_bytes(data + 7, 150000)));
	CHECK(!digest_equal(digest, hash_bytes(data + 8, 150000)));
	CHECK(hash_file_range(fd, 1, sizeof data, &digest) < 0 && errno == ENODATA);
}
