"""Messages give an element's place by its indices."""

import numpy as np


def test_a_wrong_element_is_named_by_its_indices(fftcheck, tmp_path):
    x = np.random.default_rng(1).uniform(-1, 1, (2, 6, 40))
    y = np.fft.rfft2(x)
    y[1, 3, 17] += 1
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "y.npy", y)
    done = fftcheck("check", "r2c/f64/6x40/batch=2", "--input", "x.npy", "--output", "y.npy")
    assert "worst at element [3, 17] of batch item 1" in done.stdout


def test_a_report_names_it_so_too(fftcheck):
    run = fftcheck.run_faulty("unwritten,first=80", "r2c/f32/6x40")
    shown = fftcheck("report", run.folder).stdout
    assert "from element [3, 17] of batch item 0" in shown
    assert "at element [3, 17]" in shown
