from jaxboundary.experiments.progress import Counter


def test_a_log_gets_the_start_and_the_end_but_not_every_run(capsys):
    counter = Counter("Training")
    for _ in range(2):
        for done in range(1001):
            counter(done, 1000)
        out, err = capsys.readouterr()
        assert not out
        assert "1000/1000" in err
        assert 2 <= err.count("Training") < 20
        assert err.endswith("\n")
