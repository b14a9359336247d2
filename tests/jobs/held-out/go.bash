# Go compiles a program with its standard library. The program then runs on the host.
packages=(golang-go)
programs=(go)
expected='root 1.414'

job() {
	cat >root.go <<-'END'
		package main

		import ("math"; "strconv")

		func main() { println("root", strconv.FormatFloat(math.Sqrt(2), 'f', 3, 64)) }
	END
	run go build -o root root.go
	./root 2>&1
}
