"""Fails if a library among the arguments calls a function whose last bits differ from one C library to the next."""

import re
import subprocess
import sys

INEXACT = r"(?:a?(?:sin|cos|tan)h?|atan2|sincos|exp(?:2|10|m1)?|log(?:2|10|1p)?|pow|hypot|cbrt|erfc?|[lt]gamma)[fl]?"

symbols = subprocess.check_output(["nm", "--print-file-name", "--undefined-only", *sys.argv[1:]], text=True)
assert " U " in symbols, "nm listed nothing"
if calls := re.findall(rf"^.* U {INEXACT}$", symbols, re.MULTILINE):
    sys.exit("\n".join([*calls, "Call those of core/maths.h, so that a bake has the same bytes on every system."]))
