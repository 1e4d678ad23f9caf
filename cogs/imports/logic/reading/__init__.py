"""Reading a file of balances. It runs in a worker process, as a file can be long.

`csv_sheet` and `json_sheet` turn it into rows and columns, `columns` guesses which are which,
`cells` and `amounts` read them, and `balances` judges each row.
"""
