# Graphviz lays out a graph and draws it with its labels.
packages=(graphviz fonts-dejavu-core)
programs=(dot)
expected='gather'

job() {
	echo 'digraph { node [shape=plaintext, fontname="DejaVu Sans", fontsize=24]; source -> gather -> image; source -> image }' >graph.dot
	run dot -Tpng -o graph.png graph.dot
	pixels graph.png
	text_in graph.png
}
