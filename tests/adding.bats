# --add, --map and --exclude.

load support/common

@test "a folder comes whole, with static, foreign and damaged ELF files as they are" {
	mkdir -p tree/empty
	compile tree/static caller.c -static -DNAME=greet "$FIXTURES/library.c" '-DTEXT="x"'
	compile tree/object.o probe.c -c
	CC="cc -m32" library tree/lib32.so greet x
	cp /usr/bin/jq tree/arm
	printf '\xb7' | dd of=tree/arm bs=1 seek=18 conv=notrunc status=none
	head -c 3000 /usr/bin/jq >tree/truncated
	objcopy --only-keep-debug /usr/bin/jq tree/jq.debug
	: >tree/nothing
	ln -s missing tree/dangling
	ln -s loop tree/loop
	mkfifo tree/fifo
	run -0 holdall pack jq --add tree --map tree=/data -o bundle
	expect_in "$output" 'left out'
	rm tree/fifo
	holdall extract bundle out
	diff -r --no-dereference tree out/data
}

@test "--exclude takes a name, a relative path, an absolute path or a folder" {
	mkdir -p tree/{doc,sub/doc,keep}
	touch tree/{a.o,a.c,doc/x,sub/doc/y,sub/z,keep/k,keep/gone}
	holdall pack jq --add tree --map tree=/t -o bundle --exclude '*.o' --exclude sub/doc \
		--exclude "$PWD/tree/doc/" --exclude '/t/keep/g*'
	expect "$(files_of bundle | grep ^/t/ | xargs)" "/t/a.c /t/keep/k /t/sub/z"
}

@test "a link out of a folder is followed to installed software, and not to a private file" {
	mkdir tree
	echo secret >key
	ln -s ../key tree/key
	ln -s /usr/share/common-licenses/GPL-2 tree/licence
	run -0 holdall pack jq --add tree -o bundle
	expect_in "$output" "points to $PWD/key, which is not packed"
	holdall extract bundle out
	cmp "out$PWD/tree/licence" /usr/share/common-licenses/GPL-2
	expect "$(realpath "out$PWD/tree/licence")" "$PWD/out/usr/share/common-licenses/GPL-2"
	[ ! -e "out$PWD/tree/key" ]
}

@test "a map that parts a program from its libraries still runs" {
	library build/lib/libgreet.so greet hello
	caller build/bin/app greet build/lib/libgreet.so '-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib'
	holdall pack build/bin/app --map build/bin=/ --map build/lib=/opt/lib -o bundle
	rm -r build
	expect "$(./bundle)" hello
	expect_not_in "$(files_of bundle)" "$PWD"
}

@test "two files mapped to one place are an error" {
	mkdir a b
	touch a/x b/x
	refuses 1 'would both be at /data/x' holdall pack jq --add a --add b --map a=/data --map b=/data
}

@test "an added file with an unmet need fails the pack, and names the way out" {
	library absent/libabsent.so absent x
	library tree/libplugin.so plugin x absent/libabsent.so
	refuses 1 "libabsent.so (required by $PWD/tree/libplugin.so)" holdall pack jq --add tree
	expect_in "$stderr" --exclude
	holdall pack jq --add tree --exclude libplugin.so
}

@test "an added folder may hold what the program needs" {
	library vendor/lib/libgreet.so.1 greet vendor
	caller vendor/bin/app greet vendor/lib/libgreet.so.1
	holdall pack vendor/bin/app --add vendor -o bundle
	rm -r vendor
	expect "$(./bundle)" vendor
}

@test "packing a folder again leaves out the earlier output" {
	echo data >data
	holdall pack jq --add . -o bundle
	sum=$(sha256sum bundle)
	holdall pack jq --add . -o bundle
	expect "$(sha256sum bundle)" "$sum"
}

@test "equal files are stored once" {
	mkdir tree
	head -c 3000000 /dev/urandom >tree/a
	holdall pack jq --add tree -o one
	cp tree/a tree/b
	cp tree/a tree/c
	flip_bit tree/c 2999999
	holdall pack jq --add tree -o three
	expect $((($(stat -c %s three) - $(stat -c %s one)) / 1000000)) 3
	./three -n 1
	diff -r tree "$(tree_of ./three)$PWD/tree"
}

@test "a library whose name only looks like a driver's is packed, whether added or needed" {
	for name in model_gbm.so my_dri.so libEGL_utils.so libvulkan_helper.so libcodec_nvidia.so libnvidia-container.so.1; do
		library "lib/$name" greet own
		caller app greet "lib/$name" '-Wl,-rpath,$ORIGIN/lib'
		holdall pack ./app -o needed
		holdall pack true --add lib -o added
		rm -r lib
		expect "$(./needed)" own
		expect_in "$(files_of added)" "/lib/$name"
		expect "$(holdall inspect added --json | jq -c .drivers) $(holdall inspect needed --json | jq -c .drivers)" "[] []"
	done
}

@test "a real driver in an added folder is left to the host" {
	library lib/libvulkan_own.so vk_icdGetInstanceProcAddr x
	library lib/libnvidia-glcore.so.580.65.06 core x
	touch lib/data
	holdall pack true --add lib -o bundle
	expect "$(files_of bundle | grep "^$PWD")" "$PWD/lib/data"
	expect "$(holdall inspect bundle --json | jq -c .drivers)" '["cuda","vulkan"]'
}
