import pytest
from jsonschema import SchemaError

from tracemark._support.json_schema import check_schema, validator_for

DIGITS = {"patternProperties": {r"^\d+$": {"type": "integer"}}}
DRAFT = "https://json-schema.org/draft/2020-12/schema"


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"pattern": "^[a-z]+$"}, "abc", "abc\n"),
        ({"pattern": r"^\d$"}, "7", "\u0667"),
        ({"pattern": r"^\w$"}, "e", "é"),
        ({"pattern": r"^\p{L}.$"}, "é😀", "é\r"),
        ({"pattern": r"^(?<a>\d)\-\k<a>$"}, "1-1", "1-\ud800"),
        ({"propertyNames": {"pattern": "a$"}}, {"a": 1}, {"a\n": 1}),
        ({"$schema": DRAFT, "pattern": "a$", "items": {"$ref": "#"}}, ["a"], ["a\n"]),
        (DIGITS, {"1\n": "x"}, {"1": "x"}),
        (DIGITS | {"additionalProperties": False}, {"1": 1}, {"1\n": 1}),
        (
            {
                "$defs": {"d": DIGITS},
                "anyOf": [{"$ref": "#/$defs/d"}],
                "unevaluatedProperties": False,
            },
            {"1": 1},
            {"\u0667": 1},
        ),
        ({"multipleOf": 0.01}, 19.99, 19.995),
        ({"multipleOf": 0.1}, 0.3, 0.30000000000000004),
        ({"multipleOf": 2.0}, 10**30, 10**30 + 1),
        ({"multipleOf": 1e-300}, 1e300, 1e-301),
    ],
)
def test_keywords_mean_what_the_standard_says(schema, good, bad):
    check_schema(schema)
    validator = validator_for(schema)
    assert (validator.is_valid(good), validator.is_valid(bad)) == (True, False)


@pytest.mark.parametrize("pattern", [r"a\Z", "(?P<n>a)", "("])
def test_a_pattern_that_only_python_reads_is_refused(pattern):
    for schema in ({"pattern": pattern}, {"patternProperties": {pattern: {}}}):
        with pytest.raises(SchemaError):
            check_schema(schema)
