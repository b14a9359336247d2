# GIMP loads, blurs and exports an image, through its plug-ins and Script-Fu.
packages=(gimp)
programs=(gimp)
expected='TIFF 70x46'

job() {
	convert rose: rose.png
	run gimp --no-interface --batch '
		(let* ((image (car (gimp-file-load RUN-NONINTERACTIVE "rose.png" "rose.png")))
		       (layer (car (gimp-image-get-active-layer image))))
		  (plug-in-gauss RUN-NONINTERACTIVE image layer 3 3 0)
		  (file-tiff-save RUN-NONINTERACTIVE image layer "soft.tif" "soft.tif" 1))' \
		--batch '(gimp-quit 0)' >&2
	pixels soft.tif
}
