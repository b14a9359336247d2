# PostgreSQL makes a cluster, starts, and answers a query that needs a stemmer and a time zone.
packages=(postgresql-15)
programs=(/usr/lib/postgresql/15/bin/{postgres,initdb,psql})
expected="'bundl':2 'run':1|1970-01-01 09:00:00"

job() {
	run initdb --no-sync --auth trust --username user data >&2
	# The server and its client each have a sandbox, and meet at a socket.
	grants+=(write=/tmp)
	start postgres -D data -k /tmp -h ''
	wait_until grep -qs '^ready' data/postmaster.pid
	grants+=(write=/tmp/.s.PGSQL.5432)
	run psql -h /tmp -U user -d postgres -At -c "do 'begin create temporary table notes (note text); end'" \
		-c "insert into notes values ('running bundles')" \
		-c "select to_tsvector('english', note), to_timestamp(0) at time zone 'Asia/Tokyo' from notes"
	stop INT
}
