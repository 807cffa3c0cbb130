# The HoloLens app's version. Windows installs a package over another only if its version is later, so the last two of
# its four 16-bit numbers tell the time of configuring: days since 2020, and pairs of seconds since midnight.
function(terrabake_app_version result)
    string(TIMESTAMP now "%s" UTC)
    math(EXPR days "${now} / 86400 - 18262")
    math(EXPR ticks "${now} % 86400 / 2")
    if(days LESS 0)
        set(days 0)  # SOURCE_DATE_EPOCH may name any time.
    endif()
    set(${result} ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}.${days}.${ticks} PARENT_SCOPE)
endfunction()
