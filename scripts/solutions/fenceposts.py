"""A contestant's Fenceposts solution. An argument names a bug to switch on."""

import re
import sys
from collections import Counter

BUG = sys.argv[1] if len(sys.argv) > 1 else ""
Post = list[tuple[int, int]]


def runs(line: str, end: str, middle: str) -> list[range]:
    repeat = {"empty-post": "*", "only-shortest": "", "longer-than-16": "{1,14}"}.get(BUG, "+")
    pattern = f"([{end}][{middle}]{repeat}[{end}])"
    return [range(*m.span(1)) for m in re.finditer(pattern if BUG == "end-used-up" else f"(?={pattern})", line)]


rows = sys.stdin.read().split()
width = len(rows[0])
columns = ["".join(column) for column in zip(*rows, strict=True)]
if BUG == "past-64-rows":
    columns = [column[:64] for column in columns]
if BUG == "crash-on-one-row" and len(rows) == 1 and width > 20:
    sys.exit("no second row")

level: list[Post] = [[(r, c) for c in run] for r, row in enumerate(rows) for run in runs(row, "|", "-")]
if BUG == "wraps-round":
    level = [[divmod(at, width) for at in run] for run in runs("".join(rows), "|", "-")]
end, middle = "|-" if BUG == "vertical-pattern" else "-|"
upright: list[Post] = [[(r, c) for r in run] for c, line in enumerate(columns) for run in runs(line, end, middle)]

posts = level + upright
cover = Counter(cell for post in posts for cell in post)
if BUG == "only-crossings":
    cover = Counter(cell for kind in (level, upright) for cell in {cell for post in kind for cell in post})
if BUG == "one-kept":
    taken: set[tuple[int, int]] = set()
    kept = 0
    for post in posts:
        if taken.isdisjoint(post):
            taken.update(post)
            kept += 1
    print(kept)
elif BUG == "three-share-a-cell":
    print(sum(all(cover[cell] % 2 for cell in post) for post in posts))
else:
    real = sum(BUG == "every-candidate" or all(cover[cell] == 1 for cell in post) for post in posts)
    print(real % 32 if BUG == "count-overflows" else real)
