"""What an author can write in a section."""

import base64
import json
import re
import shutil
import tomllib
from html import unescape

import numpy as np
import pytest

import jaxboundary as jb
from jaxboundary.site.mistakes import BUILT_IN
from jaxboundary.site.reading.words import ENGLISH
from jaxboundary.site.training.schedule import schedule
from tests.site.authoring import RUN, contents, page, runs_trained, text_of, write
from tests.tables import HOSTILE, hostile_table

SMALL_SWEEP = 'datasets = ["moons"]\nactivations = ["tanh"]\nwidths = [3]\nseeds = 1\nsteps = 100\n'
PICTURE = b"\x89PNG not really"


def quoted(author):
    return json.loads(text_of(author.html))


@pytest.mark.parametrize(("steps", "frames"), [(1, 100), (101, 100), (100_000, 100), (3200, 12)])
def test_frames_are_dense_early_with_odd_gaps(steps, frames):
    gaps = schedule(steps, frames)[1:]
    assert (gaps.sum(), len(gaps)) == (steps, min(steps, frames))
    assert (gaps[:-1] % 2 == 1).all()
    assert (np.diff(gaps) >= 0).all()


def test_a_runs_facts_are_those_of_the_same_run_in_python(author):
    settings = {"weight_decay": 0.001, "optimizer": "momentum", "noise": 0.2, "n": 128}
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    author.publish(
        f'+++\n[runs.all]\ndataset = "moons"\nwidth = 3\nseed = [0, 1, 2]\nsteps = 100\n{lines}'
        "[facts]\nlosses = \"facts.all | map(attribute='loss') | list\"\n+++\n"
        "{{ [facts.losses, facts.all.best.seed, facts.all.worst.seed, facts.all.runs,"
        " facts.all[0].but(seed=2).at(10).loss, facts.all.least('run.loss').seed] | tojson }}"
    )
    same = jb.sweep(
        ["moons"], widths=[3], seeds=range(3), frames=100, steps_per_frame=1, **settings
    )
    losses, best, worst, count, early, least = quoted(author)
    expected = same.column("loss")
    assert losses == pytest.approx(expected, rel=1e-3)
    assert (best, least, worst, count) == (*[expected.argmin()] * 2, expected.argmax(), 3)
    assert early == pytest.approx(same[2].run.loss[10], rel=1e-4)


def test_points_and_weights_can_be_set_by_hand(author):
    author.publish(
        "+++\n[runs.line]\npoints = [[1, 0, 1], [-1, 0, 1], [0, -1, 0]]\nwidth = 0\n"
        "start = [0.5, 2, 0]\nsteps = 0\n+++\n"
        "{{ [facts.line.loss, facts.line.worst, facts.line.weights] | tojson }}"
    )
    each = np.log1p(np.exp([-2.5, 1.5, 0.5]))
    assert quoted(author) == [pytest.approx(each.mean()), pytest.approx(each.max()), [0.5, 2, 0]]


def test_a_large_sweep_keeps_each_runs_own_settings(author):
    author.publish(
        '+++\n[runs.map]\ndataset = "moons"\nwidth = 3\nsteps = 100\nkeep = "final"\n'
        "learning_rate = { from = 0.01, to = 1, count = 3, log = true }\nseed = { count = 100 }\n"
        '[runs.one]\ndataset = "moons"\nwidth = 3\nsteps = 100\nlearning_rate = 0.1\nseed = 7\n'
        "+++\n"
        "{{ [facts.map.runs, facts.map.select(learning_rate=0.1, seed=7).loss, facts.one.loss]"
        " | tojson }}"
    )
    count, swept, alone = quoted(author)
    assert (count, swept) == (300, pytest.approx(alone, rel=1e-4))


def test_markdown_maths_and_code(author):
    author.publish(
        RUN + "# A *title*\n\nIt costs $5 or $10, and \\$x\\$. $a_1 * b_2$ and \\(c_1 * d_2\\).\n\n"
        "$$\n\\frac{{u}}{v}\n$$\n\n- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        "`$y$ \\(z\\)`\n\n```python\nwidth = {{ facts.one.width }}\n\nx < 1\n```\n\n"
        "{% raw %}{{ kept }}{% endraw %}\n\n"
        '{% call ui.predict("Why?") %}\nFirst **answer**.\n\nSecond.\n{% endcall %}\n\n'
        '{{ figure("player", run="one", caption="A *bold* $\\theta_1$ <b>") }}'
    )
    html = unescape(author.html)
    assert (
        html.count("<math") - html.split("<figure")[1].split("<figcaption")[0].count("<math") == 4
    )
    for expected in (
        "<h2>A <em>title</em></h2>",
        "It costs $5 or $10, and $x$.",
        "<li>two</li>",
        "<td>2</td>",
        r"<code>$y$ \(z\)</code>",
        "width = 3\n\nx < 1\n",
        "{{ kept }}",
        "<p>First <strong>answer</strong>.</p>",
        "A <em>bold</em>",
        "<mi>θ</mi>",
    ):
        assert expected in html
    assert "&lt;b&gt;" in author.html
    assert not re.search(r"<p>\s*<(figure|details|/p)", html)


