import pytest

from coordlab.server.recruiting.blocklist import list_file
from coordlab.server.recruiting.id_lists import MAX_BYTES, parse_ids
from models.errors import InputError

A, B, S = "5f" + "a" * 22, "60" + "b" * 22, "61" + "c" * 22


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}".encode(),
        f"\ufeff{A} \r\n\r\n {B}\r\n".encode(),
        f"{A}, {B}".encode(),
        f"worker_id\n{A}\n{B}".encode(),
        f"Blocked in May\r{A}\r{B}\r".encode(),
        f'Submission id,Participant id,Land\n{S},{A},"a, b"\n,,\n{S},{B},\n'.encode(),
        f"Wave 1;;\nSUBMISSION ID;PARTICIPANT_ID ;Land\n{S};{A};Côte\n{S};{B};1,5".encode("cp1252"),
        f'""\t"Participant.id"\n"1"\t"{A}"\n"2"\t"{B}"\n'.encode(),
    ],
)
def test_lists_as_people_save_them(content):
    assert parse_ids(content) == [A, B]


def test_our_own_list_reads_back():
    ids = ["007", "1e5", "nan", "jo bloggs", A]
    assert parse_ids(list_file(ids)) == ids
    assert parse_ids(b"id\n3.0") == ["3"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no IDs"),
        (f"{A},1.50\n{B},2.00".encode(), "row 1 has several columns"),
        (b"id\n5.6E+23", "rounded"),
        (b"Blocked people\n123", "may be a title"),
        (f"Blocked\n{A}\n{B}".encode(), "row 1 may be a title"),
        (b"name,id\nDoe, J,7", "row 2 has 3 cells"),
        (b"id,ID\n1,2", "two columns"),
        (A.encode("utf-16"), "UTF-8"),
        pytest.param(b"a" * (MAX_BYTES + 1), "larger than", id="large"),
    ],
)
def test_an_unclear_list_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        parse_ids(content)
