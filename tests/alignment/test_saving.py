import os
import subprocess
import sys

import pytest

from melt_plugin.alignment import Alignment, Correspondence, check_output_path
from melt_plugin.common.errors import InputError

ALIGNMENT = Alignment([Correspondence("urn:a", "urn:b")])


def test_new_file_uses_umask_and_existing_file_keeps_mode(tmp_path):
    path = tmp_path / "out.rdf"
    previous_umask = os.umask(0o027)
    try:
        ALIGNMENT.save(path)
    finally:
        os.umask(previous_umask)
    assert path.stat().st_mode & 0o777 == 0o640
    path.chmod(0o604)
    ALIGNMENT.save(path.as_uri())
    assert path.stat().st_mode & 0o777 == 0o604
    assert list(tmp_path.iterdir()) == [path]


def test_failed_save_preserves_existing_file(tmp_path):
    (path := tmp_path / "out.rdf").write_text("old")
    with pytest.raises(InputError):
        Alignment([Correspondence("a", "b", confidence=float("inf"))]).save(path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_save_writes_through_symlink(tmp_path):
    (link := tmp_path / "latest.rdf").symlink_to("run.rdf")
    ALIGNMENT.save(link)
    assert link.is_symlink()
    assert (tmp_path / "run.rdf").read_bytes() == ALIGNMENT.to_xml()


def test_save_to_stdout_appends_to_redirected_file(tmp_path):
    command = [sys.executable, "-c", "from melt_plugin.alignment import *; Alignment().save('/dev/stdout')"]
    assert subprocess.check_output(command) == Alignment().to_xml()
    (log := tmp_path / "log").write_bytes(b"before\n")
    with log.open("ab") as stream:
        subprocess.run(command, stdout=stream, check=True)
    assert log.read_bytes() == b"before\n" + Alignment().to_xml()


def test_invalid_output_path_raises_and_leaves_no_files(tmp_path):
    (source := tmp_path / "source.ttl").write_text("graph")
    (link := tmp_path / "link.rdf").symlink_to(source)
    for path, cause in (
        (tmp_path, "names a directory"),
        (f"{tmp_path}/new/", "names a directory"),
        (tmp_path / "absent" / "out.rdf", "directory does not exist"),
        (source / "out.rdf", "cannot be written"),
        (link, "also an input"),
    ):
        with pytest.raises(InputError, match=cause):
            check_output_path(path, inputs=[source.as_uri()])
    check_output_path(tmp_path / "out.rdf")
    assert sorted(tmp_path.iterdir()) == [link, source]
