# jq filters a document with a regular expression.
packages=(jq)
programs=(jq)
expected='["pear"]'

job() {
	echo '[{"name": "apple"}, {"name": "pear"}]' >fruit.json
	run jq -c 'map(.name | select(test("^p")))' fruit.json
}
