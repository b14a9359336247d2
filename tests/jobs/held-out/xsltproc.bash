# xsltproc makes a page from DocBook, with a DTD and style sheets that the XML catalog finds.
packages=(xsltproc docbook-xml docbook-xsl)
programs=(xsltproc)
expected='<em>ripe</em>'

job() {
	cat >fruit.xml <<-'END'
		<?xml version="1.0"?>
		<!DOCTYPE article PUBLIC "-//OASIS//DTD DocBook XML V4.5//EN"
		  "http://www.oasis-open.org/docbook/xml/4.5/docbookx.dtd">
		<article id="fruit"><title>Fruit</title><para>Pears &mdash; <emphasis>ripe</emphasis>.</para></article>
	END
	run xsltproc --nonet -o fruit.html http://docbook.sourceforge.net/release/xsl/current/xhtml/docbook.xsl fruit.xml
	cat fruit.html
}
