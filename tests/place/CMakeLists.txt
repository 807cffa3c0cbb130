if(TERRABAKE_GDAL)
    terrabake_test(place terrabake_place)
endif()
