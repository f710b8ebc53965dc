"""With more text than the solver has room for, the n-grams do without the commonest runs of characters."""

import sayso
from sayso.engines.ngram import svm, trainer


def test_the_solver_gets_a_bounded_matrix_and_the_model_still_learns(sample, monkeypatch):
    sizes, fit = [], svm._fit

    def counting(rows, *arguments, **keywords):
        sizes.append(rows.nnz)
        return fit(rows, *arguments, **keywords)

    monkeypatch.setattr(svm, "_fit", counting)
    whole = sayso.train(sample, preset="fast", test_size=0)
    limit = 2 * max(sizes) // 3  # the words alone, which always stay, are about half
    sizes.clear()
    monkeypatch.setattr(trainer, "_MOST_VALUES", limit)
    bounded = sayso.train(sample, preset="fast", test_size=0)
    assert max(sizes) <= limit
    assert bounded.metrics["mentions"]["f1"] > 0.85 * whole.metrics["mentions"]["f1"]
    [usual, strange] = bounded.predict(["The fit is good and the price is fair.", "Ipsum quux zyzzyva wub."])
    assert usual.novelty < 0.9 < strange.novelty
