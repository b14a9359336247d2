# The largest number of library folders that holdall promises to serve.

load ../support/common
load ../support/library_folders

@test "10,000 plug-ins, each with a library in its own folder" {
	closed_with 10000 '$ORIGIN'
}
