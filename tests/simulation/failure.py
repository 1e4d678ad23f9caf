"""A broken promise."""


class Failure(Exception):
    pass


def require(holds, promise, *evidence):
    if not holds:
        raise Failure(f"{promise}: {', '.join(map(str, evidence))}")
