/* Names that holdall reserves in a tree. The shim includes this too, so it holds only macros. */
#pragma once

#define TREE_PRIVATE ".holdall"
/* Every process that runs from the tree holds a shared lock on this file. */
#define TREE_LOCK TREE_PRIVATE "/lock"
/* What depends on the host, in a folder for each host. In a cached tree it is a link. */
#define TREE_HOSTS TREE_PRIVATE "/hosts"
/* Only in an extracted tree: the launcher, and the root that the programs now name. */
#define TREE_LAUNCHER "run"
#define TREE_LOCATION TREE_PRIVATE "/location"

/* The room for a tree's absolute path, with its final zero. */
#define TREE_ROOT_SIZE 1024
