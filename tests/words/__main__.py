"""Keep the catalogues in bot/words/locales up to date. CONTRIBUTING.md has the steps."""

import argparse
import asyncio
import json
import re
import sys
from pathlib import Path

from babel.messages.pofile import write_po

from bot.host.logs import quieten_discord
from bot.host.slash_commands import CONTEXT
from tests.words import po_files
from tests.words.checks import counts_by_form, flaws, misnamed_buttons
from tests.words.template import ROOT, commands, template

NUMBERS = ROOT / ".words" / "numbers.json"  # the messages that `todo` has numbered, in order
FORMS = " || "


def todo(code, messages):
    """Print the untranslated messages, numbered. A number keeps its meaning in this clone."""
    numbered, done, heading = _numbered(), po_files.load(code), None
    terms = [f"{term} = {right}" for term, (right, *_) in po_files.glossary(code).items()]
    print(f"# Glossary: {'; '.join(terms)}")
    for key, message in messages.items():
        if key in done or (key[0] == CONTEXT and ("", *key[1:]) in messages):
            continue  # `merge` copies a description that is also a message
        if key not in numbered:
            numbered.append(key)
        context, *english = key
        place = message.locations[0][0] if message.locations else context
        if place != heading:
            print(f"# {(heading := place)}")
        text = FORMS.join(filter(None, english)).replace("\n", "\\n")
        notes = [context] * (context not in ("", place)) + message.auto_comments
        print(numbered.index(key), text + (f"  ## {' '.join(notes)}" if notes else ""))
    NUMBERS.parent.mkdir(exist_ok=True)
    NUMBERS.with_name(".gitignore").write_text("*\n")
    NUMBERS.write_text(json.dumps(numbered))
    return []


def merge(code, messages, answers):
    """Take in lines of `NUMBER translation`, drop what is stale, and return what was refused."""
    numbered, done, problems = _numbered(), po_files.load(code), []
    for line in filter(None, map(str.strip, answers.split("\n"))):
        found = re.fullmatch(r"(\d+) (.+)", line)
        if not found or int(found[1]) >= len(numbered):
            problems += [] if line.startswith("#") else [f"Not a number from todo: {line}"]
            continue
        key = numbered[int(found[1])]
        forms = _all_forms(code, key, found[2].replace("\\n", "\n").split(FORMS))
        if wrong := dict.fromkeys(flaws(code, key, forms)):
            problems.append(f"{found[1]} {key[1]!r}: {'; '.join(wrong)}")
        else:
            done[key] = forms
    for context, *english in messages:
        if context == CONTEXT and ("", *english) in done:
            done.setdefault((context, *english), done["", *english])
    po_files.save(code, {key: done[key] for key in messages if key in done})
    print(f"{code}: {len(done.keys() & messages)} of {len(messages)} messages are translated")
    return problems


def check(code, messages):
    done = po_files.load(code)
    problems = [f"{key[1]!r}: {flaw}" for key in done for flaw in flaws(code, key, done[key])]
    problems += misnamed_buttons(done)
    if (missing := messages.keys() - done) and not po_files.is_variant(code):
        problems.append(f"{len(missing)} missing: `todo {code}` lists them")
    if stale := done.keys() - messages:
        problems.append(f"{len(stale)} stale: `merge {code}` drops them")
    return [f"{code}: {problem}" for problem in problems]


def _all_forms(code, key, forms):
    """One form may stand for all, and a form that is only for millions may be left out."""
    counts = counts_by_form(code) if key[2] else [[1]]
    if len(forms) == 1 or len(forms) == sum(map(bool, counts)):
        forms += forms[-1:] * (len(counts) - len(forms))
    return tuple(forms)


def _numbered():
    return list(map(tuple, json.loads(NUMBERS.read_text()))) if NUMBERS.exists() else []


def main():
    parser = argparse.ArgumentParser(prog="scripts/words", description=__doc__)
    parser.add_argument("action", nargs="?", choices=["todo", "merge", "check"])
    parser.add_argument("language", nargs="?", choices=po_files.TRANSLATED)
    parser.add_argument("answers", nargs="*", type=Path, help="files for merge")
    args = parser.parse_args()
    if args.action in ("todo", "merge") and not args.language:
        parser.error(f"{args.action} needs a language")
    try:
        answers = "\n".join(path.read_text(encoding="utf-8-sig") for path in args.answers)
    except (OSError, ValueError) as error:
        parser.error(f"the answers must be a UTF-8 file: {error}")
    quieten_discord()
    whole = template(asyncio.run(commands()))
    messages = {po_files.key_of(message): message for message in whole if message.id}
    if not args.action:
        return write_po(sys.stdout.buffer, whole, width=100)
    if args.action == "check":
        codes = [args.language] if args.language else po_files.TRANSLATED
        problems = [problem for code in codes for problem in check(code, messages)]
    elif args.action == "todo":
        problems = todo(args.language, messages)
    else:
        problems = merge(args.language, messages, answers)
    return "\n".join(problems) or None


if __name__ == "__main__":
    sys.exit(main())
