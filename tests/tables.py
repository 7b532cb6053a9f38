"""Tables that several tests build sites from."""

import numpy as np

HOSTILE = {
    "title": r"a</script>b {{ 7*7 }} <i>\(x\)",
    "across": "$x$ in <b>mm</b>",
    "up": "=1+1",
    "label": "{{ 7*7 }}",
    "negative": "<=50K",
    "positive": "a</script>b",
}


def hostile_table(rows=150):
    """Class 1 fills one corner of the plane, so any flip or transpose would show."""
    x = np.random.default_rng(0).uniform((30, 1000), (60, 5000), (rows, 2)).round(2)
    names = np.where((x[:, 0] > 48) & (x[:, 1] < 3200), HOSTILE["positive"], HOSTILE["negative"])
    lines = [
        f"Secret{i},{a},{b},{name}" for i, ((a, b), name) in enumerate(zip(x, names, strict=True))
    ]
    return "\n".join([f"surname,{HOSTILE['across']},{HOSTILE['up']},{HOSTILE['label']}", *lines])
