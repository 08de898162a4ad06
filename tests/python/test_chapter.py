"""`report --chapter`, from the command to the files."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import breakeven
import numpy as np
import pytest
import stand_in_cupy
from comparing import compare

ROOT = Path(__file__).parents[2]
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
HOSTILE = "`</w:t>`{=openxml} <b>$x^2$ \\input{x} ![a](b) *|* &amp; 距离\n::: \x01T_x"
needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="it takes pandoc")


def command(*words):
    program = breakeven._native.program()
    return subprocess.run([program, "report", *words], capture_output=True, text=True)


def distance(*options, formats="md"):
    words = [ROOT / "results/h100", "--workloads=distance", "--chapter=4", "--out=thesis"]
    return command(*words, f"--formats={formats}", *options)


def part_of(path, name="document"):
    return ElementTree.fromstring(zipfile.ZipFile(path).read(f"word/{name}.xml"))


def text_of(element):
    return "".join(node.text or "" for node in element.iter(f"{W}t"))


def style_names(path):
    styles = part_of(path, "styles").iter(f"{W}style")
    return {style.get(f"{W}styleId"): style.find(f"{W}name").get(f"{W}val") for style in styles}


def used_styles(path):
    names = style_names(path)
    return {names[style.get(f"{W}val")] for style in part_of(path).iter(f"{W}pStyle")}


def test_the_readmes_chapter_is_what_the_program_writes():
    assert distance().returncode == 0
    for example in (ROOT / "results/h100").glob("**/chapter*"):
        made = Path("thesis") / example.relative_to(ROOT / "results/h100")
        assert made.read_text() == example.read_text()
    assert "no experiment of the author's own" in Path("thesis/chapter.md").read_text()
    assert "not measured on your machine" in Path("thesis/report.md").read_text()


@needs_pandoc
def test_the_word_file_is_native():
    assert distance("--lang=zh", formats="docx").returncode == 0
    body = part_of("thesis/chapter.docx")[0]
    assert text_of(body.find(f"{W}p")).startswith("第4章　欧氏距离")
    assert {"heading 1", "heading 2", "Figure", "Equation"} <= used_styles("thesis/chapter.docx")
    assert len([node for node in body.iter() if node.tag.endswith("}oMath")]) > 10
    assert 4 <= len(list(body.iter(f"{W}drawing"))) <= 9

    for table in body.iter(f"{W}tbl"):
        assert re.match(r"表 4-\d　", text_of(body[list(body).index(table) - 1]))
        borders = table.find(f"{W}tblPr/{W}tblBorders")
        assert [line.tag for line in borders] == [f"{W}top", f"{W}bottom"]
        assert table.find(f"{W}tr/{W}trPr/{W}tblHeader") is not None
    fields = [field.text.split() for field in body.iter(f"{W}instrText")]
    bookmarks = {mark.get(f"{W}name") for mark in body.iter(f"{W}bookmarkStart")}
    assert {field[1] for field in fields if field[0] == "SEQ"} >= {"图", "表", "公式"}
    assert set() < {field[1] for field in fields if field[0] == "REF"} <= bookmarks


@needs_pandoc
def test_a_template_keeps_its_styles_and_gains_those_that_it_lacks():
    if subprocess.check_output(["pandoc", "--version"]).startswith(b"pandoc 2"):
        pytest.skip("it takes pandoc 3")
    ours = Path(breakeven._native.program().decode()).parents[1] / "share/breakeven/word/en.docx"
    styles = (
        f'<w:styles xmlns:w="{W[1:-1]}"><w:style w:type="paragraph" w:default="1" w:styleId="a">'
        '<w:name w:val="Normal"/><w:rPr><w:rFonts w:eastAsia="仿宋"/></w:rPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="1"><w:name w:val="heading 1"/>'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style></w:styles>'
    )
    with zipfile.ZipFile(ours) as source, zipfile.ZipFile("学校 模板.docx", "w") as template:
        for name in source.namelist():
            template.writestr(name, styles if name == "word/styles.xml" else source.read(name))
    assert distance("--reference-doc=学校 模板.docx", formats="docx").returncode == 0
    assert {"heading 1", "Figure", "Table Caption"} <= used_styles("thesis/chapter.docx")
    made = zipfile.ZipFile("thesis/chapter.docx").read("word/styles.xml").decode()
    assert "仿宋" in made and "numPr" not in made and 'basedOn w:val="Normal"' not in made


@needs_pandoc
def test_a_users_names_and_code_stay_text(stand_in_gpu):
    def mine(x, y):
        assert "```\\end{verbatim}<b>"
        return np.hypot(x, y)

    cpu = {HOSTILE: mine, "numpy": np.hypot}
    result = compare(cpu, {"cupy": stand_in_cupy.hypot}, sizes="8..64", name=HOSTILE, unit=HOSTILE)
    result.report("thesis", chapter=2, formats=["docx", "html", "tex"])
    body = part_of("thesis/chapter.docx")[0]
    for words in (HOSTILE.split("\n")[0], "```\\\\end{verbatim}<b>"):
        assert words in text_of(body)
    assert any(HOSTILE.split("\n")[0] in text_of(table) for table in body.iter(f"{W}tbl"))
    assert "<b>" not in Path("thesis/chapter.html").read_text()
    assert not re.search(r"\\input|\\end\{verbatim", Path("thesis/chapter.tex").read_text())


def test_a_users_code_is_kept_beside_the_results_and_not_in_them():
    shutil.copy(ROOT / "examples/one_file/one_file.cu", "mine.cu")
    breakeven.run("mine.cu", sizes="1K,2K", gpu="t4", probe=False, out="mine")
    Path("mine.cu").unlink()
    assert "__global__" not in Path("mine/results.json").read_text()
    assert command("mine", "--chapter=3", "--formats=md").returncode == 0
    assert "__global__ void lengths_kernel" in Path("mine/chapter.md").read_text()

    listings = Path("mine/results.listings.json")
    listings.write_text(json.dumps({**json.loads(listings.read_text()), "date": "another"}))
    assert "shows no code of mine.cu" in command("mine", "--chapter=3", "--formats=md").stderr


def test_the_user_chooses_what_it_holds():
    trace = min((ROOT / "tests/traces").glob("pageable*"))
    chosen = [
        "--series=cpu/serial,gpu",
        "--sizes=2K..4K,2M",
        "--subject=lengths",
        f"--trace={trace}",
    ]
    assert distance("--sections=results,program,limits", *chosen).returncode == 0
    text = Path("thesis/chapter.md").read_text()
    assert re.findall(r"^## 4\.\d (.*)", text, re.MULTILINE) == [
        "Results",
        "The whole program",
        "Limitations",
    ]
    assert re.findall(r"^\| (\d+[KM]) ", text, re.MULTILINE) == ["2K", "4K", "2M"]
    assert "a separate run, on the NVIDIA H100" in text and "pageable-copies" in text
    assert "faster versions were left out" in text and "of lengths" in text


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--sections=result", "results"),
        ("--series=cpu/seriall", "cpu/serial"),
        ("--sizes=7", "no size 7"),
        ("--reference-doc=nowhere.docx", "nowhere.docx"),
        (f"--reference-doc={ROOT / 'README.md'}", "no .docx"),
        ("--sections=program", "--trace"),
    ],
)
def test_a_bad_option_writes_nothing(option, words):
    ending = distance(option)
    assert ending.returncode == 2 and words in ending.stderr
    assert not Path("thesis").exists()


def test_without_pandoc_the_other_forms_are_written(monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    ending = distance(formats="docx,tex,html")
    assert ending.returncode == 0 and "pandoc was not found" in ending.stderr
    assert {path.suffix for path in Path("thesis").glob("chapter.*")} == {".tex", ".html"}
