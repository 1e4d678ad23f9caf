import pytest

from bot.cli import main
from bot.host.redaction import passwords_in, redact

URL = "postgresql://ann:{}@db.example/casino"


@pytest.mark.parametrize(
    "secret",
    [
        *map(URL.format, ["hunter", "hunter2", "hunter" * 9, "a hunter/b@c", "it's\\hunter"]),
        "postgresql://db.example/casino?password=hunter&user=ann",
        "host=db.example password=hunter",
        f"{'M' * 26}.hunter.{'x' * 38}",
    ],
)
@pytest.mark.parametrize(
    "call",
    [
        "audit --to {}",
        "audit --to={}",
        "{}",
        "restore {}",
        "export --channel {}",
        "edge --rule decks={}",
    ],
)
def test_a_wrong_call_repeats_no_secret(call, secret, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        raise SystemExit(main([word.format(secret) for word in call.split()]))
    assert "hunter" not in "".join(capsys.readouterr())


def test_a_password_that_is_a_plain_word_is_hidden_only_in_a_url():
    url = "postgresql://cutcard:cutcard@db/cutcard"
    assert redact(f"Run `cutcard audit` on {url}", passwords_in(url)) == (
        "Run `cutcard audit` on postgresql://cutcard:[hidden]@db/cutcard"
    )


@pytest.mark.parametrize("url", [URL.format("hunter%32"), "postgresql://db?password=hunter%32"])
def test_any_other_password_is_hidden_wherever_it_appears(url):
    assert redact("ann 'hunter2' hunter%32", passwords_in(url)) == "ann '[hidden]' [hidden]"
