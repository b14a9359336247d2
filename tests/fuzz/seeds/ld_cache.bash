# ld.so.cache in each format, and one that is cut short.

mkdir -p root/lib
cp /usr/lib/x86_64-linux-gnu/libz.so.1 root/lib
for format in old compat new; do
	/sbin/ldconfig -r root -c $format -C /$format 2>/dev/null && cp root/$format seeds/
done
head -c 2000 /etc/ld.so.cache >seeds/cut
