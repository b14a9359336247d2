# csvsql, a Python script, queries a CSV file through SQLAlchemy and SQLite.
packages=(csvkit)
programs=(csvsql)
expected='pear,7'

job() {
	printf '%s\n' fruit,amount apple,2 pear,3 pear,4 >stock.csv
	run csvsql --query 'select fruit, sum(amount) as total from stock group by 1' stock.csv
}
