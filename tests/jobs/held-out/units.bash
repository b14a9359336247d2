# GNU Units converts measures with its database.
packages=(units)
programs=(units)
expected='42.164813'

job() {
	run units --terse '26.2 miles' km
	run units --terse 'tempF(350)' tempC
}
