import os
import subprocess
import zipfile

import pytest
import requests

pytestmark = pytest.mark.database

TEXTS = {"texts": ["Far too tight."], "scores": True}


def test_a_backup_in_the_middle_of_an_upload_restores_whole(
    postgres, start_server, cli, victim, tickets, two_models, rows_file, pause_after, meanwhile, tmp_path
):
    rows = victim.api("GET", f"{tickets}/rows").json()
    backup, home = tmp_path / "backup.zip", tmp_path / "restored"
    with pause_after('INSERT INTO "workspace_rowlabel"') as wait:
        upload = meanwhile(victim.api, "POST", f"{tickets}/uploads", files=rows_file(10, start=100))
        wait()
        victim.run("backup", backup)
    assert upload.result().status_code == 201
    assert backup.stat().st_mode & 0o077 == 0

    assert "not empty" in cli("restore", backup, "--home", victim.home, env=victim.env, status=2).stderr
    database = {"SAYSO_DATABASE_URL": postgres.new_database()} if postgres else {}
    if postgres:
        assert "holds a workspace" in cli("restore", backup, "--home", home, env=victim.env, status=2).stderr
    cut = tmp_path / "cut.zip"
    cut.write_bytes(backup.read_bytes()[:-100])
    assert "damaged" in cli("restore", cut, "--home", home, env=os.environ | database, status=2).stderr
    with zipfile.ZipFile(backup, "a") as archive:
        archive.writestr("../escaped", "x")
    cli("restore", backup, "--home", home, env=os.environ | database)
    assert not list(tmp_path.rglob("escaped"))

    restored = start_server(home=home, env=database)
    restored.key = victim.key
    assert restored.api("GET", f"{tickets}/rows").json() == rows
    answers = [server.api("POST", f"{two_models}/predict", json=TEXTS).json() for server in (restored, victim)]
    assert answers[0] == answers[1]
    assert (home / "secret.key").read_bytes() != (victim.home / "secret.key").read_bytes()
    restored.stop()


def test_a_backup_gives_no_way_in(postgres, start_server, tmp_path):
    server = start_server(env={"SAYSO_ADMIN_PASSWORD": "a long enough password"})
    with requests.Session() as browser:
        token = browser.get(f"{server.url}/sign-in").cookies["csrftoken"]
        form = {"username": "admin", "password": "a long enough password", "csrfmiddlewaretoken": token}
        browser.post(f"{server.url}/sign-in", form)
    server.run("backup", tmp_path / "backup.zip")
    server.stop()
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        [dump] = map(archive.read, archive.namelist())
    if postgres:
        dump = subprocess.check_output(["pg_restore", "--file=-"], input=dump)
    assert b"admin" in dump
    assert browser.cookies["sessionid"].encode() not in dump


def test_a_folder_that_is_no_workspace_is_not_backed_up(cli, tmp_path):
    assert "no workspace" in cli("backup", tmp_path / "backup.zip", "--home", tmp_path / "typo", status=2).stderr
    assert not list(tmp_path.iterdir())
