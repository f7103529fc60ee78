import pytest

from melt_plugin import InputError
from melt_plugin.annotation.terms import read_terms
from melt_plugin.common.io.table import TableOptions

NUMBERED_TERMS = [("1", "asthma"), ("2", "fracture, closed")]
SAMPLE_TERMS = [("s1", "asthma"), ("s2", "fracture, closed")]


@pytest.mark.parametrize(
    ("text", "column", "terms"),
    [
        ("asthma\nfracture, closed", None, NUMBERED_TERMS),
        ('\ufeff\r\n asthma \r\n\r\n"fracture, closed"\r\n', None, NUMBERED_TERMS),
        ("Term\nasthma\nfracture, closed\n", None, NUMBERED_TERMS),
        ("diagnosis\nasthma\nfracture, closed\n", "Diagnosis", NUMBERED_TERMS),
        ("ward;label\nA;asthma\nA;fracture, closed\n", None, NUMBERED_TERMS),
        ('id,label\ns1,asthma\ns2,"fracture, closed"\n', None, SAMPLE_TERMS),
        ("Visits\n\nid\ttrait\ns1\tasthma\ns2\tfracture, closed\n", None, SAMPLE_TERMS),
        ('sample,name,diagnosis\ns1,Ann,asthma\ns2,Bo,"fracture, closed"\n', "diagnosis", SAMPLE_TERMS),
        ("code\tid\nasthma\ts1\nfracture, closed\ts2\n", "code", SAMPLE_TERMS),
        ('sample,diagnosis\ns1,asthma\ns2,"fracture, closed"\n', None, SAMPLE_TERMS),
        ("Ward;Visit_Num;Visit Description\nA;s1;asthma\nA;s2;fracture, closed\n", None, SAMPLE_TERMS),
        ("s1\tasthma\ns2\tfracture, closed\n", None, SAMPLE_TERMS),
        ("s1    asthma\ns2    fracture, closed\n", None, SAMPLE_TERMS),
        ("5 mg tablet\n10 mg tablet\n", None, [("1", "5 mg tablet"), ("2", "10 mg tablet")]),
        ("id,label\na,\na,acne\n", None, [("a", ""), ("a", "acne")]),
        ("age\nname\ntitle\n", None, [("1", "age"), ("2", "name"), ("3", "title")]),
        ("ulcer, acute\nulcer, chronic\n", None, [("1", "ulcer, acute"), ("2", "ulcer, chronic")]),
        ("1,2-diol\n2,4-dione\n", None, [("1", "1,2-diol"), ("2", "2,4-dione")]),
        (
            '"glue ear\n# of falls\n<5 years\n',
            None,
            [("1", '"glue ear'), ("2", "# of falls"), ("3", "<5 years")],
        ),
    ],
)
def test_read_terms_returns_ids_and_labels(write_file, text, column, terms):
    actual = read_terms(write_file("terms", text), TableOptions(name=column or ()))
    assert [(term.id, term.text) for term in actual] == terms


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("sample,diagnosis\nblood,asthma\n", None, "give --column with one of sample, diagnosis"),
        ("Ward 3\nsample;diagnosis\nblood;asthma\nskin;acne\n", None, "with one of sample, diagnosis"),
        (
            "sample,diagnosis\ns1,asthma\n",
            "illness",
            "no column is headed 'illness'; choose from sample, diag",
        ),
        ("asthma\nacne\n", "illness", "leave --column out"),
        ("id,label\n1,asthma\n,acne\n", None, "line 3: the row has no id"),
        ("id,label\n", None, "contains no terms"),
        ("[Term]\nid: X:1\nname: acne\n", None, "give the terms first"),
        ("@prefix : <http://x.example/> .\n:a a :B .\n", None, "give the terms first"),
    ],
)
def test_invalid_terms_file_raises_input_error(write_file, text, column, message):
    with pytest.raises(InputError, match=message):
        read_terms(write_file("terms", text), TableOptions(name=column or ()))
