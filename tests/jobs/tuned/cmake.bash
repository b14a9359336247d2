# CMake runs a script that uses one of its modules and that module's template.
packages=(cmake)
programs=(cmake)
expected='set(PACKAGE_VERSION "1.2")'

job() {
	cat >version.cmake <<-'END'
		include(CMakePackageConfigHelpers)
		write_basic_package_version_file(found.cmake VERSION 1.2 COMPATIBILITY AnyNewerVersion)
	END
	run cmake -P version.cmake
	cat found.cmake
}
