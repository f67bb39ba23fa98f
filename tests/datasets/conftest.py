import pytest

from mlreduce.datasets.load import load
from mlreduce.errors import InputError


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture(scope="session")
def contents():
    """A dataset as plain values, with None for NaN, so that == compares all of it."""

    def as_lists(data):
        X = data.X.toarray() if hasattr(data.X, "toarray") else data.X
        rows = [[None if value != value else value for value in row] for row in X.tolist()]
        return data.feature_names, rows, data.label_names, data.Y.tolist()

    return as_lists


@pytest.fixture
def refusal():
    """The message for a bad file, which must be one line that starts with the file's name."""

    def message_for(path, labels=None, **options):
        with pytest.raises(InputError) as caught:
            load(path, labels, **options)
        message = str(caught.value)
        assert message.startswith(str(path.with_suffix(""))) and "\n" not in message
        return message

    return message_for
