import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256

import numpy as np
import pandas as pd
import pytest
from line_rig import Service, wait_for
from prometheus_client.parser import text_string_to_metric_families

import weldwise
from weldwise import line, spot
from weldwise.errors import InputError, WeldwiseError
from weldwise.line.errors import ConflictError, NotFoundError, UnavailableError
from weldwise.line.settings import Settings

TOKEN = "a-token-for-these-tests"


def metric(client, name, **labels):
    families = text_string_to_metric_families(client.http.get("/metrics").text)
    found = (
        s.value
        for family in families
        for s in family.samples
        if s.name == name and labels.items() <= s.labels.items()
    )
    return sum(found)


def test_the_answer_is_that_of_classify_and_is_stored(serve, db, model, welds, as_json):
    client, expected = serve(db=db), spot.classify(model, welds[:6]).to_dict("records")
    for number, row in enumerate(expected):
        told = {
            "weld": row["weld"],
            "gun": "G1",
            "program": "P",
            "part": "B",
            "time": "2026-03-02T07:00+01:00",
        }
        answer = client.http.post("/welds", content=as_json(number, **told)).json()
        assert row.items() <= answer.items()
        stored = client.http.get(f"/welds/{row['weld']}").json()
        assert answer.pop("repeat") is False
        assert answer.items() <= stored.items()
    assert stored["time"] == "2026-03-02T06:00:00+00:00"
    assert stored["fingerprint"] == sha256(model.read_bytes()).hexdigest()[:16]
    curve = weldwise.load(model).judge(welds[5]).curve
    np.testing.assert_allclose(stored["curve"]["resistance (µΩ)"], curve.values["resistance (µΩ)"], rtol=1e-4)
    assert metric(client, "weldwise_welds_total") == metric(client, "weldwise_answer_seconds_count") == 6


def test_a_repeat_gets_the_stored_verdict_and_other_samples_conflict(serve, db, body, as_json):
    client = serve(db=db)
    first = client.send("welds", body(0, gun="G1"))
    assert client.send("welds", as_json(0, gun="G1", part="later")) == first | {"repeat": True}
    with pytest.raises(ConflictError, match="other samples"):
        client.send("welds", body(1, weld="0", gun="G1"))
    assert client.weld("0")["reason"] == first["reason"]
    assert [(event["gun"], event["subject"]) for event in client.events("conflict")] == [("G1", "0")]
    assert not client.send("welds", body(1, weld="0", gun="G2"))["repeat"]
    with pytest.raises(InputError, match="Name the gun"):
        client.weld("0")
    assert client.weld("0", "G2")["gun"] == "G2"
    with pytest.raises(NotFoundError):
        client.weld("1")


def test_two_services_that_get_the_same_welds_at_once_store_each_once(serve, db, body):
    clients = [serve(db=db), serve(db=db)]
    sends = [
        (client, body(n, gun=f"G{n % 3}", part=f"B{n % 2}")) for n in range(30) for client in clients * 2
    ]
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(lambda send: send[0].send("welds", send[1]), sends))
    assert sum(not answer["repeat"] for answer in answers) == 30
    assert [gun["welds"] for gun in clients[0].guns()] == [10, 10, 10]
    assert [part["welds"] for part in clients[1].parts()] == [15, 15]


@pytest.mark.parametrize("name", ["a/b#1", "..", "50% ü?", "x'; --"])
def test_any_printable_id_can_be_fetched(serve, body, name):
    client = serve()
    client.send("welds", body(weld=name))
    assert client.weld(name)["weld"] == name


def test_a_malformed_message_is_recorded_and_spoils_no_other(serve, db, body, welds):
    client = serve(db=db)
    only_current = {"current (kA)": welds[0].channels["current (kA)"]}
    bodies = [body(0), b"\x00\xff{", line.encode(only_current, weld="half", gun="G", rate_hz=1e4), body(1)]
    with ThreadPoolExecutor(4) as pool:
        responses = list(pool.map(lambda content: client.http.post("/welds", content=content), bodies))
    assert [response.status_code for response in responses] == [200, 422, 422, 200]
    assert "voltage" in responses[2].json()["detail"]
    assert {event["subject"] for event in client.events("malformed")} == {"", "half"}
    assert client.http.get("/welds?since=yesterday").json()["detail"].startswith("query.since")
    assert client.http.get("/welds?gnu=G1").status_code == 422