def test_a_run_on_the_authors_data_keeps_its_names_as_text(author):
    config = '[[data]]\npath = "private.csv"\nfeatures = [2, 3]\nlabel = 4\n'
    config += f"name = {json.dumps(HOSTILE['title'] + ' *{{ 6 * 7 }}*')}"
    author.publish(
        '+++\n[runs.own]\ndataset = "private.csv"\nwidth = 3\nsteps = 100\nlearning_rate = 1\n+++\n'
        'On {{ facts.own.dataset }}.\n\n{{ figure("player", run="own") }}',
        {"private.csv": hostile_table(60)},
        config,
    )
    assert text_of(author.html).startswith(f"On {HOSTILE['title']} *{{{{ 6 * 7 }}}}*.")
    assert b"private" not in b"".join(contents(author.out).values())


def test_a_saved_run_is_shown_without_its_files_name(author):
    write(author.folder, {"secret-study.csv": hostile_table(60)})
    points = jb.read_points(author.folder / "secret-study.csv", [2, 3], 4)
    model = jb.fit(points, hidden=3, learning_rate=1, frames=5)
    jb.save(author.folder / "paper.npz", model)
    result = author.publish(
        '+++\n[runs.mine]\nfile = "paper.npz"\n+++\n{{ facts.mine.dataset }}: '
        '{{ facts.mine.loss | number(4) }}\n\n{{ figure("player", run="mine") }}'
    )
    assert text_of(author.html).startswith(f"mine: {model.run.loss[-1]:.4f}")
    assert runs_trained(result) == 0
    assert not re.search(b"secret|paper.npz", b"".join(contents(author.out).values()))


FILES = {
    "images/a b.png": PICTURE,
    "sections/notes.pdf": b"%PDF",
    "styles/custom.css": 'body { background: url("../images/paper.png") }',
    "images/paper.png": b"paper",
    "grades.csv": "private marks",
}
REFERRING = "![A src=grades.csv](<images/a b.png>) [Notes](notes.pdf) [Next](../week2/) [Web](https://a.org/b.png)"


def test_only_the_files_that_are_referred_to_are_published(author):
    author.publish(REFERRING, FILES)
    published = {path.name: content for path, content in contents(author.out).items()}
    assert [published[name] for name in ("a b.png", "notes.pdf")] == [PICTURE, b"%PDF"]
    assert (author.out / re.search(r'url\("(assets.*?paper.png)', page(author.out))[1]).is_file()
    assert b"private marks" not in b"".join(published.values())
    picture, notes, *others = re.findall('(?:src|href)="(.*?)"', author.html)
    assert (author.out / picture.replace("%20", " ")).is_file()
    assert (author.out / notes).is_file()
    assert others == ["../week2/", "https://a.org/b.png"]


def test_a_single_file_holds_them_too(author):
    author.publish(REFERRING, FILES, flags=["--single-file"])
    assert [path.name for path in author.out.glob("[!.]*")] == ["index.html"]
    assert f"data:image/png;base64,{base64.b64encode(PICTURE).decode()}" in author.html
    assert 'download="notes.pdf"' in author.html


def test_a_phrase_sets_the_copy_beside_it(author):
    phrase, figure = '{{ case("player", 0, "this") }}', '\n\n{{ figure("player", run="one") }}\n\n'
    far = "\n\n" + "Words between. " * 20 + "\n\n"
    author.publish(f'{RUN}{phrase}{figure}{far}{phrase}{figure}{phrase} {{{{ ref("player") }}}}')
    assert re.findall('href="#figure-(.*?)"', author.html) == ["player", *["player-2"] * 3]
    assert text_of(author.html).endswith("this Figure 2")
    ids = re.findall(r'\sid="(.*?)"', page(author.out))
    assert len(ids) == len(set(ids))


def test_only_what_the_sections_use_is_trained_and_published(author):
    result = author.publish('{{ figure("giveup") }}', flags=["--no-cache"])
    assert runs_trained(result) <= 2
    assert [path.name for path in author.out.rglob("*.svg")] == ["giveup.svg"]
    everything = b"".join(contents(author.out).values())
    assert b"giveupFigure" in everything
    assert b"giveupFigure" not in page(author.out).encode()
    assert b"labFigure" not in everything
    assert "train one yourself" not in page(author.out)


