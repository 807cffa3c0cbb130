terrabake_test(field terrabake_field)
