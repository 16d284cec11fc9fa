cmake_minimum_required(VERSION 3.18)
project(sample C)

include(CheckSymbolExists)
include(CheckTypeSize)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
check_symbol_exists(memmove string.h HAVE_MEMMOVE)
check_symbol_exists(no_such_function string.h HAVE_NO_SUCH_FUNCTION)
check_type_size("long double" LONG_DOUBLE_SIZE)
file(CONFIGURE OUTPUT config.h CONTENT [[
#cmakedefine HAVE_MEMMOVE
#cmakedefine HAVE_NO_SUCH_FUNCTION
#define LONG_DOUBLE_SIZE @LONG_DOUBLE_SIZE@
#define COMPILER "@CMAKE_C_COMPILER_ID@ @CMAKE_LIBRARY_ARCHITECTURE@"
]])

add_library(checksum SHARED checksum.c)
set_target_properties(checksum PROPERTIES C_VISIBILITY_PRESET hidden C_STANDARD 11)
target_link_libraries(checksum PRIVATE ZLIB::ZLIB)

add_executable(sample main.c)
target_include_directories(sample PRIVATE ${CMAKE_BINARY_DIR})
target_link_libraries(sample PRIVATE checksum Threads::Threads)

enable_testing()
add_test(NAME sample COMMAND sample)
