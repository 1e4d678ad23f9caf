import io
import os
import pty
import select
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from bot.cli import main
from bot.engine.fairness import Chance
from tests.fixtures import released
from tests.stacked import Stacked

FILE = "cutcard-play.db"
PLAY = [sys.executable, "-m", "bot.cli", "play"]
ENVIRONMENT = {"PYTHONPATH": str(Path(__file__).parents[2]), "PYTHONUTF8": "1", "TERM": "xterm"}


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Run the game in this process, where its cards can be chosen. `/` is the Enter key."""
    monkeypatch.chdir(tmp_path)
    stacked = Stacked()

    def run(typed, *options, cards=(), chance=stacked.chance, status=0):
        stacked.next(*cards)
        typed = typed.replace("/", "\n").encode() if isinstance(typed, str) else typed
        monkeypatch.setattr("bot.cli.play.Chance", lambda: chance)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8"))
        assert main(["play", *options]) == status
        out, err = capsys.readouterr()
        return " ".join((err if status else out).split())

    return run


def piped(typed, *options, cwd=None, **environment):
    settings = {"cwd": cwd, "env": ENVIRONMENT | environment, "capture_output": True, "timeout": 30}
    return subprocess.run([*PLAY, *options], input=typed, encoding="utf-8", **settings)


@contextmanager
def on_terminal(*options, **environment):
    """Yield a real game on a pseudo-terminal, and a way to type and then await some text."""
    ours, theirs = pty.openpty()
    # As from a shell: the terminal sends the game its signals, and Ctrl+C is not ignored.
    launch = (
        "import fcntl, os, signal, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
        "signal.signal(signal.SIGINT, signal.SIG_DFL); os.execv(sys.argv[1], sys.argv[1:])"
    )
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    game = subprocess.Popen(
        [sys.executable, "-c", launch, *PLAY, *options],
        env=ENVIRONMENT | environment,
        start_new_session=True,
        **streams,
    )
    os.close(theirs)

    def talk(typed, awaited):
        os.write(ours, typed.encode())
        seen = b""
        while awaited.encode() not in seen:
            assert select.select([ours], [], [], 30)[0], seen
            seen += os.read(ours, 4096)
        return seen.decode()

    try:
        yield game, talk
    finally:
        game.kill()
        game.wait()
        os.close(ours)


def sql(statement):
    with closing(sqlite3.connect(FILE, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def test_split_double_and_hit_by_word_or_letter(play):
    out = play("10/SPLIT/d/ Hit /S/", cards=["8S 6D 8H TC 3C 9D AH AD KS"])
    assert "[h]it, [s]tand, [d]ouble, s[p]lit, su[r]render:" in out
    assert "hand 1 of 2: 8♠ 3♣ (hard 11) against 6♦ [h]it, [s]tand, [d]ouble:" in out
    assert "hand 2 of 2: 8♥ A♥ A♦ (soft 20) against 6♦ [h]it, [s]tand:" in out
    assert out.index("10♣") == out.index("10♣ and draws K♠ (26, bust)")
    assert "won 30 and has 1,030 chips" in out


@pytest.mark.parametrize(
    ("cards", "typed", "asked", "net"),
    [
        ("9S AD 9H KC", "y/", "insurance for 5?", "broke even"),
        ("9S AD 9H KC", "No insurance/", "insurance for 5?", "lost 10"),
        ("9S AD 7H 5C", "insure/r/", "hidden card: no blackjack", "lost 10"),
        ("AS AD KH 5C", "even money/", "even money, a sure win of 10?", "won 10"),
        ("AS AD KH 5C", "h/n/", "Answer y or n first", "won 15"),
    ],
)
def test_insurance(play, cards, typed, asked, net):
    out = play(f"10/{typed}", cards=[cards])
    assert asked in out
    assert f"Player 1 {net} and" in out


def test_what_cannot_be_paid_for_is_not_offered_and_the_broke_are_out(play):
    rounds = ["8S 9S AD 8H 9H 9C", "TS TD 9H TC"]
    options = "--players", "Ann,Bob", "--chips", "20"
    out = play("all/10/n/p/s/s//s/", *options, cards=rounds)
    assert "Ann has too few chips to insure" in out
    assert "[h]it, [s]tand, su[r]render: p You need 20 and you have 0." in out
    assert "Ann is out of the game" in out
    assert "Ann, you have" not in out.partition("Round 2")[2]
    assert "Game over after 2 rounds" in out
    again = play("")
    assert "The saved game is over" in again
    assert "kept as cutcard-play-1.db" in again


def test_a_hint_moves_nothing_and_a_mistake_is_named_after_the_round(play):
    out = play("hint/10/Hint/h/", "--preset", "vegas", cards=["TS 6D 3H TC 4C 9D"])
    assert "4 decks" in out
    assert "A hint is for a hand that is waiting for your move" in out
    assert "Best move: Stand. The dealer's 6 busts over a third of the time" in out
    assert "mistake" not in out
    out = play("/s/", "--preset", "standard", cards=["TS 6D 3H TC 4C 9D"])
    assert "decks: 6 (it has 4) surrender: true (it has false)" in out
    assert out.count("mistake") == 1
    assert "Player 1's mistake: Hit with 10♠ 3♥ (13) against 6♦. Best: Stand, by 0.7" in out
    assert "Hints are off" in play("n/10/hint/", "--rule", "hints=no", cards=["TS 6D 3H TC"])


def test_side_bets_are_paid_and_repeated_after_a_restart(play):
    out = play("ALL, Pairs=5 21 + 3: 10/s/", "--chips", "100", cards=["9S 9D 9C TC"])
    assert "coloured pair bet 5 win +60 21+3 trips bet 10 win +300" in out
    assert "won 275 and has 375 chips" in out
    assert "Perfect Pairs bet 5 loss -5" in play("//", cards=["9S 2D 5C TC"])


def test_sitting_out_survives_a_restart_and_seats_keep_their_order(play):
    play("skip/10/", "--players", "Ann,Bob,Cy")
    out = play("/skip/s/skip/skip/skip/5/6/7/", cards=["TS 9D TH 9C", "2S 3S 4S 5D 2H 3H 4H 5C"])
    assert "Bob has bet 10. Ann sits this round out. Cy, you have" in out
    assert "Nobody has bet" in out
    assert "▶ Ann 2♠ 2♥ hard 4 bet 5 Bob 3♠ 3♥ hard 6 bet 6 Cy 4♠ 4♥ hard 8 bet 7" in out
    assert "Ann: 2♠ 2♥" in play("/")  # which also audits the file


def test_the_file_passes_the_bots_audit(play, monkeypatch):
    play("10 pairs 5/20/p/s/s/d//", "--players", "2", cards=["8S 5S 6D 8H 6H TC 3C 4C"])
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{FILE}")
    assert main(["audit"]) == 0


def test_a_shuffle_is_announced(play):
    cards = ["TS 9D TH 9C"]
    assert "48 cards left" in play("10/s/", "--decks", "1", cards=cards)
    out = play("n/10/s/", "--decks", "1", "--rule", "penetration=0", cards=cards)
    assert "shoe shuffled, 52 cards" in out.partition("Round 2")[2]


def test_bad_input_asks_again(play):
    refused = [
        (b"lots", "not an amount"),
        (b"0", "from 5 to 10,000"),
        (b"55.5", "whole number"),
        (b"2k", "you have 1,000"),
        ("10²".encode(), "not an amount"),
        (b"pairs 5", "main bet, then each side bet once"),
        (b"10 pairs 5 pp 5", "main bet, then each side bet once"),
        (b"1" * 100_000, "too long"),
        (b"\xff\xfe1", "not plain utf-8 text"),
        (b"\x1b[A", "not plain utf-8 text"),
        (b"1\r000", "not plain utf-8 text"),
        (b"?", "skip sits out"),
    ]
    typed = b"".join(line + b"\r\n" for line, _ in refused)
    out = play(b"\xef\xbb\xbf" + typed + b"20\r\ns", cards=["TS 9D TH 9C"])
    _, *answers, played = out.partition("Round 2")[0].split("Your bet")
    for (_, why), answer in zip(refused, answers, strict=True):
        assert why in answer
    assert "won 20" in played


@pytest.mark.parametrize(
    "options",
    [
        "--players 8",
        "--players two",
        "--players Ann,ann",
        "--players 3 --rule seats=2",
        "--decks 9",
        "--decks 2 --rule decks=4",
        "--chips 4",
        "--chips half",
    ],
)
def test_wrong_options_are_refused_before_a_file_is_made(play, options):
    assert play("", *options.split(), status=2).startswith("cutcard: ")
    assert not list(Path().iterdir())


def test_conflicts_are_named_and_declining_keeps_the_old_game(play):
    play("10/q/", "--players", "Ann,Bob", "--chips", "2k", "--rule", "surrender=no")
    options = "--players", "3", "--decks", "2", "--chips", "2000", "--rule", "Surrender=yes"
    out = play("what/N/", *options)
    assert "Player 3 (it has Ann, Bob) decks: 2 (it has 6) surrender: true (it has false)" in out
    assert "chips:" not in out
    assert "2 decks" in out
    Path("cutcard-play-1.db").replace(FILE)
    out = play("/")
    assert "No surrender" in out
    assert "Ann has bet 10. Bob, you have 2,000" in out


def test_verbose_tells_every_event_but_not_the_hole_card(play):
    play("10/s//h/", cards=["TS 9D TH 9C", "2S 7D 3H QC 4D"])
    out = play("", "--verbose")
    ((events,),) = sql("SELECT version FROM tables")
    assert f" {events} Player 1 hits and gets 4♦ (9). A game is saved here" in out
    assert "The dealer turns 9♣" in out
    assert "Resume it?" not in out
    assert "Q♣" not in out


def test_a_game_stopped_during_its_set_up_starts_cleanly(play, monkeypatch):
    async def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("bot.store.ledger.wallets.Wallets.save", interrupted)
        play("", "--players", "3", status=130)
    out = play("", "--chips", "70")
    assert "Resume it?" not in out
    assert "Player 1, you have 70." in out


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        ("UPDATE log SET events = replace(events, '1000', '9000')", "checksum"),
        ("UPDATE players SET balance = 1", "damaged"),
        ("DROP TABLE channel_rules", "channel_rules is missing"),
        ("DELETE FROM meta WHERE key LIKE 'terminal%'", "a bot's casino"),
    ],
)
def test_a_damaged_game_is_refused(play, damage, why):
    play("10/")
    sql(damage)
    assert why in play("/", status=2)


def test_files_of_other_kinds_are_refused_and_kept(play):
    sql("CREATE TABLE recipes (name)")
    assert "another program's tables" in play("", status=2)
    assert sql("PRAGMA user_version") == [(0,)]
    Path(FILE).write_text("Dear diary. " * 20)
    assert "not a SQLite file" in play("", status=2)
    assert Path(FILE).read_text() == "Dear diary. " * 20
    Path(FILE).unlink()
    Path(FILE).mkdir()  # unlike a folder's permissions, this stops root too
    out = play("", status=2)
    assert "cannot be opened for writing" in out
    assert "DATABASE_URL" not in out


def test_after_kill_9_the_cards_are_those_of_an_unbroken_game(play, tmp_path):
    # Only the first round's secret is chosen. Its cards come from the real shoe.
    play("10/20/", "--players", "Ann,Bob", chance=Chance(new_secret=lambda: bytes([3] * 32)))
    (tmp_path / "twin").mkdir()
    shutil.copy(FILE, "twin")
    unbroken = piped("\nh\n" + "s\n" * 3, cwd="twin", DATABASE_URL="sqlite:///bot.db")
    with on_terminal("--verbose", NO_COLOR="1") as (game, talk):
        before = talk("", "[s]tand") + talk("h\n", "[s]tand")
        second = piped("")
        game.kill()
        assert game.wait() == -signal.SIGKILL
    resumed = piped("\n" + "s\n" * 3)

    def ending(text):
        return text[text.index("The dealer turns") :].partition("Round 2")[0]

    assert "Ann hits" in before
    assert "in round 1" in resumed.stdout
    assert ending(resumed.stdout) == ending(unbroken.stdout)
    assert (resumed.returncode, resumed.stderr) == (0, "")
    assert "\x1b" not in before + resumed.stdout
    assert (second.returncode, second.stderr.count("\n")) == (2, 1)
    assert "already running" in second.stderr
    assert not Path("twin/bot.db").exists()


def test_a_copy_of_a_saved_game_deals_other_cards_than_the_original_went_on_to(play):
    def next_deal():
        return play("/20/" + "s/n/" * 3).partition("Your bet")[2].partition("Round 2")[0]

    play("10/", "--players", "Ann,Bob")
    shutil.copy(FILE, "copy")
    seen = next_deal()
    shutil.copy("copy", FILE)
    assert next_deal() != seen


def test_a_terminal_gets_colour_and_one_ctrl_c_pauses(play):
    play("10/", cards=["TS 9D TH 9C"])
    with on_terminal() as (game, talk):
        talk("", "[Y/n]")
        assert "\x1b[1;38;5;160;48;5;231m 10♥ \x1b[0m" in talk("\n", "su[r]render:")
        talk("\x03", "Paused.")
        assert game.wait(30) == 130
    assert "10S 10H" in piped("\n", PYTHONIOENCODING="ascii").stdout


def test_a_game_saved_by_an_earlier_release_goes_on_mid_hand(play):
    shutil.copy(released.file(12, "-play.db"), FILE)
    assert sql("SELECT played, staked FROM players") == [(1, 2500)]
    play("/s/")
    assert sql("SELECT played, staked FROM players") == [(2, 0)]
