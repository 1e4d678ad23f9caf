"""Watching the statements that reach a database."""


class Spy:
    """While entered, counts the rows that queries return and keeps their SQL and parameters."""

    def __init__(self, database):
        self._database = database
        self.rows = 0
        self.statements = {}

    def __enter__(self):
        self._database.read = self._watching(self._database.read)
        self._database.write = self._watching(self._database.write)
        return self

    def __exit__(self, *_):
        del self._database.read, self._database.write

    def _watching(self, transact):
        def watch(tx):
            run = tx.run

            async def noted(sql, *parameters):
                rows = await run(sql, *parameters)
                self.rows += len(rows)
                self.statements[sql] = parameters
                return rows

            tx.run = noted
            return tx

        return lambda work, *args, **named: transact(lambda tx: work(watch(tx), *args, **named))
