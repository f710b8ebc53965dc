import json

from tests.server.weekly.feedback import charged_twice, dated, ordinary_weeks


def test_a_new_issue_in_the_third_week_is_one_alert_though_the_server_is_killed(
    start_server, review_archive, sample, receiver
):
    server = start_server("--webhook-allow", "127.0.0.1")
    project = server.imported_project("shop", review_archive)
    server.api("PUT", f"{project}/webhook", json={"url": receiver.url})
    first, second, third = ordinary_weeks(sample, 3, 80)
    third += dated(charged_twice(15), 2)

    def upload(items):
        file = ("week.jsonl", "\n".join(map(json.dumps, items)))
        return server.api("POST", f"{project}/uploads", files={"file": file}, data={"split": "unlabelled"}).json()

    def is_checked(last_day):
        check = server.api("GET", f"{project}/weekly").json()["last_check"]
        assert not check or check["job"]["status"] != "failed", server.log
        return check and check["last_day"] == last_day

    def alerts():
        return server.api("GET", f"{project}/alerts").json()["items"]

    upload(first + second)
    server.wait_for(lambda: is_checked("2026-10-18"))
    assert alerts() == []

    # This export overlaps the last, and the server dies before it has labelled it.
    assert upload(second + third)["upload"]["added"] == len(third)
    server.kill()
    server.start()
    # It dies again with the alert undelivered, as the receiver is not yet listening.
    server.wait_for(lambda: any(alert["attempts"] for alert in alerts()))
    server.kill()
    receiver.open()
    server.start()
    server.wait_for(lambda: alerts()[0]["delivery"] == "delivered")

    rows = server.api("GET", f"{project}/rows", params={"limit": 500}).json()["items"]
    assert len(rows) == len(first + second + third) and all(row["inference"]["version"] == 1 for row in rows)
    assert len(alerts()) == 1
    server.stop()
    [alert] = [request.json["alert"] for request in receiver.requests]
    assert alert["kind"] == "new-issue"
    assert {row["text"] for row in rows if row["id"] in alert["rows"]} >= set(charged_twice(15))
