"""The user message that holds the AGENTS.md files, from the git root down to the working directory."""

from workbench.hosts.codex.codex_config import Config
from workbench.hosts.codex.codex_layout import NAMES
from workbench.hosts.stack import Stack, join, within
from workbench.i18n import tr
from workbench.model.assembly import Cap
from workbench.templating.traced_text import concat, parts_of, traced
from workbench.templating.tracer import Node

# What Rust's `trim` takes: Python's `strip` also takes four control characters.
_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


def send_instructions(stack: Stack, config: Config) -> None:
    message = stack.message("user", tr("Instructions"))
    personal, project = _personal(stack, message), _project(stack, message, config)
    text = join("\n\n--- project-doc ---\n\n", [personal, project])
    if text:
        place = f" for {stack.files.absolute(stack.cwd)}" if project else ""
        text = concat([f"# AGENTS.md instructions{place}\n\n<INSTRUCTIONS>\n", text, "\n</INSTRUCTIONS>"])
    stack.send(message, text)


def _personal(stack: Stack, message: Node) -> str:
    """The first of the user's own files that isn't empty. No cap applies."""
    text = winner = ""
    for path in filter(stack.files.exists, (stack.files.home(f".codex/{name}") for name in NAMES)):
        node = stack.file(message, path, author="user")
        if text:
            stack.leave_out(node, tr("hidden by {name}", name=winner))
        elif text := stack.files.text(path, node).strip(_SPACE):
            winner = stack.files.label(path)
        else:
            stack.leave_out(node, tr("empty"))
    return text


def _project(stack: Stack, message: Node, config: Config) -> str:
    files, texts, sizes = stack.files, list[str](), dict[str, int]()
    for folder in files.chain(stack.cwd) if files.has_project else ():
        names = dict.fromkeys((*NAMES, *config.fallback_names))
        first, *hidden = [path for name in names if files.exists(path := within(folder, name))] or [""]
        if not first:
            continue
        node = stack.file(message, first)
        text = files.text(first, node)
        is_blank = not text.strip(_SPACE)
        if config.is_untrusted:
            stack.leave_out(node, tr("the project is marked as untrusted"), tr("Trust it in ~/.codex/config.toml."))
        elif is_blank:
            stack.leave_out(node, tr("empty"))
        else:
            room = max(0, config.max_bytes - sum(sizes.values()))
            sizes[first] = len(data := _bytes_of(stack, first, text))
            texts.append(text if len(data) <= room else _cut(stack, node, text, data[:room], config))
        for path in hidden:
            remedy = tr("Delete {name}, which is empty.", name=first) if is_blank else ""
            stack.skip(message, path, tr("hidden by {name}", name=first.rpartition("/")[2]), remedy)
    if sizes:
        stack.caps.append(Cap("", sum(sizes.values()), config.max_bytes, "bytes", tuple(sizes)))
    return join("\n\n", texts)


def _bytes_of(stack: Stack, path: str, text: str) -> bytes:
    return stack.files.read_bytes(path) if "\ufffd" in text else text.encode(errors="replace")


def _cut(stack: Stack, node: Node, text: str, kept: bytes, config: Config) -> str:
    """The cut falls on a byte, so half a character becomes U+FFFD."""
    seen = kept.decode(errors="replace")
    whole = len(seen) if text.startswith(seen) else len(seen) - 1
    why = tr(
        "{host} sends at most {limit:,} bytes of instructions, so the text from here on is cut.",
        host=stack.title,
        limit=config.max_bytes,
    )
    remedy = tr("Shorten this file or those above it, or raise project_doc_max_bytes in .codex/config.toml.")
    if not seen.strip(_SPACE):
        stack.leave_out(node, tr("the limit of {limit:,} bytes is used up", limit=config.max_bytes), remedy)
        return stack.cut(node, text, why)
    broken = traced(seen[whole:], [parts_of(text[whole:])[0]._replace(length=1, kind="escape")]) if seen[whole:] else ""
    return concat([text[:whole], broken, stack.cut(node, text[whole:], why, remedy)])
