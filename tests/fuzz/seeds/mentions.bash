# A shell script, imports, and a program's strings.

cp /usr/bin/zgrep seeds/shell
printf 'import a.b, c\nuse A::B;\nrequire("./d")\nrun(["git"])\n' >seeds/imports
printf '/usr/lib/%%s\0libz.so.1\0gzip -d\0' >seeds/strings
