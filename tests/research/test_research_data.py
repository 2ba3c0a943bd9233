"""The readers of the papers' data, and the docs that are made from the experiments' figures."""

import shutil

import pandas as pd
import pytest
from experiments import CLOZE_HEADER, patients, research, write

from research import datasets, pages
from research.markdown import interval

pytestmark = pytest.mark.slow


def test_babi_questions_come_with_their_story_so_far(tmp_path):
    text = "1 Al ran.\n2 Where? \tin\t1\n3 Bo sat.\n4 Who?\tBo\t3 1\n1 Cy hid.\n2 Who?\tCy\t1"
    write(tmp_path / "babi/qa7_test.txt", text)
    _, second, third = datasets.babi(tmp_path, 7, "test")
    assert second == {
        "segments": ["Al ran.", "Bo sat."],
        "query": "Who?",
        "label": "Bo",
        "supports": [0, 1],
    }
    assert third["segments"] == ["Cy hid."]


def test_hdfs_keeps_one_trace_for_each_set_of_counts(tmp_path):
    write(tmp_path / "hdfs/HDFS_templates.csv", "<*>Sent<*>to<*>\n<*>Lost<*>\n")
    write(tmp_path / "hdfs/hdfs_normal.txt", "b1,1 1\n")
    write(tmp_path / "hdfs/hdfs_abnormal.txt", "b2,1 2\nb3,2 1\n")
    found = [(row["id"], row["segments"][-1]) for row in datasets.hdfs(tmp_path)]
    assert found == [("b1", "Sent … to"), ("b2", "Lost")]


def test_story_cloze_is_found_one_folder_down(tmp_path):
    write(tmp_path / "stories/storycloze/dev.csv", f'{CLOZE_HEADER}\ns,a,b,c,"d, e",f,g,2\n')
    assert datasets.story_cloze(tmp_path, "dev") == [
        {"id": "s", "segments": ["a", "b", "c", "d, e"], "choices": ["f", "g"], "label": 1}
    ]


@pytest.mark.parametrize(
    "form",
    [{}, {"header": False}, {"sep": ";", "decimal": ","}, {"sep": "\t", "encoding": "utf-16"}],
)
def test_pima_is_read_however_it_was_saved(tmp_path, form):
    patients().to_csv(tmp_path / "pima.csv", index=False, **form)
    pd.testing.assert_frame_equal(datasets.pima(tmp_path), patients())


@pytest.mark.parametrize(
    ("command", "file", "source"),
    [
        ("models", "pima.csv", "jbrownlee/Datasets"),
        ("babi", "babi/qa1_train.txt", "booydar/recurrent-memory-transformer"),
        ("cloze", "storycloze/train.csv", "Mostafazadeh"),
    ],
)
@pytest.mark.parametrize("content", [None, "", "<html>404, not found</html>\n<p>\n"])
def test_a_missing_or_wrong_file_is_named_with_its_source(tmp_path, command, file, source, content):
    if content is not None:
        write(tmp_path / file, content)
    code, printed = research(f"{command} {tmp_path} --out {tmp_path} --jobs 1")
    assert code == 2
    assert str(tmp_path / file) in printed
    assert source in printed


def test_an_interval_is_students():
    assert interval([1, 2, 3], 2) == "2.00 ± 2.48"  # 4.303 / √3
    assert interval([1, None], 1) == "1.0"


def test_the_papers_pages_show_the_saved_figures(tmp_path):
    docs = shutil.copytree(pages.DOCS, tmp_path / "docs")
    papers = sorted(docs.glob("papers/*.md"))
    for page in papers:
        page.write_text(page.read_text().replace("|--:|", "| stale |"))
    pages.refresh(tmp_path, docs)
    assert len(papers) == 2
    for page in papers:
        assert page.read_text() == (pages.DOCS / "papers" / page.name).read_text()
