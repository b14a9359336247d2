#pragma once

#define HOLDALL_VERSION "0.1.0"
