# pdfLaTeX sets an article with a formula, from its format, classes and fonts.
packages=(texlive-latex-base)
programs=(pdflatex)
expected='Packed article'

job() {
	cat >article.tex <<-'END'
		\documentclass{article}
		\usepackage{amsmath}
		\begin{document}
		\section{Packed article}
		A sum: \begin{equation} \sum_{k=1}^n k = \frac{n(n+1)}{2} \end{equation}
		\end{document}
	END
	run pdflatex -interaction=nonstopmode article.tex >&2
	pdf_page article.pdf
}
