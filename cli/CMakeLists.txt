# The terrabake program.
