"""Each back end names the code that a case used, and leaves out what varies freely."""

import pytest


def paths_by_case(fftcheck, backend, *cases):
    run = fftcheck.run("--backend", backend, *cases)
    if run.code == 3:
        pytest.skip(f"needs a device for {backend}")
    assert run.code == 0, run.stdout
    return [set(run.results[case]["paths"]) for case in cases]


def test_fftw_names_its_solvers(fftcheck):
    cases = ["c2c/f32/10007", "c2c/f32/10007/seed=3", "c2c/f32/64"]
    prime, again, small = paths_by_case(fftcheck, "fftw", *cases)
    assert prime == again
    assert any("rader" in path or "bluestein" in path for path in prime - small)
    assert not any("10007" in path for path in prime)


def test_vkfft_names_its_plan(fftcheck):
    cases = ["c2c/f32/64/inplace", "c2c/f32/1019/inplace"]
    radix, chirp = paths_by_case(fftcheck, "vkfft-vulkan", *cases)
    assert "c2c f32, contiguous axis, pass 1 of 1" in radix
    assert any("Bluestein" in path for path in chirp)
    assert not any("Bluestein" in path for path in radix)


def test_clfft_names_the_kinds_of_its_kernels(fftcheck):
    # A plan that clFFT has in its cache compiles nothing, and must have its paths all the same.
    cases = ["c2c/f32/16", "c2c/f32/16/seed=3", "c2c/f32/25"]
    run = fftcheck.run("--backend", "clfft", "--jobs", 1, *cases)
    if run.code == 3:
        pytest.skip("needs a device for clfft")
    first, again, other = (set(run.results[case]["paths"]) for case in cases)
    assert first == again
    assert any("Rad5" in path for path in other - first)
