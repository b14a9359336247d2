# What pack can and cannot tell from reading an activation script. See also environments.bats.

load support/common
load support/environments

# follows KNOWN UNKNOWN: the script on stdin gives these variables, and warnings about those names.
follows() {
	make_conda env
	cat >env/etc/conda/activate.d/a.sh
	holdall pack env -o bundle --level fast 2>warnings
	expect "$(holdall inspect --json bundle | jq -r '.environment[]' | grep -v '^PATH=\|^CONDA_PREFIX=' | xargs)" "$1"
	expect "$(sed -n 's/.*variable \([A-Z_]*\), whose value cannot be determined.*/\1/p' warnings | sort | xargs)" "$2"
}

@test "an export in a here-document is unknown, and its other text is no code" {
	follows 'AFTER=1 BEFORE=1 LAST=1' 'H SECOND' <<-'END'
		export BEFORE=1
		cat <<EOF
		export H=x BEFORE=2
		return
		if it doesn't work
		EOF
		export AFTER=1
		cat<<-'ONE' - << "TWO" >/dev/null
		ONE
		export SECOND=x
		TWO
		cat <<<word; echo '<<quoted'; (( n = 1 << 2 ))
		export LAST=1
	END
}

@test "what follows an uncertain return is unknown" {
	for line in '[ -n "$(cmd)" ] && return' 'if cmd; then return 0; fi' 'cmd || { echo no; return 1; }'; do
		follows BEFORE=1 AFTER <<<"export BEFORE=1; $line; export AFTER=1"
	done
}

@test "a return in a function, or one that is not reached, leaves the rest known" {
	follows AFTER=1 '' <<-'END'
		a() { cmd && return; }
		b () { return; }
		c(){ if cmd; then return 1; fi; }
		function d { cmd || { return; }; }
		function e() {
			return
		}
		function f(){ return; }
		g()
		{
			return
		}
		[ -z "$CONDA_PREFIX" ] && return
		[ -d "$CONDA_PREFIX" ] || { echo no; return; }
		export AFTER=1
	END
}

@test "a tilde that the shell would expand is unknown" {
	follows 'INSIDE=a~b QUOTED=~/x' 'B DEFAULT LIST' <<-'END'
		export B=~/x LIST=/a:~/b DEFAULT=${UNSET:-~/x} QUOTED="~/x" INSIDE=a~b
	END
}
