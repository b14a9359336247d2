printf '{"ICD": {\n"library_path" : "../lib/libvulkan_mock.so"}}' >seeds/vulkan
printf 'libmockcl.so\r\n' >seeds/opencl