def test_broken_signals_still_get_a_stored_verdict(serve, welds):
    client, channels = serve(), welds[0].channels
    cases = {
        "no weld": {name: 0 * values for name, values in channels.items()},
        "sensor fault": channels | {"voltage (V)": np.full(len(welds[0].time), np.inf)},
        "review": {name: np.r_[values, 0 * values, 0 * values, values] for name, values in channels.items()},
    }
    for verdict, signals in cases.items():
        assert client.send("welds", line.encode(signals, weld=verdict, rate_hz=1e4))["verdict"] == verdict
    assert "holds 2 welds" in client.weld("review")["reason"]
    assert client.chart("")["points"] == []


def test_a_part_with_too_few_welds_is_flagged(serve, db, body, welds):
    client = serve(db=db, part_welds=2, wait=0.1)
    client.expect("never welded", 1)
    idle = {name: 0 * values for name, values in welds[0].channels.items()}
    for message in (
        *(body(n, part="whole") for n in (0, 1)),
        *(body(n, part="told", part_welds=3) for n in (2, 3)),
        *(body(4, part="misfired") for _ in range(2)),
        line.encode(idle, weld="idle", part="misfired", rate_hz=1e4),
    ):
        client.send("welds", message)
    short = {"never welded": 0, "told": 2, "misfired": 1}
    wait_for(lambda: {event["subject"] for event in client.events("short part")} >= short.keys(), "the flags")
    wait_for(lambda: {part["part"]: part["welds"] for part in client.parts("short")} == short, "the list")
    client.send("welds", body(5, part="told"))
    assert {part["part"] for part in client.parts("complete")} == {"whole", "told"}


def test_a_part_is_open_while_it_is_being_welded(serve, body):
    client = serve(part_welds=2)
    client.send("welds", body(part="B"))
    assert client.parts()[0]["status"] == "open"


def test_the_model_is_chosen_by_program_then_gun(serve, model, band_model, body, tmp_path):
    own = shutil.copy(model, tmp_path / "own.weld")
    client = serve([model], guns={"R*": band_model}, programs={"P7": own})
    cases = [("G1", "P1"), ("R2", "P1"), ("R2", "P7")]
    answers = [
        client.send("welds", body(n, gun=gun, program=program)) for n, (gun, program) in enumerate(cases)
    ]
    assert [answer["model"] for answer in answers] == ["spot", "band", "own"]
    with pytest.raises(InputError, match="No spot model is served for gun 'G1'"):
        serve([], guns={"R*": band_model}).send("welds", body(gun="G1"))
    with pytest.raises(InputError, match="could judge any weld"):
        serve([model, band_model])


def test_a_new_model_file_takes_over_without_a_lost_request(serve, model, band_model, body, tmp_path):
    path = tmp_path / "live.weld"
    shutil.copy(model, path)
    client, answers = serve(path), []

    def send():
        answers.append(client.send("welds", body(len(answers)))["fingerprint"])
        return answers[-1]

    old = send()
    path.write_bytes(band_model.read_bytes()[:500])
    wait_for(
        lambda: send() and any("stays in use" in event["detail"] for event in client.events("model")),
        "the fault",
    )
    assert set(answers) == {old}
    shutil.copy(band_model, path)
    wait_for(lambda: send() != old, "the new model")
    assert answers[-1] == client.models()[0]["fingerprint"] == sha256(path.read_bytes()).hexdigest()[:16]
    assert client.guns()[0]["welds"] == len(answers)


def test_study_and_thermal_models_answer_as_in_python(serve, model, tmp_path):
    trials = pd.DataFrame({"current (A)": np.arange(100.0, 120)})
    table = trials.assign(
        **{"UTS (MPa)": 2 * trials["current (A)"] + np.random.default_rng(0).normal(size=20)}
    )
    weldwise.fit(table, "UTS", factors="current", model="linear", output=tmp_path / "study.weld")
    seams = weldwise.thermal.simulate(welds=3, sections=2)
    weldwise.thermal.train(seams.profiles, seams.hardness, model="mean", output=tmp_path / "seam.weld")
    client = serve([model, tmp_path / "study.weld", tmp_path / "seam.weld"])
    assert [found["kind"] for found in client.models()] == ["spot", "study", "thermal"]
    for name, rows, expected in (
        ("study", trials[:2], weldwise.predict(tmp_path / "study.weld", trials[:2])),
        ("seam", seams.profiles, weldwise.thermal.predict(tmp_path / "seam.weld", seams.profiles).table),
    ):
        answer, numbers = (
            pd.DataFrame(client.predict(name, rows.to_dict("records"))["rows"]),
            expected.select_dtypes("number"),
        )
        pd.testing.assert_frame_equal(answer[numbers.columns], numbers, check_dtype=False)
    with pytest.raises(InputError, match="current"):
        client.predict("study", [{"speed": 1}])
    with pytest.raises(InputError, match="POST /welds"):
        client.predict("spot", [{"a": 1}])