def test_a_change_trains_only_the_runs_that_it_changes(author):
    section = (
        RUN.replace("steps", "noise = 0.123\nseed = [0, 1, 2]\nsteps") + "{{ facts.one.runs }}"
    )
    edits = [section, section + " More.", section.replace("2]", "5]"), section]
    assert [runs_trained(author.publish(text)) for text in edits] == [3, 0, 1, 0]


def test_a_change_to_the_data_trains_again(author):
    section = '+++\n[runs.own]\ndataset = "d"\nwidth = 3\nsteps = 100\nlearning_rate = 1\n+++\n'
    config = '[[data]]\npath = "d.csv"\nfeatures = [2, 3]\nlabel = 4\nname = "d"'
    table = hostile_table(61)
    tables = [table, table, table.replace("Secret7,", "Secret7,-"), table.replace("mm", "cm")]
    results = [author.publish(section, {"d.csv": text}, config) for text in tables]
    assert list(map(runs_trained, results)) == [1, 0, 1, 1]


def test_a_false_claim_stops_the_build_and_leaves_the_last_site(author):
    author.publish(RUN + '{{ claim(facts.one.loss > 0, "it errs") }} Fine.')
    before = contents(author.out)
    result = author.attempt(RUN + 'Text.\n\n{{ claim(facts.one.loss < 0, "it is perfect") }}')
    assert result.status == 1
    assert "mine.md, line 9: the runs do not bear out that it is perfect." in result.err
    assert contents(author.out) == before


def test_the_lab_can_be_included_without_its_section(author):
    author.publish(
        None,
        {"sections/mine.html": '<h2>Mine</h2>{% include "figures/lab.html" %}'},
        SMALL_SWEEP + 'sections = ["mine", "atlas"]',
    )
    assert 'id="figure-lab"' in author.html
    assert "train one yourself" in page(author.out)
    assert re.search(rb'a class=\\?"cell', b"".join(contents(author.out).values()))


def test_a_link_to_the_lab_is_plain_text_without_one(author):
    section = RUN + "[Try it]({{ lab_link(facts.one) }})."
    author.publish(section)
    assert "<p>Try it.</p>" in author.html
    author.publish(section + '\n\n{{ figure("lab") }}', config=SMALL_SWEEP)
    assert re.search(r'<a href="#lab\?[^"]*moons[^"]*">Try it</a>', author.html)


@pytest.mark.parametrize("suffix", ["html", "md"])
def test_a_lesson_can_be_extended(author, suffix):
    section = (
        '{% extends "default/sections/xor.html" %}\n{% block title %}Ours{% endblock %}\n'
        "{% block body %}\n{{ super() }}\nNot {{ facts.by_hand.loss | number(2) }}.\n{% endblock %}"
    )
    files = {f"sections/xor.{suffix}": section, "styles/custom.css": "h1 { color: teal }"}
    author.publish(None, files, 'sections = ["xor"]')
    html = page(author.out)
    assert "<h2>Ours</h2>" in html
    assert html.index('data-figure="giveup" ') < html.index("Not 1.51.")
    assert "h1{color:teal}</style>" in html


