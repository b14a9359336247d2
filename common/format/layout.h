/* Names that holdall reserves in a tree. The shim includes this too, so it holds only macros. */
#pragma once

#define TREE_PRIVATE ".holdall"
/* Every process that runs from the tree holds a shared lock on this file. */
#define TREE_LOCK TREE_PRIVATE "/lock"
/* Only in a cached tree: see runtime/cache/tree_state.h. */
#define TREE_STATE TREE_PRIVATE "/state"
/* Only in a cached tree with many small files: see runtime/tree/lender.h. */
#define TREE_GROUPS TREE_PRIVATE "/groups"
/* What depends on the host, in a folder for each host. In a cached tree it is a link. */
#define TREE_HOSTS TREE_PRIVATE "/hosts"
/* In a host's folder: what is known of its drivers, and in that the sets of libraries that take
 * the place of the bundle's. A set holds the loader, if glibc is in it, and links named "0", "1"
 * and so on to what must be preloaded to beat an RPATH. Shims that know no override mark follow
 * the link HOST_OVERRIDES to the set of the latest start. */
#define HOST_DRIVERS "drivers"
#define HOST_OVERRIDES "first"
#define OVERRIDES_LOADER "loader"
/* In a set: the libraries that are searched only after the bundle's. */
#define OVERRIDES_LAST "last"
/* In a host's folder, with a machine's name after it: the sets for the callers' preloads, and for
 * each preload a link to its set. */
#define HOST_PRELOADS "preloads-"
/* The licence texts of the packages that files came from, a folder for each. */
#define TREE_LICENCES TREE_PRIVATE "/licenses"
/* See common/format/menu_entry.h. */
#define TREE_DESKTOP TREE_PRIVATE "/desktop"
/* Asks the CUDA driver what it can do. */
#define TREE_PROBE TREE_PRIVATE "/cuda-probe"
/* Answers `ldconfig -p` with the libraries that the bundle's loader finds. */
#define TREE_LDCONFIG TREE_PRIVATE "/ldconfig"
/* Only in an extracted tree: the launcher, and the root that the programs now name. */
#define TREE_LAUNCHER "run"
#define TREE_LOCATION TREE_PRIVATE "/location"

/* The room for a tree's absolute path, with its final zero. */
#define TREE_ROOT_SIZE 1024
