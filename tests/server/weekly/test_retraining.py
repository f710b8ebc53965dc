from sayso.server.weekly.clock import Clock
from sayso.server.workspace.versions import training, versions
from tests.tickets import tickets


def rows(**counts):
    return [[one["text"], one["label"]] for one in tickets(**counts)]


def test_enough_new_labels_train_a_version_that_is_proposed_and_not_deployed(project, upload, run_jobs, call, ann):
    clock, old, new = Clock(), rows(billing=20, login=20), rows(delivery=45)

    def settle():
        for _ in range(3):
            clock.start_due_jobs()
            run_jobs()
        return call("GET", "/projects/shop/weekly").json()

    upload("text,label", *old)
    upload("text,label", *new[25:], *rows(login=5), split="test")
    first = training.start_training(project, preset="fast")
    run_jobs()
    first.refresh_from_db()
    versions.deploy(first)
    call("PUT", "/projects/shop/weekly", {"watch": False, "retrain_after": 3}, status=400)
    call("PUT", "/projects/shop/weekly", {"watch": False, "retrain_after": 20}, status=200)

    upload("text,label", *old, *new[:19])
    assert (settle()["new_labels"], project.versions.count()) == (19, 1)
    upload("text,label", *new[19:25])
    proposal = settle()["proposal"]
    assert (proposal["version"], proposal["against"], proposal["verdict"]) == (2, 1, "better")
    project.refresh_from_db()
    assert (project.deployed.number, project.versions.count()) == (1, 2)
    assert [alert.title for alert in project.alerts.all()] == ["Version 2 is better, and is ready to deploy"]
    assert "Deploy version 2" in ann.get("/projects/shop/weekly").text

    versions.delete_version(project.versions.get(number=2))
    assert settle()["proposal"] is None and project.versions.count() == 1
