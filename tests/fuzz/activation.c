#include "tests/fuzz/target.h"

#include "bundler/environments/shell_follower.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup_free char *text = xstrndup((const char *)data, size);
	cleanup(source_free) struct source *source = source_of_folder("/");
	cleanup(pool_free) struct pool pool = { 0 };
	struct shell_values values = { .pool = &pool };
	shell_variable(&values, "CONDA_PREFIX")->value = "/usr";
	shell_follow(text, source_at(source, "/usr"), &values);
	table_free(&values.by_name);
	return 0;
}
