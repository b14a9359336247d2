# Small libraries, a program, and the strings of both loaders.

echo 'V1 { greet; };' >versions
small=(-s "-Wl,-z,noseparate-code,-z,norelro" -DNAME=greet '-DTEXT=""')
cc "${small[@]}" -shared -fPIC -Wl,--version-script=versions,-rpath,'/x:$ORIGIN' -o seeds/64 "$FIXTURES"/{library,fatbin}.c
cc "${small[@]}" -m32 -shared -fPIC -Wl,--hash-style=sysv -o seeds/32 "$FIXTURES/library.c"
cc "${small[@]}" -o seeds/program "$FIXTURES"/{caller,library}.c
printf '/etc/ld.so.cache\0/lib/\0' >seeds/glibc
printf '/etc/ld-musl-\0/lib:/usr/lib\0' >seeds/musl
