"""Our .npy reader and writer against NumPy's."""

import itertools
import os
import pickle
import subprocess

import numpy as np
import pytest
from support import BUILD


def copy(source):
    target = source.with_name("copy.npy")
    command = [BUILD / "tests" / "npy_copy", source, target]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False), target


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "complex64", "complex128"])
def test_every_order_and_version_reads_as_numpy_reads_it(tmp_path, dtype):
    random = np.random.default_rng(1)
    source = tmp_path / "a.npy"
    shapes = [(), (5,), (3, 1, 4, 2), (70, 301)]
    for shape, order, endian, version in itertools.product(shapes, "CF", "<>", (1, 2, 3)):
        values = random.normal(size=shape)
        if dtype.startswith("complex"):
            values = values + 1j * random.normal(size=shape)
        array = np.array(values, dtype=np.dtype(dtype).newbyteorder(endian), order=order)
        with source.open("wb") as file:
            np.lib.format.write_array(file, array, version=(version, 0))
        done, target = copy(source)
        assert (done.stdout, done.stderr) == (dtype, "")
        np.testing.assert_array_equal(np.load(target), array.astype(dtype), strict=True)


def test_every_half_value_survives(tmp_path):
    array = np.arange(65536, dtype=np.uint16).view(np.float16)
    np.save(tmp_path / "a.npy", array)
    np.testing.assert_array_equal(np.load(copy(tmp_path / "a.npy")[1]), array, strict=True)


def save_twice(file):
    np.save(file, np.ones(3))
    np.save(file, np.ones(3))


def save_header_of_a_huge_array(file):
    header = {"descr": "<c16", "fortran_order": False, "shape": (2**20, 2**20)}
    np.lib.format.write_array_header_1_0(file, header)


@pytest.mark.parametrize(
    ("save", "words"),
    [
        (lambda file: np.savez(file, np.ones(3)), ".npz"),
        (lambda file: pickle.dump(np.ones(3), file), "pickle"),
        (lambda file: np.savetxt(file, np.ones(3)), "not a .npy file"),
        (lambda file: np.save(file, np.array([{}], dtype=object)), "pickled Python objects"),
        (lambda file: np.save(file, np.arange(3)), "integers"),
        (lambda file: np.save(file, np.ones(3, dtype=bool)), "booleans"),
        (lambda file: np.save(file, np.ones(3, dtype=[("re", "f4"), ("im", "f4")])), "fields"),
        (save_twice, "data follows the array"),
        (save_header_of_a_huge_array, "cut off"),
    ],
)
def test_other_files_are_refused_by_name(tmp_path, save, words):
    source = tmp_path / "a.npy"
    with source.open("wb") as file:
        save(file)
    done, target = copy(source)
    assert done.returncode == 2
    assert f"'{source}'" in done.stderr
    assert words in done.stderr.replace(str(source), "")
    assert not target.exists()


def test_an_oversized_array_is_refused_before_it_is_allocated(tmp_path):
    source = tmp_path / "a.npy"
    with source.open("wb") as file:
        header = {"descr": "<f2", "fortran_order": False, "shape": (2**33,)}
        np.lib.format.write_array_header_1_0(file, header)
        file.truncate(file.tell() + 2**34)  # sparse
    done, _ = copy(source)
    source.unlink()
    assert "64.0 GiB as doubles, above the limit of 32.0 GiB" in done.stderr


def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "a.npy")
    assert "is a pipe or a device" in copy(tmp_path / "a.npy")[0].stderr
