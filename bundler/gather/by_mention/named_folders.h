/* Decides what comes from a folder of installed software that a part names. Other packages may
 * have put plug-ins, dictionaries and the like there. */
#pragma once

#include "bundler/gather/gathering.h"

/* Returns false if the folder is none of the holder's business. */
bool named_folder_take(const struct gathering *so_far, const struct mention *mention,
		       const struct source_path *folder, struct wants *wants);
