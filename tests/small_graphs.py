"""Builders of Turtle fragments for the tests of each view."""

from itertools import product

OBO = "@prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .\n"
FIRST_NAMES = ("Ada", "Kurt", "Mina", "Ravi", "Ines", "Olaf")
LAST_NAMES = ("Byron", "Vogel", "Okafor", "Shah", "Duarte")


def build_classes(*labels):
    """Return Turtle for classes c1, c2, ..., one per item of `labels`.

    Within an item, `|` separates the labels of one class and `@` starts a language tag.
    """
    label_groups = [[label.partition("@") for label in group.split("|")] for group in labels]
    literal_lists = [
        ", ".join(f'"{text}"{separator}{language}' for text, separator, language in group)
        for group in label_groups
    ]
    return "".join(f":c{n} a owl:Class ; rdfs:label {text} .\n" for n, text in enumerate(literal_lists, 1))


def build_instances(prefix, rows):
    """Return Turtle for instances `<prefix>0`, `<prefix>1`, ...

    From `rows`, which map attributes to values.
    """
    return "".join(
        f":{prefix}{n} a :Thing ; " + " ; ".join(f'{key} "{value}"' for key, value in row.items()) + " .\n"
        for n, row in enumerate(rows)
    )


def build_instance_graphs(source, target=None):
    """Return source and target Turtle.

    `target` defaults to `source`, and is reversed so that file order does not leak the alignment.
    """
    lines = build_instances("b", source if target is None else target).splitlines(keepends=True)
    return build_instances("a", source), "".join(reversed(lines))


def filter_instance_cells(cells):
    return {cell for cell in cells if cell[0] == "a" and cell[1].isdigit()}


def build_identity_cells(count):
    return {f"a{n}=b{n}" for n in range(count)}


def build_person_rows(count=30):
    names = [" ".join(name_parts) for name_parts in product(FIRST_NAMES, LAST_NAMES)]
    return [
        {"rdfs:label": name, ":born": f"{1950 + n}-{n % 12 + 1:02}-{n % 28 + 1:02}", ":card": 7919 * (n + 90)}
        for n, name in enumerate(names[:count])
    ]


def build_same_name_graphs(count, **differences):
    """Return two graphs with `count` identical people and one John Smith each; `differences` overrides the
    attributes of the target's.
    """
    source_row = {"rdfs:label": "John Smith", ":born": "1931-02-03", ":card": 55512345}
    target_row = source_row | {f":{key}": value for key, value in differences.items()}
    return build_instance_graphs(
        [*build_person_rows(count), source_row], [*build_person_rows(count), target_row]
    )


def build_class(name, label, extra_turtle=""):
    return f':{name} a owl:Class ; rdfs:label "{label}" {extra_turtle and ";"} {extra_turtle} .\n'


def build_age_property(domain):
    return f":Ship a owl:Class . :Tree a owl:Class . :age a owl:DatatypeProperty ; rdfs:domain :{domain} ."


BRANCHES = {
    "bird": ("sparrow", "heron", "eagle", "owl", "finch", "gull"),
    "fish": ("trout", "salmon", "herring", "cod", "carp", "eel"),
    "fruit": ("apple", "pear", "plum", "cherry", "mango", "lemon"),
    "vehicle": ("tractor", "bus", "tram", "bicycle", "van", "scooter"),
    "instrument": ("violin", "flute", "piano", "trumpet", "harp", "oboe"),
}


def build_taxonomy(extra_parents):
    """Return the classes of `BRANCHES`, and each class in `extra_parents` below its parent."""
    parents = {child: parent for parent, children in BRANCHES.items() for child in children} | extra_parents
    return "".join(f":{child} rdfs:subClassOf :{parent} .\n" for child, parent in parents.items())


def build_definitions(**definitions):
    return "".join(
        f':{name} a owl:Class ; skos:definition "{text}" .\n' for name, text in definitions.items()
    )
