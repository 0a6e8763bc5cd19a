"""Compare games without their cost columns, which are the only ones that may differ."""

from pandas.testing import assert_frame_equal

COSTS = ["x_nodes", "o_nodes", "x_seconds", "o_seconds"]


def assert_same_games(games, expected):
    assert len(expected)
    assert_frame_equal(_plain(games), _plain(expected))


def _plain(games):
    labels = dict.fromkeys(games.select_dtypes("category"), str)
    return games.drop(columns=COSTS).astype(labels).reset_index(drop=True)


def assert_same_pairings(games, expected):
    """Each matchup has the same games in the same order, whatever their ids."""

    def by_matchup(table):
        table = _plain(table).sort_values(["board", "x", "o", "game"], ignore_index=True)
        return table.drop(columns=["game", "pair"])

    assert len(expected) and games["game"].is_unique
    assert_frame_equal(by_matchup(games), by_matchup(expected))
