# Gnumeric, a GTK 3 spreadsheet, opens a table and computes a formula, through its plug-ins.
packages=(gnumeric adwaita-icon-theme librsvg2-common fonts-dejavu-core)
programs=(gnumeric)
expected='Apples'

job() {
	printf '%s\n' Fruit,Amount Apples,1200 Pears,3400 'Mean,=AVERAGE(B2:B3)' >stock.csv
	window 'stock.csv.*Gnumeric' gnumeric --no-splash stock.csv
}
