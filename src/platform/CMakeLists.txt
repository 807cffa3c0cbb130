# The headers are the interface, and posix/ fills it.
terrabake_module(platform ${CMAKE_DL_LIBS})
