# One that a start wrote, and one that watches nothing and so holds: it starts with XXH64 of "".
cc -D_GNU_SOURCE -o app "$FIXTURES"/{probe,fatbin}.c
"$HOLDALL" pack ./app -o bundle
HOLDALL_CACHE=cache ./bundle exit 0
cp cache/*/hosts/*/*/drivers/[01]-* seeds/
chmod -R u+w cache
printf '\x99\xe9\xd8\x51\x37\xdb\x46\xefset-0\0\x01/used\0' >seeds/holding
