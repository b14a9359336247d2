# R fits a linear model to one of its data sets.
packages=(r-base-core)
programs=(Rscript)
expected='-5.344'

job() {
	echo 'print(round(coef(lm(mpg ~ wt, mtcars)), 3)); print(svd(matrix(1:6, 2))[["d"]])' >fit.R
	run Rscript fit.R
}
