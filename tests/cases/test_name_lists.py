"""A text file of case names as a suite."""

import pytest

NAMES = "c2c/f32/8\nr2c/f64/3x2/array=3x2/axes=1,0\nc2c/f32/4+r2c/f64/9\n"


@pytest.fixture
def listed(fftcheck, tmp_path):
    def run(content, name="mine.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return fftcheck("list", "--suite", name)

    return run


def test_what_list_prints_is_a_suite(fftcheck, listed):
    names = fftcheck("list", "--suite", "features", "--suite", "arrays").stdout
    assert len(names.split()) > 1000 and listed(names).stdout == names


@pytest.mark.parametrize(
    "content",
    [
        NAMES.rstrip(),
        NAMES.upper(),
        NAMES.replace("\n", "\r"),
        NAMES.replace("\n", "\r\n").encode("utf-8-sig"),
        NAMES.replace("\n", "\r\n").encode("utf-16"),
        NAMES.rstrip().encode("utf-16-be"),
        NAMES.replace("\nr2c", "\n\ufeffr2c"),
        "\n# {mine}\n// [too]\n" + NAMES.replace("\n", "  # why\n\n\t"),
        NAMES.replace("\n", " // why\n"),
        ("# café\n" + NAMES).encode("latin-1"),
    ],
)
def test_it_is_read_as_people_save_it(listed, content):
    assert listed(content).stdout == NAMES


def test_its_name_plays_no_part_and_it_can_be_included(listed):
    assert listed(NAMES, "names.json").stdout == NAMES
    assert listed('{"include": "names.json"}', "all.json").stdout == NAMES


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("# mine\r\n\r\nc2c/f32/8\r\nc2c/f32/8/inplce\r\n", "mine.txt, line 4: "),
        ("c2x/f32/8\n", "mine.txt, line 1: "),
        ("c2c/f32/8\n\0c2c/f32/9\n", "line 2: "),
        ("# nothing yet\n", "is empty"),
        ("", "is empty"),
    ],
)
def test_a_mistake_is_refused_with_its_line(listed, content, words):
    done = listed(content)
    assert done.code == 2 and words in done.stderr


@pytest.mark.parametrize("name", ["mine.json", "mine.txt"])
@pytest.mark.parametrize(
    "content",
    ['["c2c/f32/8"', '// mine\n{"cases": [}', '"cases": []}', "/* open", '# mine\n["c2c/f32/8"]'],
)
def test_broken_json_keeps_its_error(listed, name, content):
    done = listed(content, name)
    assert done.code == 2 and "is not valid JSON at line" in done.stderr


def test_other_text_in_a_json_file_is_broken_json(listed):
    assert "is not valid JSON at line" in listed("cases: [c2c/f32/8]", "mine.json").stderr
