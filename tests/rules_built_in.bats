# Each built-in rule, on a small root. runtimes.bats and recipes.bats have real runtimes.

load support/common
load support/rules

# The rule is the one that the test is named after.
expect_added() {
	expect_files_of "${BATS_TEST_DESCRIPTION#rule: }" "$@"
}

# expect_added_if_imported FUNCTION LIBRARY PATH...: a user of the library gets the files only then.
expect_added_if_imported() {
	pack_user_of "$2"
	expect_added
	IMPORTS=$1 pack_user_of "$2"
	expect_added "${@:3}"
}

expect_drivers() {
	setup_root
	pack_user_of "$L/$1"
	expect_field .drivers "$2"
}

# read_on_fedora PATH: the bundle reads it on a host with its certificates where Fedora keeps them.
read_on_fedora() {
	put_on_host "$PWD/store"
	in_empty_root --ro-bind store /etc/pki/tls/certs/ca-bundle.crt -- bundle fopen "$1"
}

@test "each rule has a test here, and each test a rule" {
	sed -n 's/^\[\(.*\)\]$/\1/p' "$REPOSITORY"/bundler/rules/built-in/*.ini | sort >rules
	sed -n 's/^@test "rule: \(.*\)" {$/\1/p' "$BATS_TEST_FILENAME" | sort >tested
	[ -s rules ]
	diff rules tested
}

# glibc

@test "rule: part of glibc" {
	setup_root
	put_libraries "$SYSTEM_LIB"/lib{m.so.6,dl.so.2,resolv.so.2}
	pack_user_of
	expect_added "$SYSTEM_LIB"/lib{m.so.6,dl.so.2}
}

@test "rule: part of glibc, for the host's libraries" {
	setup_root
	put_libraries "$SYSTEM_LIB/libresolv.so.2"
	pack_user_of
	expect_added
	pack_root "$P/bin/app" --host-lib libfabric.so.1
	expect_added "$SYSTEM_LIB/libresolv.so.2"
}

@test "rule: for the host's drivers and profilers" {
	setup_root
	put_libraries "$SYSTEM_LIB/libgcc_s.so.1"
	pack_user_of
	expect_added
	pack_user_of "$L/libvulkan.so.1"
	expect_added "$SYSTEM_LIB/libgcc_s.so.1"
}

@test "rule: used by glibc to unwind threads" {
	setup_root
	put_libraries "$SYSTEM_LIB/libgcc_s.so.1"
	expect_added_if_imported pthread_cancel "$SYSTEM_LIB/libc.so.6" "$SYSTEM_LIB/libgcc_s.so.1"
}

@test "rule: used by glibc to look up names" {
	needs_namespaces
	holdall pack --minimal /usr/bin/id -o bundle
	expect "$(in_empty_root bundle -u root)" 0
}

@test "rule: used by glibc before 2.34 to look up names" {
	setup_root
	put_libraries "$SYSTEM_LIB/libnss_files.so.2" "$L"/old/lib{c.so.6,nss_files.so.2}
	IMPORTS=getpwnam pack_user_of
	expect_added
	pack_root "$P/bin/app" --add "$L/old/libc.so.6"
	expect_added "$L/old/libnss_files.so.2"
}

@test "rule: used by glibc to convert character sets" {
	setup_root
	put "$SYSTEM_LIB/gconv/gconv-modules"
	expect_added_if_imported iconv_open "$SYSTEM_LIB/libc.so.6" "$SYSTEM_LIB/gconv/gconv-modules"
}

@test "rule: glibc's UTF-8 locale" {
	setup_root
	put /usr/lib/locale/{C.utf8,de_DE.utf8}/LC_CTYPE
	expect_added_if_imported setlocale "$SYSTEM_LIB/libc.so.6" /usr/lib/locale/C.utf8/LC_CTYPE
}

# TLS, terminals and sound

@test "rule: the host's certificates" {
	needs_namespaces
	setup_root
	pack_user_of
	run -1 read_on_fedora /etc/ssl/certs/ca-certificates.crt
	expect "$output" ""
	pack_user_of "$L/libgnutls.so.30"
	expect "$(read_on_fedora /etc/ssl/certs/ca-certificates.crt)" host
}

@test "rule: the host's certificates, for a built-in OpenSSL" {
	needs_namespaces
	setup_root
	HOLDS=SSL_CERT_FILE pack_user_of
	expect "$(read_on_fedora /etc/ssl/certs/ca-certificates.crt)" host
	expect_field .host_file_variables '[]'
}

@test "rule: the host's certificates, for a static program" {
	setup_root
	HOLDS=SSL_CERT_FILE pack_user_of -static
	expect_in "$(jq -c .host_file_variables bundle.json)" SSL_CERT_FILE
	HOLDS='SSL_CERT_FILE /etc/pki/tls/certs/ca-bundle.crt' pack_user_of -static
	expect_field .host_file_variables '[]'
}

@test "rule: OpenSSL's providers" {
	setup_root
	put_libraries "$L/ossl-modules/legacy.so"
	pack_user_of "$L/libcrypto.so.3"
	expect_added "$L/ossl-modules/legacy.so"
}

@test "rule: terminal descriptions" {
	setup_root
	put /usr/share/terminfo/x/xterm{,-rare}
	pack_user_of "$L/libtinfo.so.6"
	expect_added /usr/share/terminfo/x/xterm
}

@test "rule: ALSA's configuration" {
	setup_root
	put /usr/share/alsa/{alsa.conf,pcm/default.conf,ucm2/ucm.conf}
	pack_user_of "$L/libasound.so.2"
	expect_added /usr/share/alsa/{alsa.conf,pcm/default.conf}
	expect_field .drivers '["sound"]'
}

# Interpreters

@test "rule: Python's standard library" {
	setup_root
	put "$P"/lib/python3.9/{os.py,test/test_os.py,site-packages/other.py}
	put_program "$P/bin/app" "$L/libpython3.9.so.1.0"
	pack_root "$P/bin/app"
	expect_added "$P/lib/python3.9/os.py"
	expect_in "$(cat warnings)" "Python's standard library has no bytecode"
	HOME=$PWD/home expect_hidden "$P/lib/python3/dist-packages" "$PWD/home/.local/lib/python3.9"
}

@test "rule: free-threaded Python's standard library" {
	setup_root
	put "$P"/lib/python3.13t/{os.py,test/test_os.py,site-packages/other.py}
	HOLDS=.cpython-313-x86_64 put_program "$P/bin/python3.13"
	pack_root "$P/bin/python3.13"
	expect_added
	for name in python3.13 python3.13t; do
		HOLDS=.cpython-313t-x86_64 put_program "$P/bin/$name"
		pack_root "$P/bin/$name"
		expect_added "$P/lib/python3.13t/os.py"
	done
}

@test "rule: Python finds its library from its own path" {
	setup_root
	for name in python3 python3.13t; do
		put_program "$P/bin/$name"
		pack_root "$P/bin/$name"
		expect_field '.entries[0].arguments' '["-s"]'
	done
}

@test "rule: Python asks ldconfig for libraries" {
	setup_root
	put_program "$P/bin/python3.9"
	pack_root "$P/bin/python3.9"
	expect_in "$(files_of bundle)" .holdall/ldconfig
	pack_user_of
	expect_not_in "$(files_of bundle)" .holdall/ldconfig
}

@test "rule: run by R at start-up" {
	setup_root
	put /usr/bin/{which,uname,other}
	pack_user_of "$P/lib/R/lib/libR.so"
	expect_added /usr/bin/{which,uname}
}

@test "rule: TeX's formats, font maps and index" {
	setup_root
	put /var/lib/texmf/{ls-R,web2c/pdftex/pdflatex.{fmt,log},fonts/map/pdftex.map,luatex-cache/names}
	pack_user_of "$L/libkpathsea.so.6"
	expect_added /var/lib/texmf/{ls-R,web2c/pdftex/pdflatex.fmt,fonts/map/pdftex.map}
}

@test "rule: Perl's standard library" {
	setup_root
	put "$P"/share/perl/5.36/strict.{pm,pod} "$L"/perl/5.36/{POSIX.pm,CORE/perl.h}
	put_program "$P/bin/perl"
	pack_root "$P/bin/perl"
	expect_added "$P/share/perl/5.36/strict.pm" "$L/perl/5.36/POSIX.pm"
	expect_hidden "$P/share/perl5" "$L/perl5"
}

@test "rule: Perl's standard library, in Fedora's layout" {
	setup_root
	put "$P/share/perl5/Other.pm"
	put_program "$P/bin/perl"
	pack_root "$P/bin/perl"
	expect_added
	put "$P"/share/perl5/strict.{pm,pod}
	pack_root "$P/bin/perl"
	expect_added "$P"/share/perl5/{Other,strict}.pm
}

@test "rule: Java's runtime" {
	setup_root
	put "$P"/jvm/{release,lib/modules,lib/src.zip,conf/net.properties,include/jni.h}
	put_program "$P/jvm/bin/java"
	pack_root "$P/jvm/bin/java"
	expect_added "$P"/jvm/{release,lib/modules,conf/net.properties}
}

@test "rule: used by Java to find fonts" {
	setup_root
	put_libraries "$SYSTEM_LIB/libfontconfig.so.1"
	pack_user_of "$P/jvm/lib/libfontmanager.so"
	expect_added "$SYSTEM_LIB/libfontconfig.so.1"
}

@test "rule: Tcl's library" {
	setup_root
	put "$P"/share/tcltk/{tk8.6/tk.tcl,tk8.6/demos/hello,tk8.5/tk.tcl}
	pack_user_of "$L/libtk8.6.so"
	expect_added "$P/share/tcltk/tk8.6/tk.tcl"
}

# Programs with a folder of their own

@test "rule: the data directory named after the program" {
	setup_root
	put "$P/share/app/words"
	pack_user_of
	expect_added
	HOLDS=$P/share/app pack_user_of
	expect_added "$P/share/app/words"
}

@test "rule: RPM's macros" {
	setup_root
	put /usr/lib/rpm/{rpmrc,macros,find-debuginfo}
	pack_user_of "$L/librpm.so.9"
	expect_added /usr/lib/rpm/{rpmrc,macros}
}

# Clusters

@test "rule: Open MPI's components" {
	setup_root
	put_libraries "$L/openmpi/lib/openmpi3/mca_btl_self.so"
	put "$P/share/openmpi/help.txt"
	pack_user_of "$L/libopen-pal.so.40"
	expect_added "$L/openmpi/lib/openmpi3/mca_btl_self.so" "$P/share/openmpi/help.txt"
	expect_hidden "$L/openmpi/lib/openmpi3"
}

@test "rule: PMIx's components" {
	setup_root
	put_libraries "$L/pmix2/lib/pmix/mca_gds_hash.so"
	pack_user_of "$L/pmix2/lib/libpmix.so.2"
	expect_added "$L/pmix2/lib/pmix/mca_gds_hash.so"
}

@test "rule: hwloc's plugins" {
	setup_root
	pack_user_of "$L/libhwloc.so.15"
	expect_hidden "$L/hwloc"
}

# Desktops

@test "rule: fonts for a host that has none" {
	setup_root
	fonts=(/usr/share/fonts/truetype/dejavu/DejaVu{Sans,Serif,SansMono}{,-Bold,-Oblique}.ttf)
	put /etc/fonts/fonts.conf "${fonts[@]}" /usr/share/fonts/truetype/dejavu/{DejaVuSansCondensed,Other}.ttf
	pack_user_of "$L/libfontconfig.so.1"
	expect_added /etc/fonts/fonts.conf "${fonts[@]}"
}

@test "rule: X11's locales" {
	setup_root
	put /usr/share/X11/locale/locale.dir
	expect_added_if_imported XOpenIM "$L/libX11.so.6" /usr/share/X11/locale/locale.dir
}

@test "rule: used by X11 for cursor themes" {
	setup_root
	put_libraries "$SYSTEM_LIB/libXcursor.so.1"
	expect_added_if_imported XCreateFontCursor "$L/libX11.so.6" "$SYSTEM_LIB/libXcursor.so.1"
}

@test "rule: keyboard layouts" {
	setup_root
	put /usr/share/X11/xkb/rules/evdev
	expect_added_if_imported xkb_context_new "$L/libxkbcommon.so.0" /usr/share/X11/xkb/rules/evdev
}

@test "rule: Qt's GUI plugins" {
	setup_root
	put_libraries "$L"/qt6/plugins/{platforms/libqxcb,imageformats/libqsvg,designer/libwidgets}.so
	pack_user_of "$L/libQt6Gui.so.6"
	expect_added "$L"/qt6/plugins/{platforms/libqxcb,imageformats/libqsvg}.so
	expect_hidden "$L/qt6/plugins"
}

@test "rule: Qt's plugins for TLS" {
	setup_root
	put_libraries "$L/qt6/plugins/tls/libqopensslbackend.so" "$SYSTEM_LIB/libssl.so.3"
	pack_user_of "$L/libQt6Network.so.6"
	expect_added "$L/qt6/plugins/tls/libqopensslbackend.so" "$SYSTEM_LIB/libssl.so.3"
}

@test "rule: Qt's plugins for databases and printing" {
	setup_root
	put_libraries "$P"/Qt/plugins/sqldrivers/libq{sqlite,sqlodbc}.so
	pack_user_of "$P/Qt/lib/libQt5Sql.so.5"
	expect_added "$P/Qt/plugins/sqldrivers/libqsqlite.so"
}

@test "rule: QML's own modules" {
	setup_root
	put "$L"/qt5/qml/{QtQuick.2/{qmldir,plugins.qmltypes},QtQuick/Controls.2/qmldir,org/kde/qmldir}
	pack_user_of "$L/libQt5Qml.so.5"
	expect_added "$L"/qt5/qml/{QtQuick.2,QtQuick/Controls.2}/qmldir
	expect_hidden "$L/qt5/qml"
}

@test "rule: GIO's schemas" {
	setup_root
	IMPORTS=g_settings_new pack_user_of "$L/libgio-2.0.so.0"
	expect_in "$(cat warnings)" glib-compile-schemas
	put /usr/share/glib-2.0/schemas/gschemas.compiled
	expect_added_if_imported g_settings_new "$L/libgio-2.0.so.0" /usr/share/glib-2.0/schemas/gschemas.compiled
	expect "$(cat warnings)" ""
}

@test "rule: GIO's modules" {
	setup_root
	pack_user_of "$L/libgio-2.0.so.0"
	expect_hidden "$L/gio/modules"
}

@test "rule: GIO's TLS" {
	setup_root
	put_libraries "$L"/gio/modules/lib{giognutls,gvfsdbus}.so
	expect_added_if_imported g_tls_client_connection_new "$L/libgio-2.0.so.0" "$L/gio/modules/libgiognutls.so"
}

@test "rule: used by GIO to detect file types" {
	setup_root
	put /usr/share/mime/{mime.cache,text/plain.xml}
	expect_added_if_imported g_content_type_guess "$L/libgio-2.0.so.0" /usr/share/mime/mime.cache
}

@test "rule: GIO's descriptions of file types" {
	setup_root
	put /usr/share/mime/{packages/freedesktop.org.xml,text/plain.xml}
	expect_added_if_imported g_content_type_get_description "$L/libgio-2.0.so.0" /usr/share/mime/text/plain.xml
}

@test "rule: the fonts that a PDF need not embed" {
	setup_root
	put /usr/share/fonts/opentype/{urw-base35/NimbusRoman-Regular.otf,other/Other.otf}
	pack_user_of "$L/libpoppler.so.126"
	expect_added /usr/share/fonts/opentype/urw-base35/NimbusRoman-Regular.otf
}

@test "rule: Qt's MIME database" {
	setup_root
	put /usr/share/mime/{packages/freedesktop.org.xml,mime.cache}
	expect_added_if_imported _ZNK13QMimeDatabase15mimeTypeForNameERK7QString "$L/libQt5Core.so.5" /usr/share/mime/mime.cache
}

@test "rule: GdkPixbuf's image loaders" {
	setup_root
	put "$L"/gdk-pixbuf-2.0/2.10.0/{loaders.cache,loaders/svg.so}
	expect_added_if_imported gdk_pixbuf_new_from_file "$L/libgdk_pixbuf-2.0.so.0" \
		"$L"/gdk-pixbuf-2.0/2.10.0/{loaders.cache,loaders/svg.so}
}

@test "rule: GTK's icons" {
	setup_root
	put /usr/share/icons/Adwaita/{index.theme,icon-theme.cache,cursors/arrow,{48x48,64x64,512x512}/folder.png}
	for name in libgtk-x11-2.0.so.0 libgtk-3.so.0 libgtk-4.so.1; do
		pack_user_of "$L/$name"
		expect_added /usr/share/icons/Adwaita/{index.theme,48x48/folder.png}
		expect_in "$(cat warnings)" "no list of image loaders"
	done
}

@test "rule: GTK 2's modules" {
	setup_root
	files=("$L"/gtk-2.0/2.10.0/{immodules.cache,immodules/im-xim.so,engines/libpixmap.so})
	put "${files[@]}"
	pack_user_of "$L/libgtk-x11-2.0.so.0"
	expect_added "${files[@]}"
	expect_hidden "$L/gtk-2.0/modules"
}

@test "rule: GTK 3's modules" {
	setup_root
	put "$L"/gtk-3.0/3.0.0/{immodules.cache,immodules/im-xim.so}
	pack_user_of "$L/libgtk-3.so.0"
	expect_added "$L"/gtk-3.0/3.0.0/{immodules.cache,immodules/im-xim.so}
	expect_hidden "$L/gtk-3.0/modules"
}

@test "rule: GTK 4's modules" {
	setup_root
	put "$L/gtk-4.0/4.0.0/immodules/libim-ibus.so"
	pack_user_of "$L/libgtk-4.so.1"
	expect_added "$L/gtk-4.0/4.0.0/immodules/libim-ibus.so"
	expect_hidden "$L/gtk-4.0/4.0.0/media"
}

@test "rule: used by GTK 4 to play media" {
	setup_root
	put "$L/gtk-4.0/4.0.0/media/libmedia-gstreamer.so"
	expect_added_if_imported gtk_video_new "$L/libgtk-4.so.1" "$L/gtk-4.0/4.0.0/media/libmedia-gstreamer.so"
}

@test "rule: used by GTK to print" {
	setup_root
	put "$L"/gtk-{2.0/2.10.0,3.0/3.0.0,4.0/4.0.0}/printbackends/file.so
	expect_added_if_imported gtk_print_operation_run "$L/libgtk-x11-2.0.so.0" "$L/gtk-2.0/2.10.0/printbackends/file.so"
	expect_added_if_imported gtk_print_operation_run "$L/libgtk-4.so.1" "$L/gtk-4.0/4.0.0/printbackends/file.so"
}

# Graphics

@test "rule: OpenGL's drivers" {
	expect_drivers libEGL.so.1 '["opengl"]'
}

@test "rule: Vulkan's drivers" {
	expect_drivers libvulkan.so.1 '["vulkan"]'
}

@test "rule: OpenCL's drivers" {
	expect_drivers libOpenCL.so.1 '["opencl"]'
}

@test "rule: Level Zero's drivers" {
	expect_drivers libze_loader.so.1 '["opencl"]'
}

@test "rule: video drivers" {
	expect_drivers libva.so.2 '["video"]'
}

@test "rule: OpenGL, loaded on demand" {
	setup_root
	put_libraries "$SYSTEM_LIB"/lib{GL,EGL}.so.1
	pack_user_of "$L/libepoxy.so.0"
	expect_added "$SYSTEM_LIB"/lib{GL,EGL}.so.1
}

@test "rule: Vulkan, loaded on demand" {
	setup_root
	put_libraries "$SYSTEM_LIB/libvulkan.so.1"
	pack_user_of
	expect_added
	HOLDS=libvulkan.so.1 pack_user_of
	expect_added "$SYSTEM_LIB/libvulkan.so.1"
}

# The CUDA toolkit

@test "rule: used by cuBLASLt and cuFFT to compile kernels" {
	setup_root
	put_libraries "$P/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
	pack_user_of "$P/nvidia/cublas/lib/libcublasLt.so.12"
	expect_added "$P/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
}

@test "rule: used by cuFFT to link kernels" {
	setup_root
	put_libraries "$L/libnvJitLink.so.12"
	pack_user_of "$L/libcufft.so.11"
	expect_added "$L/libnvJitLink.so.12"
}

@test "rule: NVRTC's built-in functions" {
	setup_root
	put_libraries "$L"/libnvrtc-builtins{,.alt}.so.12.4
	pack_user_of "$L/libnvrtc.so.12"
	expect_added "$L/libnvrtc-builtins.so.12.4"
}

@test "rule: part of cuDNN" {
	setup_root
	put_libraries "$L"/libcudnn_ops.so.{8,9}
	pack_user_of "$L/libcudnn.so.9"
	expect_added "$L/libcudnn_ops.so.9"
}

@test "rule: loaded by cuDNN" {
	setup_root
	put_libraries "$L/libcublasLt.so.12" /usr/local/cuda/lib64/libcublasLt.so.11
	pack_user_of "$L/libcudnn.so.9"
	expect_added "$L/libcublasLt.so.12"
	put_libraries "$P"/nvidia/cu13/lib/lib{cublasLt,nvrtc}.so.13
	pack_user_of "$P/nvidia/cudnn/lib/libcudnn.so.9"
	expect_added "$P/nvidia/cu13/lib/libcublasLt.so.13"
	expect_files_of 'used by cuBLASLt and cuFFT to compile kernels' "$P/nvidia/cu13/lib/libnvrtc.so.13"
}

@test "rule: used by CUPTI to read counters" {
	setup_root
	put_libraries "$L"/libnvperf_{host,target}.so
	pack_user_of "$L/libcupti.so.12"
	expect_added "$L"/libnvperf_{host,target}.so
}

@test "rule: TensorRT's builder" {
	setup_root
	put_libraries "$L"/libnvinfer_builder_resource{.so.8.6.1,{,_sm90,_ptx,_win_sm90}.so.10.15.1}
	pack_user_of "$L/libnvinfer.so.10"
	expect_added "$L"/libnvinfer_builder_resource{,_sm90,_ptx}.so.10.15.1
}

@test "rule: TensorRT's plugins and small runtimes" {
	setup_root
	put_libraries "$L"/libnvinfer_{lean,plugin}.so.{8,10}
	pack_user_of "$L/libnvinfer.so.10"
	expect_added "$L"/libnvinfer_{lean,plugin}.so.10
}

@test "rule: NVSHMEM's transports and launchers" {
	setup_root
	put_libraries "$P"/nvshmem/lib/nvshmem_{transport_ibrc.so.7,bootstrap_uid.so.3}
	pack_user_of "$P/nvshmem/lib/libnvshmem_host.so.3"
	expect_added "$P"/nvshmem/lib/nvshmem_{transport_ibrc.so.7,bootstrap_uid.so.3}
}

@test "rule: loaded by NVSHMEM" {
	setup_root
	put_libraries "$P/nccl/lib/libnccl.so.2"
	pack_user_of "$P/nvshmem/lib/libnvshmem_host.so.3"
	expect_added "$P/nccl/lib/libnccl.so.2"
}

@test "rule: ROCm's kernels for each GPU" {
	setup_root
	put "$P"/rocm/lib/{rocblas,hipblaslt}/library/gfx90a.co
	pack_user_of "$P/rocm/lib/librocblas.so.4"
	expect_added "$P/rocm/lib/rocblas/library/gfx90a.co"
}

# Fabrics

@test "rule: InfiniBand's libraries" {
	expect_drivers libnccl.so.2 '["infiniband"]'
}

@test "rule: providers of conda's libibverbs" {
	setup_root
	put_libraries "$P/env/lib/libibverbs/libmlx5-rdmav57.so"
	put "$P/env/etc/libibverbs.d/mlx5.driver"
	pack_user_of "$P/env/lib/libibverbs.so.1"
	expect_added
	put "$P/env/conda-meta/history"
	pack_user_of "$P/env/lib/libibverbs.so.1"
	expect_added "$P"/env/{lib/libibverbs/libmlx5-rdmav57.so,etc/libibverbs.d/mlx5.driver}
}

@test "rule: UCX's modules" {
	setup_root
	put_libraries "$L/ucx/libuct_cma.so.0"
	put "$L/ucx/libuct_cma.a"
	pack_user_of "$L/libucs.so.0"
	expect_in "$(cat warnings)" 'no InfiniBand module'
	put_libraries "$L/ucx/libuct_ib.so.0"
	pack_user_of "$L/libucs.so.0"
	expect "$(cat warnings)" ''
	expect_added "$L"/ucx/libuct_{cma,ib}.so.0
	expect_hidden "$L/ucx"
}

# Code for each processor

@test "rule: MKL's kernels for each CPU" {
	setup_root
	put_libraries "$L"/libmkl_{def,mc3,avx2,avx512,vml_avx2,vml_cmpt,sycl_blas}.so.2 "$L/libmkl_avx2.so.1"
	pack_user_of "$L/libmkl_core.so.2"
	expect_added "$L"/libmkl_{def,mc3,avx2,avx512,vml_avx2,vml_cmpt}.so.2
}

@test "rule: MKL's layers" {
	setup_root
	put_libraries "$L"/libmkl_{rt,core,intel_lp64,gf_lp64,sequential,gnu_thread,avx2,scalapack_lp64}.so.2
	# As in conda, the program knows MKL only as BLAS.
	put_program "$P/bin/app" "$L/libblas.so.3"
	ln -sf libmkl_rt.so.2 "root$L/libblas.so.3"
	pack_root "$P/bin/app"
	expect_added "$L"/libmkl_{core,intel_lp64,gf_lp64,sequential,gnu_thread}.so.2
	expect_files_of "MKL's kernels for each CPU" "$L/libmkl_avx2.so.2"
}

@test "rule: MKL's threads" {
	setup_root
	put_libraries "$P/mkl/libiomp5.so" "$SYSTEM_LIB/libgomp.so.1"
	pack_user_of "$P/mkl/libmkl_rt.so"
	expect_added "$P/mkl/libiomp5.so" "$SYSTEM_LIB/libgomp.so.1"
}

@test "rule: IPP's kernels for each CPU" {
	setup_root
	put_libraries "$L"/libipp{sl9,sk0,il9}.so.11
	pack_user_of "$L/libipps.so.11"
	expect_added "$L"/libipps{l9,k0}.so.11
}

@test "rule: ggml's back ends" {
	setup_root
	put_libraries "$P"/llama/bin/libggml-cpu-{haswell,x64}.so "$P/llama/lib/libggml-blas.so"
	pack_user_of "$P/llama/lib/libggml.so.0"
	expect_added "$P"/llama/bin/libggml-cpu-{haswell,x64}.so "$P/llama/lib/libggml-blas.so"
}
