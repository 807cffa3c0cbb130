# The toolchain for a program that needs only glibc 2.31 or later: this machine's GCC, on the C library of Debian 11.
# scripts/release.sh fills TERRABAKE_CROSS_DIR and passes both.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TERRABAKE_CROSS_DIR)
set(CMAKE_SYSROOT ${TERRABAKE_CROSS_DIR}/debian-11)
set(CMAKE_C_COMPILER gcc)
set(CMAKE_CXX_COMPILER g++)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

# GCC would otherwise find this machine's libraries first, beside its own. GDAL brings its own copies of the C++
# library and of several of ours, so none of ours may show.
set(old_libraries ${CMAKE_SYSROOT}/usr/lib/x86_64-linux-gnu)
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT "\"-B${old_libraries}\" \"-L${old_libraries}\""
       "\"${CMAKE_SYSROOT}/later_glibc.o\"" -static-libstdc++ -static-libgcc -pthread -Wl,--exclude-libs,ALL)
