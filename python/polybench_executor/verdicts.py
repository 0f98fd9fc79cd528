"""What the executor can tell the judge, in place of a run's end."""


class Verdict(Exception):
    #: As in harness/executor/script.hpp.
    kind = "failed"


class Failed(Verdict):
    pass


class Skipped(Verdict):
    kind = "skipped"


class Wrong(Verdict):
    kind = "wrong"
