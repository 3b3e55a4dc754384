"""Files as other tools and projects wrote them, against the counts that their sources state."""

import hashlib

import pytest

from weaktie.data import SAMPLES, DataOptions, load, read, split

COUNTS = {
    "formats/gephi_polbooks-edges.csv": {"users": 105, "rows": 441},
    "formats/graphml_quakers.graphml": {"users": 96, "rows": 162, "links": 324},
    "formats/gexf_lesmis_gephi.gexf": {"users": 77, "rows": 254, "links": 508},
    "formats/gml_polblogs.gml": {
        "users": 1490,
        "rows": 19090,
        "dropped": {"self-link": 3},
        "merged": {"repeated link": 65},
    },
    "formats/pajek_prison.net": {"users": 67, "rows": 182, "links": 182},
    "formats/snap_wiki-Vote.txt": {"users": 7115, "rows": 103689},
    "formats/konect_foodweb-baydry.konect": {"users": 128, "rows": 2137},
    "formats/nodexl_twitter.xlsx": {"users": 99, "rows": 423, "dropped": {"self-link": 90}},
    "formats/twarc2_pages_brexit.jsonl": {"posts": 100},
    "formats/twarc2_stream_with_error.jsonl": {"posts": 7, "dropped": {"cut-off last line": 1}},
    "formats/twitter_v1.1_timeline_array.json": {"posts": 200},
    "formats/bluesky_posts.json": {"posts": 123},
    "formats/mastodon_thread_context.json": {"posts": 59},
    "congress-2016/posts.csv.gz": {"posts": 102434, "interactions": 9401, "links": 6478, "users": 515},
    "conference-2019/posts.csv.gz": {"posts": 8318, "interactions": 8281, "links": 6324, "users": 2328},
    "obamacare-replies/train.csv": {"links": 23089},
    "obamacare-replies/test.csv": {"links": 13019},
    "college-messages/out.opsahl-ucsocial": {"users": 1899, "rows": 59835, "links": 20296},
    "slashdot/soc-Slashdot0902.txt.gz": {"users": 82168, "rows": 948464, "dropped": {"self-link": 78303}},
    "political-2010/all.edges.gz": {"users": 22405, "rows": 77920},
}


@pytest.mark.parametrize("file", COUNTS)
def test_a_file_has_its_stated_counts(real_data, file):
    records = read(real_data / file)
    assert {key: records.summary()[key] for key in COUNTS[file]} == COUNTS[file]
    assert split(records).network.link_count


@pytest.mark.parametrize(
    ("folder", "time", "counts"),
    [
        ("conference-2019", "2019-07-11T12:00:00Z", (1655, 4085, 1146)),
        ("congress-2016", "2016-04-20", (515, 5394, 930)),
    ],
)
def test_a_time_split_has_the_reference_counts(real_data, folder, time, counts):
    dataset = load(real_data / folder / "posts.csv.gz", DataOptions(split=time))
    assert (dataset.network.size, dataset.network.link_count, dataset.relevant(False).nnz) == counts


def test_twitter_1month(real_data):
    dataset = load("twitter-1month", DataOptions(communities=real_data / "twitter-1month" / "communities.tsv"))
    assert (dataset.network.size, dataset.network.link_count, dataset.relevant(False).nnz) == (9528, 170425, 54355)
    assert len(set(dataset.communities)) == 7


def test_political_2010(real_data):
    records = read("political-2010")
    assert (records.users, records.rows, records.attributes["leaning"].count()) == (22405, 77920, 18470)
    assert records.all_posts.is_repost.sum() == (records.all_posts.originals >= 0).sum() == 61434


def test_the_checksums_are_those_of_the_published_files(real_data):
    for sample in SAMPLES.values():
        found = {
            file: hashlib.sha256((real_data / sample.name / file).read_bytes()).hexdigest() for file in sample.files
        }
        assert found == sample.files


def test_users_columns_of_real_files(real_data):
    formats = real_data / "formats"
    options = DataOptions(users=formats / "gephi_polbooks-nodes.csv", community_column="political_ideology")
    books = load(formats / "gephi_polbooks-edges.csv", options)
    assert set(books.communities) == {"liberal", "neutral", "conservative"}
    assert books.users.loc[0, ["label", "leaning"]].tolist() == ["1000 Years for Revenge", 0]
    blogs = load(formats / "gml_polblogs.gml", DataOptions(columns={"leaning": "value"}, split="none"))
    assert (blogs.network.size, set(blogs.users["leaning"])) == (1490 - 266, {-1, 1})
