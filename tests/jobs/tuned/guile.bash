# Guile matches patterns with its standard modules.
packages=(guile-3.0)
programs=(guile)
expected='sum 55'

job() {
	cat >sum.scm <<-'END'
		(use-modules (ice-9 match) (ice-9 format) (srfi srfi-1))
		(match (iota 11) ((first . rest) (format #t "sum ~d~%" (fold + first rest))))
	END
	run guile --no-auto-compile sum.scm
}
