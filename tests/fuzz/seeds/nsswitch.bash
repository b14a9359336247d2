# A file with actions and comments.

printf '# users\npasswd: files [NOTFOUND=return] systemd # last\nhosts:\tfiles dns\n' >seeds/usual
