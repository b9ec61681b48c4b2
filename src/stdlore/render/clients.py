"""What `setup` did, or would have the user do."""

from stdlore.render import markdown, paragraphs
from stdlore.results.clients import Setup
from stdlore.text import code_span


@markdown.register
def _setup(result: Setup) -> str:
    file = code_span(result.file)
    outcome = {
        "shown": f"For {result.client}, merge this into {file}, or run again with `--write`.",
        "written": f"stdlore is now in {file}. Restart {result.client} to load it.",
        "current": f"stdlore is already in {file}. Nothing was changed.",
    }
    return paragraphs(outcome[result.state], result.note)
