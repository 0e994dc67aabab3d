"""A persona with one of everything, and random edits of the kinds that the form makes."""

from workbench.personas import card_edits, row_edits

AWKWARD = """\
---
# who this is
name: 'Tide'   # shown in the list
lang: no
code: 010
version: 1.10
tools: Read,Bash(git add, git commit)
title: {en: Pilot, zh: 领航员}
---

Opening words 🌊𠮷, 5\u00a0m and\u2028more.

# Tide

- **Name:** Tide
- **语气：** 平稳

## Voice ##
* Be direct.
* Wrap
  onto two lines.
    * nested

Steps
-----

1. One
2. Two
3. Three

```sh
# not a heading
- not an item
```

| a | b |
|---|---|
| 1 | 2 |

{% if formal %}
- Bow.
{% endif %}

### Last
No line end"""

WORDS = ["", "plain", "a: b", "潮汐🌊", "two\nlines", "- dash", "# hash", "trailing ", "no", "{{ x }}", "```", "\n\n"]


def random_edit(rng, persona):
    card = rng.randrange(len(persona.cards))
    own, word = persona.cards[card], rng.choice(WORDS)
    other = rng.randrange(len(persona.cards))
    edits = [
        lambda: row_edits.add_row(persona, card, rng.randint(0, len(own.rows)), word, rng.choice(["item", "text"])),
        lambda: card_edits.add_card(persona, rng.randint(0, len(persona.cards)), "New")[0],
        lambda: card_edits.remove_card(persona, card),
        lambda: card_edits.move_card(persona, card, other)[0],
    ]
    if own.level:
        edits.append(lambda: card_edits.set_title(persona, card, word))
    if own.rows:
        row = rng.randrange(len(own.rows))
        edits += [
            lambda: row_edits.set_row(persona, card, row, word),
            lambda: row_edits.remove_row(persona, card, row),
            lambda: row_edits.move_row(persona, card, row, other, rng.randint(0, len(persona.cards[other].rows)))[0],
        ]
    return rng.choice(edits)()
