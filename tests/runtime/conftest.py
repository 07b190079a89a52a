import pytest


@pytest.fixture(params=["learnt", "tuned", "handcrafted"])
def strategy(request):
    return request.param
