# clang compiles and links a program, which then runs on the host.
packages=(clang libc6-dev)
programs=(clang)
expected='root 1.414'

job() {
	cat >root.c <<-'END'
		#include <math.h>
		#include <stdio.h>
		int main(int argc, char **argv) { printf("root %.3f\n", sqrt(argc + 1)); }
	END
	run clang -O2 -o root root.c -lm
	./root
}
