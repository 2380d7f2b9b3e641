"""The standalone programs of docs/findings.md still show what that page says."""

import os
import subprocess

from support import ROOT, other_version, pocl_environment


def test_vkfft_is_wrong_on_pocl_7_and_right_on_pocl_6(tmp_path):
    headers = other_version("vkfft-1.3.4") / "usr/include"
    program = tmp_path / "vkfft"
    build = ["c++", "-std=c++17", "-w", "-DVKFFT_BACKEND=3", f"-I{headers}", f"-I{headers}/vkFFT"]
    source = ROOT / "docs/findings/vkfft.cpp"
    subprocess.run([*build, source, "-o", program, "-lOpenCL", "-lfftw3l"], check=True)

    def exit_code(version):
        command = [program, "size=97", "doublePrecision=1"]
        env = {**os.environ, **pocl_environment(version)}
        return subprocess.run(command, env=env, check=False).returncode

    assert (exit_code("6.0"), exit_code("7.1")) == (0, 1)
