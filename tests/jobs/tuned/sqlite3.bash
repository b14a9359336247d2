# SQLite imports a table and queries it.
packages=(sqlite3)
programs=(sqlite3)
expected='pear|7'

job() {
	printf '%s\n' fruit,count apple,2 pear,3 pear,4 >stock.csv
	run sqlite3 stock.db '.import --csv stock.csv stock' 'select fruit, sum(count) from stock group by 1'
}
