# gcc compiles and links a program, which then runs on the host.
packages=(gcc libc6-dev)
programs=(gcc)
expected='root 1.414'

job() {
	cat >root.c <<-'END'
		#include <math.h>
		#include <stdio.h>
		int main(int argc, char **argv) { printf("root %.3f\n", sqrt(argc + 1)); }
	END
	run gcc -O2 -o root root.c -lm
	./root
}
