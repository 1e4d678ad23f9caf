"""`cutcard`, whose demo deals the same cards in every run, and never waits for an idle core."""

import sys

from bot.cli import main

if __name__ == "__main__":  # each worker process imports this file, and needs none of the below
    from bot.casino import casino, workers
    from bot.cli.demo import client
    from tests.stacked import seeded_chance

    client.Chance = seeded_chance
    # At their usual low priority, the other tests could keep the workers past their time limits.
    casino.Worker = lambda *given, **options: workers.Worker(*given, **options | {"niceness": 0})
    sys.exit(main())
