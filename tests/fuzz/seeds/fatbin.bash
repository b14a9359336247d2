# A fat binary with PTX and one with machine code.

for kind in 1 2; do
	cc -c -DKIND=$kind -o code.o "$FIXTURES/fatbin.c"
	objcopy -O binary -j .nv_fatbin code.o seeds/$kind
done
