# GDB runs a static program to a breakpoint, and prints its variables and its stack.
packages=(gdb gcc libc6-dev)
programs=(gdb)
expected='{width = 6, height = 7}'

job() {
	cat >area.c <<-'END'
		struct box { int width, height; };
		int area(struct box box) { return box.width * box.height; }
		int main(void) { return area((struct box){6, 7}) != 42; }
	END
	gcc -g -static -o area area.c
	run gdb --batch -ex 'break area' -ex run -ex backtrace -ex 'print box' ./area
}
