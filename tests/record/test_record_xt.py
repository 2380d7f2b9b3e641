"""cuFFT's and hipFFT's calls get the right cases: on a stub, and on a GPU if there is one."""

import pytest
from record.recorded import build, record_script

PLANNERS = {
    "plan('Plan1d', 12, C2C, 3), 'ExecC2C', noise(), noise()": "c2c/f32/12/batch=3",
    "plan('Plan2d', 3, 6, R2C), 'ExecR2C', noise()": "r2c/f32/3x6/inplace",
    "plan('Plan3d', 2, 3, 5, Z2D), 'ExecZ2D', spectrum('f8'), noise('f8')": "c2r/f64/2x3x5",
    "plan('PlanMany', 2, [3, 4], [9, 6], 2, 40, [3, 4], 1, 12, Z2Z, 2), 'ExecZ2Z', noise('f8'),"
    " noise('f8'), 1": "c2c/f64/3x4/inverse/batch=2/istride=12x2/idist=40",
    "plan('MakePlan1d', 10, C2R, 2, work), 'ExecC2R', spectrum()": "c2r/f32/10/inplace/batch=2",
    "plan('MakePlan2d', 4, 7, D2Z, work), 'ExecD2Z', noise('f8'), noise('f8')": "r2c/f64/4x7",
    "plan('MakePlan3d', 2, 3, 4, C2C, work), 'XtExec', noise()": "c2c/f32/2x3x4/inplace",
    # Without embeds, the strides and distances count for nothing.
    "plan('MakePlanMany', 1, [8], None, 5, 77, None, 3, 99, C2C, 2, work), 'ExecC2C', noise(),"
    " noise()": "c2c/f32/8/batch=2",
    "plan('MakePlanMany64', 1, wide(14), wide(14), 3, 1, wide(8), 1, 9, R2C, 3, work), 'ExecR2C',"
    " noise(), noise()": "r2c/f32/14/batch=3/istride=3/idist=1/odist=9",
    "plan('XtMakePlanMany', 1, wide(16), None, 1, 1, R_16F, None, 1, 1, C_16F, 2, work, C_16F),"
    " 'XtExec', noise('f2'), noise('f2')": "r2c/f16/16/batch=2",
    "plan('XtMakePlanMany', 2, wide(4, 6), wide(4, 4), 1, 1, C_64F, wide(4, 8), 1, 1, R_64F, 1,"
    " work, C_64F), 'XtExec', spectrum('f8'), None, 1": "c2r/f64/4x6/inplace",
}
EVERY_PLANNER = "\n".join(f"run({call})" for call in PLANNERS)


@pytest.fixture(params=["cufft", "hipfft"])
def stub(request, tmp_path):
    flags = ["-shared", "-fPIC", *(["-DHIP"] if request.param == "hipfft" else [])]
    build(tmp_path, "xt_stub.c", *flags, name="fft.so")
    build(tmp_path, "xt_stub.c", *flags, "-DRUNTIME", name="runtime.so")
    return {"XT_STUB": str(tmp_path / request.param)}


def test_every_planner(fftcheck, stub):
    run = record_script(fftcheck, "xt_calls", EVERY_PLANNER, flags=[], env=stub)
    assert (run.code, run.counts, run.unexpressed) == (0, dict.fromkeys(PLANNERS.values(), 1), {})


def test_each_use_of_a_busy_plan_keeps_its_own_count(fftcheck, stub):
    script = """
        handle, x, y = plan("Plan1d", 8, C2C, 1), noise(), noise()
        for _ in range(1000):
            run(handle, "ExecC2C", x, y)
            run(handle, "ExecC2C", x, y, 1)
        assert xt("ExecC2C", handle, x, None, 1) == 4
    """
    run = record_script(fftcheck, "xt_calls", script, flags=[], env=stub)
    assert run.counts == {"c2c/f32/8": 1000, "c2c/f32/8/inverse": 1001}
    assert "status 4 in 1 of 1001 executions" in run.stderr


def test_every_planner_on_a_gpu(fftcheck):
    if fftcheck.run("c2c/f32/4", "--backend", "cufft").code == 3:
        pytest.skip("needs an NVIDIA GPU")
    run = record_script(fftcheck, "xt_calls", EVERY_PLANNER)
    assert (run.code, run.counts) == (0, dict.fromkeys(PLANNERS.values(), 1)), run.stderr
    assert f"executions: {len(PLANNERS)} passed" in run.stderr


def test_what_is_set_on_a_plan_changes_its_case(fftcheck, stub):
    script = """
        one, other, x = plan("Plan1d", 8, C2C, 1), plan("Plan1d", 6, C2C, 1), noise()
        run(one, "ExecC2C", x)
        xt("XtSetCallback", one, None, 0, None)
        run(one, "ExecC2C", x)
        xt("XtClearCallback", one, 0)
        run(one, "ExecC2C", x)
        run(one, "ExecC2C", x, noise(), 1)
        xt("ExtPlanScaleFactor", other, ctypes.c_double(0.375))
        run(other, "ExecC2C", x)
        run(plan("Plan1d", 64, C2C, 1), "XtExecDescriptor", x)
        xt("Destroy", one)
        run(one, "ExecC2C", x)
    """
    run = record_script(fftcheck, "xt_calls", script, flags=[], env=stub)
    assert run.counts == {
        "c2c/f32/8/inplace": 2,
        "c2c/f32/8/inverse": 1,
        "c2c/f32/6/inplace/scale=0.375": 1,
    }
    callback, spread, unknown = run.unexpressed.values()
    assert "callback" in callback and "several GPUs" in spread and "not recorded" in unknown


def test_checks_follow_the_stream_and_the_status(fftcheck, stub):
    script = """
        point = plan("Plan1d", 1, Z2Z, 1)
        run(point, "ExecZ2Z", noise("f8"), noise("f8"))
        assert xt("ExecZ2Z", point, noise("f8"), None, -1) == 4
        xt("SetStream", point, 1)
        run(point, "ExecZ2Z", noise("f8"), noise("f8"))
        run(plan("Plan1d", 8, C2C, 1), "ExecC2C", noise(), noise())
    """
    run = record_script(fftcheck, "xt_calls", script, env=stub)
    assert run.code == 1
    for words in [
        "c2c/f64/1: status 4 in 1 of 3 executions",
        "Checked 3 of 4 executions: 1 passed",
        "1 execution could not be checked: it was captured into a graph",
        # No worker can load the stub, so nothing shows that the fault is the library's.
        "The cause is not known: c2c/f32/8",
        "The call could not be tried outside the program",
    ]:
        assert words in run.stderr
