# SPDX-License-Identifier: MIT
"""In the sanitized build, a leak fails a window test."""

import subprocess
from contextlib import nullcontext

import pytest

from rigs.penstock import PROJECT
from runner.loading import local_pipeline

LEAKING = """
#include <penstock-plugin.h>
#include <stdlib.h>

static const char *run (PenstockCall *call) {
  call->result = (PenstockValue) { PENSTOCK_BOOLEAN, malloc (77) != NULL };
  return NULL;
}

static const PenstockFunction functions[] = { { "lose", .run = run }, { NULL } };
const PenstockPlugin penstock_plugin = { PENSTOCK_PLUGIN_VERSION, functions };
"""


@pytest.mark.parametrize("closes", [False, True])
def test_a_plugin_that_leaks_is_noticed(penstock, designer, tmp_path, closes):
    compiler = ["cc", "-shared", "-fPIC", f"-I{PROJECT / 'include'}", "-xc", "-"]
    subprocess.run([*compiler, "-o", tmp_path / "leaking.so"], input=LEAKING, text=True, check=True)
    pipeline = local_pipeline(tmp_path, {"t": {"columns": {"v": "lose()"}}}, [{}] * 10)
    failure = pytest.raises(AssertionError, match=r"Direct leak .*\n.*\n.*leaking\.so")
    with (
        failure if penstock.is_sanitized else nullcontext(),
        designer(pipeline, "--plugins", tmp_path) as window,
    ):
        window.wait_for_row(1, ["true"])
        if closes:
            window.close()
