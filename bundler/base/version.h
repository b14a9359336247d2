#pragma once

#define HOLDALL_VERSION "0.2.0"
