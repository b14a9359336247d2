/* The indexes that desktops keep of a user's menu entries, MIME types and icons. */
#pragma once

#include "runtime/desktop/receipt.h"

/* Renews those that the items belong to, with the host's tools where it has them. An index with
 * nothing left to list is removed, if the items show that it was not there before. */
void indexes_renew(const char *data_folder, const item_list *items);
