import pytest

from bot.cli import main
from tests.cli.verify.rounds import as_lines


@pytest.fixture
def verify(tmp_path, capsys):
    """Check bytes, text, a transcript or a log's lines. Return the exit status and the output."""

    def call(content):
        if isinstance(content, dict | list):
            content = as_lines([content] if isinstance(content, dict) else content)
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["verify", str(tmp_path / "file")])
        out, err = capsys.readouterr()
        assert not (out if status == 2 else err)
        return status, out + err

    return call
