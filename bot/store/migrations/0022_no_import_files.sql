-- An uploaded file now stays in memory, so `upload` and `choices` in `imports` are unused too.
DROP TABLE import_files;
