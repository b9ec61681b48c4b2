import pytest

PAGE = "# Setup\n\nRead [the guide][g].\n\n## Run it\n\n```sh\nacme run\n```\n\n[g]: ../intro.md#start\n"


@pytest.fixture
def markdown(read):
    return lambda text: read(text, "markdown", slugs=["intro", "api/README"])


@pytest.mark.parametrize(
    "text",
    [
        PAGE,
        "\ufeff" + PAGE.replace("\n", "\r\n"),
        PAGE.replace("\n", "\r"),
        PAGE.replace("# Setup", "Setup\n====="),
        PAGE.replace("```", "~~~"),
        PAGE.replace("acme", "\x1b[1;32macme\x1b[0m"),
        "---\ntitle: Other\ntags: [a]\n---\n" + PAGE,
        "\n---\r\n# a comment\r\ntitle: 'Setup'\r\n---\r\n" + PAGE.removeprefix("# Setup\n"),
        '+++\ntitle = "Setup"\n+++\n' + PAGE.removeprefix("# Setup\n"),
        "import Tabs from '@theme/Tabs';\nimport {\n  A,\n} from './a';\n\n{/* a remark */}\n\n[TOC]\n\n" + PAGE,
    ],
)
def test_spellings_of_one_page(markdown, text):
    page = markdown(text)
    assert page.markdown == "# Setup\n\nRead [the guide](intro#start).\n\n## Run it\n\n```sh\nacme run\n```"
    assert page.outline == [("page", "", "Setup"), ("section", "run-it", "Run it")]


def test_rules_are_not_front_matter(markdown):
    assert markdown("---\n\nFirst words.\n\n---\n\nMore.").markdown == "First words.\n\nMore."


def test_anchors_are_githubs_unless_stated(markdown):
    headings = ["What's `new_thing()`?", "A & B", "Größe", "Größe", "X {#one}", "X { #two .big }", "X {/* #three */}"]
    page = markdown("# Top\n" + "".join(f"## {heading}\n" for heading in headings) + "\n(four)=\n## Y")
    assert [entry.anchor for entry in page.entries[1:]] == [
        *("whats-new_thing", "a--b", "größe", "größe-1", "one", "two", "three", "y")
    ]
    assert [page.entry(anchor).title for anchor in ("one", "two", "three", "four")] == ["X", "X", "X", "Y"]


@pytest.mark.parametrize(
    "note",
    [
        "!!! warning\n    Mind *it*.",
        '???+ danger inline "Warning"\n\n    Mind *it*.',
        ":::warning\nMind *it*.\n:::",
        "::: tip Warning\n\nMind *it*.\n\n:::",
        "::::danger[Warning]\nMind *it*.\n::::",
        ":::{warning}\nMind *it*.\n:::",
        "```{warning}\nMind *it*.\n```",
        "/// warning\nMind *it*.\n///",
        "> [!WARNING]\n> Mind *it*.",
    ],
)
def test_admonitions(markdown, note):
    assert markdown(f"Before.\n{note}\n\nAfter.").markdown == "Before.\n\n> **Warning:** Mind *it*.\n\nAfter."


@pytest.mark.parametrize(
    "tabs",
    [
        '=== "pip"\n\n    ```sh\n    pip x\n    ```\n\n=== "uv"\n    Use uv.\n',
        '<Tabs>\n    <TabItem\n  label="pip">\n    ```sh\n    pip x\n    ```\n    </TabItem>\n'
        '    <TabItem value="uv">Use uv.</TabItem>\n</Tabs>',
    ],
)
def test_tabs(markdown, tabs):
    assert markdown(tabs).markdown == "**pip**\n\n```sh\npip x\n```\n\n**uv**\n\nUse uv."


@pytest.mark.parametrize(
    "text",
    [
        "```python\nimport a from 'b'\n:::note\n!!! tip\n<Tabs>\n{/* x */}\n```",
        "Put <title> in <name>.html, as List<String> does.",
        "`{/* kept */}` and `<b>`",
        "::: acme.send",
        "import the module from its folder",
        "- [x] done\n- [ ] open",
        "A mark.[^1]",
    ],
)
def test_text_that_only_looks_like_markup_is_kept(markdown, text):
    assert markdown(text).markdown == text


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("```py\nunclosed()\n\n# comment", "```python\nunclosed()\n\n# comment\n```"),
        ('```js title="a.js" {1}\nx\n```', "**a.js**\n\n```js\nx\n```"),
        ("```{code-block} c\nx\n```", "```c\nx\n```"),
        ("``` { .yaml .copy }\nx\n```", "```yaml\nx\n```"),
        ("```c++\nx\n```", "```c++\nx\n```"),
        ("    indented()", "```text\nindented()\n```"),
        ("[API](../api/) ![a big map](data:image/png;base64,AAAA)", "[API](api/README) (image: a big map)"),
        ("<details><summary>More</summary>\n\n*Folded*.\n\n</details>", "**More**\n\n*Folded*."),
        ("[^1]: A note.\n\nTerm\n: Meaning.", "[^1] A note.\n\n**Term:** Meaning."),
    ],
)
def test_blocks(markdown, text, wanted):
    assert markdown(text).markdown == wanted


def test_rows_and_headings_that_are_names(markdown):
    page = markdown("# API\n## `send(a)`\n| Parameter | Use |\n|:--|--|\n| `wait` | `a \\| b` |\n## Other things")
    assert list(page.names) == ["send", "wait"]
    assert page.text("field-wait") == "| `wait` | `a \\| b` |"
