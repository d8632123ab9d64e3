# SPDX-License-Identifier: MIT
"""The harnesses, on what Druid's manual promises."""


def test_the_engine_evaluates_and_rejects(druid):
    requests = [{"expression": e, "records": ['{"n": 7}']} for e in ["n / 2", "n +"]]
    good, bad = druid.engine.ask(requests)
    assert good == {"results": [{"values": [3]}]}
    assert "rejected" in bad


def test_the_engine_runs_what_the_planner_plans(druid):
    source = """EXTERN('{"type": "inline", "data": "{}"}', '{"type": "json"}')"""
    sql = f"SELECT n / 2 AS half FROM TABLE({source}) EXTEND (n BIGINT) WHERE n > 1"
    [plan] = druid.planner.ask([{"sql": sql}])
    [answer] = druid.engine.ask([plan | {"records": ['{"n": 7}', '{"n": 1}']}])
    assert answer == {"results": [{"values": [3]}, {"values": []}]}
