#include "tests/support/unit.h"

#include "common/system/host_paths.h"

TEST(an_entry_covers_what_lies_under_it_and_no_longer_name)
{
	CHECK(host_path_is("/usr/share/zoneinfo", HOST_SETTING));
	CHECK(host_path_is("/usr/share/zoneinfo/Europe/Oslo", HOST_SETTING));
	CHECK(!host_path_is("/usr/share/zoneinfo2", HOST_SETTING));
	CHECK(!host_path_is("/usr/share", HOST_SETTING));
}

TEST(only_the_kinds_that_are_asked_for_count)
{
	CHECK(!host_path_is("/etc/passwd", HOST_NETWORK_FILE));
	CHECK(host_path_is("/etc/passwd", HOST_NETWORK_FILE | HOST_SETTING));
	CHECK(host_path_is("/dev/null", HOST_HARMLESS_DEVICE));
	CHECK(!host_path_is("/dev/sda", HOST_HARMLESS_DEVICE));
}

TEST(a_jetsons_gpu_devices_count_and_its_camera_does_not)
{
	CHECK(host_path_is("/dev/nvmap", HOST_GPU_DEVICE));
	CHECK(host_path_is("/dev/nvgpu/igpu0/ctrl", HOST_GPU_DEVICE));
	CHECK(host_path_is("/dev/nvhost-as-gpu", HOST_GPU_DEVICE));
	CHECK(!host_path_is("/dev/nvhost-vi", HOST_GPU_DEVICE));
}

TEST(secrets_are_known_in_any_folder)
{
	CHECK(host_path_is("/srv/users/me/.ssh/id_ed25519", HOST_SECRET));
	CHECK(host_path_is("/opt/app/client.p12", HOST_SECRET));
	CHECK(host_path_is("/etc/shadow-", HOST_SECRET));
	CHECK(!host_path_is("/usr/bin/ssh", HOST_SECRET));
}

TEST(the_list_of_a_kind_keeps_the_tables_order)
{
	cleanup_vector string_list stores = { 0 };
	host_paths_list(HOST_CERTIFICATE_STORE, &stores);
	CHECK(stores.count > 1);
	CHECK_TEXT(stores.items[0], "/etc/ssl/certs/ca-certificates.crt");
	CHECK(!string_list_has(&stores, "/etc/hosts"));
}
