"""Words that make a poor start or end for a phrase. In other languages, being common everywhere sinks them."""

from sayso.text.tokens import key_of

_JOINING = """
    a an the and or but so as if of to in on at by for from with about into than then that this these those it its
    it's i i'm i've i'd i'll me my we our us you your he she his her they they're them their is are was were be been
    being am have has had do does did will would can could should which who what when where while there here also just
    though although because however 's n't s t
    der das ein eine und oder aber ist sind ich es mit von zu für den dem
    le la les un une des du de et ou mais est sont je il elle pour avec que qui en
    el los las una y pero es por para con del
    的 了 是 也 都 就 和 与 及 而 呢 吧 啊 呀 哦 啦 嘛 吗 我 你 他 她 们 这 那 在
    の は が を に で と も
    그리고 그런데 근데 하지만 그래서 그 이 저 것 거 수 나 내 난 너 제 게 건 때 한 할 하 있 같
"""
# They begin a phrase well ("too small", "不新鲜"), but leave it hanging at the end.
_LEADING = """
    not no never too very really quite rather pretty more most less much such any some all only even still after
    before don't doesn't didn't isn't wasn't aren't weren't won't wouldn't can't couldn't how why
    nicht kein sehr pas très trop muy
    不 没 很 太 挺 还 又 但 却 较 蛮 一 有 被 把 对 给 从 非 特 可 就
    너무 정말 진짜 아주 매우 좀 조금 잘 안 못 더 많 완전
"""
# They end a phrase well ("fell apart", "sold out"), and say nothing alone.
_BLAND = """
    up down out off over back away again now well like get got getting go goes going went make made one two bit
    little lot thing things way first other really need want know think see say said use used please
    come came feel felt look time day week few good great nice bad
    그냥 우리 뭐 왜 몇 过 虽 已 经 下 会 儿 要 多
    个 些 点 么 什 怎 样 觉 得 感 以 来 说 为 因 所 然 后 家 次 到 时 候
"""

# The last five end Chinese words, so a phrase that began with one would have lost its head.
NEVER_FIRST = frozenset(map(key_of, f"{_JOINING} 个 些 得 么 常".split()))
NEVER_LAST = frozenset(map(key_of, f"{_JOINING} {_LEADING}".split()))
TOO_BLAND = NEVER_LAST | frozenset(map(key_of, _BLAND.split()))
