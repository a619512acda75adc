"""A contestant's Fenceposts solution. The arguments name bugs to switch on."""

import re
import sys
from collections import Counter

BUGS = sys.argv[1:]
Post = list[tuple[int, int]]


def runs(line: str, end: str, middle: str) -> list[range]:
    least = 0 if "empty-post" in BUGS else 1
    most = 1 if "only-shortest" in BUGS else 14 if "longer-than-16" in BUGS else ""
    pattern = f"([{end}][{middle}]{{{least},{most}}}[{end}])"
    return [range(*m.span(1)) for m in re.finditer(pattern if "end-used-up" in BUGS else f"(?={pattern})", line)]


rows = sys.stdin.read().split()
width = len(rows[0])
columns = ["".join(column) for column in zip(*rows, strict=True)]
if "past-64-rows" in BUGS:
    columns = [column[:64] for column in columns]
if "crash-on-one-row" in BUGS and len(rows) == 1 and width > 20:
    sys.exit("no second row")

level: list[Post] = [[(r, c) for c in run] for r, row in enumerate(rows) for run in runs(row, "|", "-")]
if "wraps-round" in BUGS:
    level = [[divmod(at, width) for at in run] for run in runs("".join(rows), "|", "-")]
end, middle = "|-" if "vertical-pattern" in BUGS else "-|"
upright: list[Post] = [[(r, c) for r in run] for c, line in enumerate(columns) for run in runs(line, end, middle)]

posts = level + upright
cover = Counter(cell for post in posts for cell in post)
if "only-crossings" in BUGS:
    cover = Counter(cell for kind in (level, upright) for cell in {cell for post in kind for cell in post})
if "one-kept" in BUGS:
    taken: set[tuple[int, int]] = set()
    kept = 0
    for post in posts:
        if taken.isdisjoint(post):
            taken.update(post)
            kept += 1
    print(kept)
elif "three-share-a-cell" in BUGS:
    print(sum(all(cover[cell] % 2 for cell in post) for post in posts))
else:
    real = sum("every-candidate" in BUGS or all(cover[cell] == 1 for cell in post) for post in posts)
    print(real % 32 if "count-overflows" in BUGS else real)
