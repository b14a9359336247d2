"$HOLDALL" pack true --lock seeds/lock -o bundle
