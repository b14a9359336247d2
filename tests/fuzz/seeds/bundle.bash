# A bundle's manifest, its launch record, and its end with the trailer.

mkdir data
head -c 1100000 /dev/zero | tee data/large >data/copy
ln -s large data/link
cc -D_GNU_SOURCE -o app "$FIXTURES"/{probe,fatbin}.c
"$HOLDALL" pack ./app --add data --arg a --env A=b --host-lib libz.so.1 --sandbox --allow net -o bundle
"$HOLDALL" extract bundle tree
read -r stub _ manifest launch < <(tail -c 88 tree/run | od -An -tu8 -w32 -N32)
dd if=tree/run iflag=skip_bytes,count_bytes status=none skip=$((stub + 8)) count=$((manifest - 8)) | zstd -dq >seeds/manifest
dd if=tree/run iflag=skip_bytes,count_bytes status=none skip=$((stub + manifest)) count="$launch" >seeds/launch
{
	tail -c $((manifest + launch + 88)) tree/run | head -c -88
	head -c 8 /dev/zero
	tail -c 80 tree/run
} >seeds/tail
