"""Any release's bot as a program that answers only with its move: python bare_bot.py SPEC

`searchrisk engine` answers with advice, which takes longer and is not what its bots play.
"""

import json
import sys

import searchrisk as sr

with sr.make_bot(sys.argv[1]) as bot:
    for line in sys.stdin:
        move = bot.move(sr.Position.from_dict(json.loads(line)["position"]))
        print(json.dumps({"move": move}), flush=True)
