"""A process that matches lines for a search. A thread could not be stopped in mid-match.

It reads JSON lines: first the pattern and the seconds that it may live, then lists of text.
It answers each list with the index and the column of every line that matches.
"""

import faulthandler
import json
import re
import sys


def main() -> None:
    source, seconds = json.loads(sys.stdin.readline())
    # This watchdog needs neither the interpreter's lock nor a living parent.
    faulthandler.dump_traceback_later(seconds, exit=True)
    pattern = re.compile(source)
    for request in sys.stdin:
        matches = enumerate(map(pattern.search, json.loads(request)))
        print(json.dumps([(index, match.start()) for index, match in matches if match]), flush=True)


if __name__ == "__main__":
    main()
