# An OCI layout's index, and a Docker archive's with a layer.

printf '{"manifests":[{"digest":"x:y","platform":{"architecture":"amd64"}}]}\0{"layers":[{"digest":"x:y"}]}' >seeds/oci
mkdir -p layer/folder
touch layer/.wh.gone layer/folder/.wh..wh..opq
ln -s folder layer/link
{
	printf '[{"Layers":["blobs/x/y"]}]\0'
	tar -b1 -cf - -C layer .
} >seeds/docker
