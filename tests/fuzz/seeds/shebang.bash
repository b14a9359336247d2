# Each form of a first line.

printf '#!/bin/sh -e\necho' >seeds/plain
printf '#! /usr/bin/env python3\n' >seeds/env
printf '#!/usr/bin/env -S bash -e -u\n' >seeds/split
printf '#!/usr/bin/env -S A=1 -i "perl" -w\r\n' >seeds/variable
