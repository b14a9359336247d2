script=$(
	cat <<-'END'
		add() { update-alternatives --install "/bin/$1" "$1" /opt/$1 5; }
		case "$1" in configure) for i in a b; do [ -e $i ] && add $i; done ;; esac
	END
)
types='<mime-info><mime-type type="a/b"><comment>c</comment><alias type="a/c"/><sub-class-of type="a/d"/>
<glob pattern="*.b" weight="60"/><glob pattern="b"/><glob pattern="b?"/><icon name="i"/>
<root-XML namespaceURI="n" localName="l"/><magic priority="70">
<match type="string" offset="0:4" value="a\x41\0" mask="0xffff00"><match type="big16" offset="8" value="7"/></match>
</magic></mime-type></mime-info>'
printf '%s\0' "$script" "$types" "$(<"$FIXTURES/sample.gschema.xml")" $'[org.example.sample]\nsize=7\n' >seeds/one
