#include "tests/support/unit.h"

#include "common/system/nsswitch.h"

TEST(files_and_dns_are_not_foreign)
{
	struct name_sources sources = nsswitch_find("passwd: ldap\nhosts:\tfiles dns\r\n", "hosts");
	CHECK(sources.has_files);
	CHECK(!sources.has_foreign);
}

TEST(any_other_service_is_foreign)
{
	struct name_sources sources = nsswitch_find("\n  passwd:sss", "passwd");
	CHECK(!sources.has_files);
	CHECK(sources.has_foreign);
}

TEST(actions_and_comments_are_no_services)
{
	CHECK(!nsswitch_find("hosts: files[NOTFOUND=return UNAVAIL=continue] dns # mdns", "hosts")
		       .has_foreign);
	CHECK(!nsswitch_find("# hosts: mdns\nhosts: [open\nldap", "hosts").has_foreign);
}

TEST(a_database_is_a_whole_word)
{
	CHECK(!nsswitch_find("passwd_compat: nis", "passwd").has_foreign);
}
