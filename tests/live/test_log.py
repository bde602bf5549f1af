import logging
import zipfile
from pathlib import Path

import pytest
from screens import FIRST, SECOND, watching

from combotui.exporter import steam
from combotui.live import bugreport, doctor
from combotui.live.log import MAX_BYTES, log_path, report_fault, start_logging
from combotui.planner.advisor import Advisor
from combotui.tui.workers import feeds


@pytest.fixture
def log():
    handler = start_logging()
    yield log_path()
    logging.getLogger("combotui").removeHandler(handler)
    handler.close()


@pytest.mark.parametrize(("owner", "name"), [(feeds, "parse_state"), (Advisor, "stages")], ids=["watcher", "worker"])
async def test_a_fault_in_a_thread_is_logged_and_shown_and_the_watching_goes_on(path, log, monkeypatch, owner, name):
    async with watching(path) as viewer:
        with monkeypatch.context() as broken:
            broken.setattr(owner, name, lambda *_, **__: 1 / 0)
            path.write_text(FIRST.to_json())
            await viewer.sees("internal error: ZeroDivisionError")
        assert "Traceback" in log.read_text()
        path.write_text(SECOND.to_json())
        await viewer.sees("PLACE")
        assert "internal error" not in viewer.text


def test_the_log_stays_small(log):
    for _ in range(100):
        report_fault(ValueError("x" * 10_000))
    sizes = [file.stat().st_size for file in log.parent.iterdir()]
    assert (len(sizes), max(sizes) <= MAX_BYTES) == (2, True)


def test_a_log_that_cannot_be_written_says_nothing(log, capsys):
    log.parent.touch()
    assert "internal error" in report_fault(ValueError())
    assert capsys.readouterr().err == ""


def test_the_doctor_names_the_log_and_bundles_it_without_the_home_folder(tmp_path, log):
    report_fault(ValueError(f"in {Path.home() / 'secret'}"))
    findings = doctor.examine(steam.find_game())
    assert findings[-1].text == str(log)
    bugreport.write(tmp_path / "report.zip", None, findings)
    assert "ValueError: in <home>" in zipfile.ZipFile(tmp_path / "report.zip").read(log.name).decode()
