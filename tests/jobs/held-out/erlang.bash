# Erlang compiles and runs a script that passes a message between processes.
packages=(erlang-base)
programs=(escript)
expected='sum 55'

job() {
	cat >sum.escript <<-'END'
		#!/usr/bin/env escript
		-mode(compile).
		main(_) ->
			Parent = self(),
			spawn(fun() -> Parent ! lists:sum(lists:seq(1, 10)) end),
			receive Sum -> io:format("sum ~b~n", [Sum]) end.
	END
	run escript sum.escript
}
