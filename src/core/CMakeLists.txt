terrabake_module(core fmt::fmt glm::glm)

# The one part of src/platform that the reader needs. It stays a unit of its own, for the sake of windows.h's macros.
set(file_reading ../platform/${TERRABAKE_SYSTEM}/file_reading.cpp)
target_sources(terrabake_core PRIVATE ${file_reading})
set_source_files_properties(${file_reading} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