def test_the_docs_need_no_other_site(serve):
    http = serve(token=TOKEN).http
    links = re.findall(r"(?:src=|href=|url: )[\"']([^\"']+)", http.get("/docs").text)
    assert len(links) >= 3
    assert all(re.match(r"/\w", link) and http.get(link).status_code == 200 for link in links)
    document = http.get("/openapi.json")
    assert (
        "rate_hz"
        in document.json()["paths"]["/welds"]["post"]["requestBody"]["content"]["application/json"]["schema"][
            "required"
        ]
    )
    assert "#/$defs" not in document.text


def test_only_loopback_goes_without_a_token():
    assert Settings().host == "127.0.0.1"
    for host in ("0.0.0.0", "::", "", "line.example"):
        with pytest.raises(InputError, match="needs a token"):
            Settings(host=host)
    assert TOKEN not in repr(Settings(host="0.0.0.0", token=TOKEN))
    with pytest.raises(InputError, match="easy to guess"):
        Settings(token="")


def test_the_token_guards_all_but_health_and_docs(serve, body):
    client = serve(token=TOKEN)
    for headers in ({}, {"Authorization": f"Bearer {TOKEN}x"}):
        assert client.http.post("/welds", content=body(), headers=headers).status_code == 401
        assert {client.http.get(path, headers=headers).status_code for path in ("/welds", "/metrics")} == {
            401
        }
    assert client.http.get("/health").json() == {"status": "ok", "problems": []}
    assert not client.send("welds", body())["repeat"]


def test_without_a_token_other_sites_are_refused(serve):
    client = serve()
    for headers, status in (
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example"}, 403),
        ({"Origin": client.url}, 200),
    ):
        assert client.http.post("/dressings", json={"gun": "G"}, headers=headers).status_code == status


def test_tls(serve, body, certificate):
    client = serve(cert=certificate[0], key=certificate[1])
    assert client.url.startswith("https://")
    assert client.send("welds", body())["weld"] == "0"
    with line.Client(client.url) as wary, pytest.raises(UnavailableError, match="CERTIFICATE"):
        wary.health()
    with pytest.raises(InputError, match="Cannot use the certificate"):
        serve(cert=certificate[1])


def test_a_body_past_the_limit_is_refused_with_or_without_its_length(serve, body):
    client = serve(max_body=0.01)
    for path in ("/welds", "/labels"):
        for content in (body(), iter([body()[:9000], body()[9000:]])):
            response = client.http.post(path, content=content)
            assert (response.status_code, "--max-body" in response.text) == (413, True)


def test_overload_is_refused_at_once_and_stores_nothing(serve, body):
    client = serve(queue=2)
    with ThreadPoolExecutor(3) as pool, closing(sqlite3.connect(client.db, timeout=60)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        sent = [pool.submit(client.http.post, "/welds", content=body(number)) for number in range(3)]
        refused = wait_for(lambda: [one.result() for one in sent if one.done()], "a refusal")[0]
        assert client.http.get("/health").json()["status"]
        blocker.rollback()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    assert "more messages than it can take" in refused.text
    assert len(client.welds()) == sum(one.result().is_success for one in sent) < 3
    assert metric(client, "weldwise_refusals_total", status="503") >= 1


def test_a_signal_stops_it_cleanly_with_the_requests_under_way_answered(model, body, tmp_path):
    db = tmp_path / "v.db"
    with (
        Service(model, "--db", db) as service,
        line.Client(service.url) as client,
        ThreadPoolExecutor(4) as pool,
    ):
        sent = [pool.submit(client.send, "welds", body(number)) for number in range(60)]
        sent[5].result()
        assert service.stop() == 0
        answered = {one.result()["weld"] for one in sent if not isinstance(one.exception(), WeldwiseError)}
        assert service.log.endswith("Stopped.\n")
        assert "Traceback" not in service.log
    assert not db.with_name("v.db-wal").exists()
    assert set(line.verdicts(db)["weld"]) == answered


def test_bad_options_get_one_message(cli, model, serve, tmp_path):
    for options, cause in (
        (["--port", serve().url.rpartition(":")[2]], "Cannot listen"),
        (["--port", 70000], "--port is 70000"),
        (["--port", 0, "--gun", "G1"], "Write it like --gun 'G1="),
        (["--port", 0, "--db", tmp_path / "none" / "v.db"], "Cannot use the store"),
        (["--port", 0, "--db", model], "not a database"),
        (["--port", 0, "--db", "mysql://u:secret@127.0.0.1/x"], "--db is not understood"),
    ):
        outcome = cli("serve", model, "--db", tmp_path / "v.db", *options)
        assert (outcome.code, cause in outcome.err, "secret" in outcome.err) == (2, True, False), outcome.err