def test_a_copy_of_the_templates_with_windows_line_ends_changes_nothing(build, site, tmp_path):
    shutil.copytree(BUILT_IN, tmp_path / "mine")
    for path in filter(lambda path: path.is_file(), (tmp_path / "mine").rglob("*")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    result = build("--out", tmp_path / "site", "--templates", tmp_path / "mine")
    assert result.status == 0, result.err
    assert contents(tmp_path / "site") == contents(site)


@pytest.mark.parametrize(
    ("lang", "direction", "numbers"),
    [("en", "ltr", "−1,234.50 0.03 97.7%"), ("de", "ltr", "−1.234,50 0,03 97,7 %"),
     ("he", "rtl", "−1,234.50 0.03 97.7%")],
)  # fmt: skip
def test_lang_sets_direction_numbers_and_words(author, lang, direction, numbers):
    author.publish(
        RUN + "{{ -1234.5 | number(2) }} {{ 0.03 | number }} {{ 0.9766 | percent }}\n\n"
        '{{ figure("player", run="one") }}',
        {f"words/{lang}.toml": '[essay]\nfigure = "Bild"\n[parts]\nstep = "Schritt"'},
        f'lang = "{lang}"',
    )
    assert f'<html lang="{lang}" dir="{direction}">' in page(author.out)
    assert text_of(author.html).startswith(numbers)
    assert "Bild 1." in text_of(author.html)
    assert ">Schritt<" in next(author.out.rglob("player.svg")).read_text(encoding="utf-8")


def test_styles_keep_their_meaning_when_minified(author):
    css = "@container (width < 40em) { .a :is(.b) { color: red } }"
    author.publish("Text.", {"styles/custom.css": css})
    assert re.search(r"@container \(width ?< ?40em\)\{\.a :is\(\.b\)\{", page(author.out))


def test_a_tag_may_hold_braces_and_prose_may_be_indented(author):
    author.publish(
        """{{ {"a": {"b": "}} *x*"}}.a.b }} {% set c = {"d": "%}"} %}{{ c.d }}\n\n"""
        "{% if true %}\n    An *indented* line.\n{% endif %}\n\n"
        "```python\n{% raw %}f'{{x}}'\n{% endraw %}\n```"
    )
    assert text_of(author.html) == "}} *x* %} An indented line. f'{{x}}'"


@pytest.mark.parametrize(
    ("sections", "parts"),
    [(["xor", "mine"], []), (["xor", "mine", "backprop"], ["One neuron", "A network"])],
)
def test_a_lesson_keeps_its_part_and_a_lone_part_is_not_shown(author, sections, parts):
    author.publish("Text.", config=f"sections = {sections}")
    assert re.findall('<p class="part">(.*?)</p>', page(author.out)) == parts


def test_every_released_figure_can_still_be_included(author, site):
    kinds = re.findall(
        r"\w+",
        "opening neuron weights error pulls table challenge giveup units unfold lab atlas "
        "failures switches",
    )
    includes = "".join(f'{{% include "figures/{kind}.html" %}}' for kind in kinds)
    author.publish(None, {"sections/mine.html": f"<h2>All</h2>{includes}"})
    assert re.findall('data-figure="(.*?)" ', author.html) == kinds
    assert [kind for kind in kinds if f'id="figure-{kind}"' not in page(site)] == []


def test_a_translation_leaves_no_english_in_the_interface(author):
    english = ENGLISH.read_text(encoding="utf-8")

    def translated(entry):
        if isinstance(entry, dict):
            return "{" + ", ".join(f'"{k}" = {translated(v)}' for k, v in entry.items()) + "}"
        if isinstance(entry, list):
            return f"[{', '.join(map(translated, entry))}]"
        return json.dumps(re.sub(r"(\{\w+\})|[a-zA-Z]", lambda m: m[1] or "ж", entry))

    tables = "\n".join(f"{k} = {translated(v)}" for k, v in tomllib.loads(english).items())
    grid = "[runs.grid]\ndataset = 'moons'\nwidth = 3\nsteps = 100\nlearning_rate = [0.1, 1]\n"
    author.publish(
        f"+++\n{grid}init_scale = [0.5, 1]\n{RUN[4:]}"
        '{{ figure("player", run="one", network=true) }} {{ figure("compare", run="grid") }}\n'
        '{{ figure("atlas") }} {{ figure("map", run="grid") }} {{ figure("lab") }}',
        {"words/ru.toml": tables},
        SMALL_SWEEP + 'lang = "ru"\ntitle = "ж"',
        ["--single-file"],
    )
    html = page(author.out)
    spoken = re.findall(
        '(?:aria-label|alt|title|placeholder)="(.*?)"', html.split('<script type="app')[0]
    )
    stills = re.findall('class="still"[^>]*?base64,(.*?)"', html)
    drawn = [re.findall(">([^<>]*)</text>", base64.b64decode(svg).decode()) for svg in stills]
    everything = " ".join([text_of(html), *spoken, *map(" ".join, drawn)])
    assert sorted(set(re.findall(r"(?<!\{)\b[a-zA-Z]{3,}", everything))) == []
    assert "0,5" in everything
    assert re.findall(r"\d\.\d", " ".join(map(" ".join, drawn))) == []


def test_each_run_of_a_large_sweep_gets_its_own_defaults(author):
    table = "a,b,kind\n" + "".join(f"{i % 7},{i % 5},{i % 2}\n" for i in range(40))
    author.publish(
        '+++\n[runs.all]\ndataset = "kind"\nwidth = 0\nl1 = [0, 0.01]\nseed = {count = 128}\n'
        "steps = 2\n+++\n{{ [facts.all[0].optimizer, facts.all[255].optimizer] | tojson }}",
        {"mine.csv": table},
        '[[data]]\npath = "mine.csv"\n',
    )
    assert quoted(author) == ["newton", "cosine_adam"]
