"""The project file's tables, as the statements that take each format to the next."""

import sqlite3

# Entry n takes a project from format n to n + 1. A released entry never changes.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT)",
        """CREATE TABLE steps (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            uid TEXT NOT NULL UNIQUE,
            at TEXT NOT NULL,
            annotator TEXT NOT NULL)""",
        # `document` and `text_key` are no foreign keys: the log outlives a removed import.
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            step INTEGER NOT NULL REFERENCES steps,
            kind INTEGER NOT NULL,
            document INTEGER NOT NULL,
            text_key INTEGER NOT NULL,
            class_id INTEGER NOT NULL,
            source INTEGER NOT NULL,
            target INTEGER NOT NULL,
            words TEXT)""",
        """CREATE TABLE imports (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            step INTEGER NOT NULL REFERENCES steps,
            name TEXT NOT NULL,
            role TEXT NOT NULL,
            layout TEXT NOT NULL,
            report TEXT NOT NULL)""",
        """CREATE TABLE documents (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            import_id INTEGER NOT NULL REFERENCES imports,
            role INTEGER NOT NULL,
            text_key INTEGER NOT NULL,
            check_key REAL NOT NULL,
            external_id TEXT,
            text TEXT NOT NULL,
            cells TEXT NOT NULL)""",
    ),
    (
        "ALTER TABLE documents RENAME TO old_documents",
        # `batch` is the step at which the document arrived. It outlasts that step's import.
        """CREATE TABLE documents (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            batch INTEGER NOT NULL REFERENCES steps,
            role INTEGER NOT NULL,
            check_key REAL NOT NULL)""",
        # A document has a row for each file that holds it. `text` is NULL where the file had none.
        """CREATE TABLE rows (
            id INTEGER PRIMARY KEY,
            import_id INTEGER NOT NULL REFERENCES imports,
            document INTEGER NOT NULL REFERENCES documents,
            text_key INTEGER NOT NULL,
            external_id TEXT,
            text TEXT,
            cells TEXT NOT NULL)""",
        """INSERT INTO documents SELECT old.id, step, old.role, check_key
            FROM old_documents AS old JOIN imports ON imports.id = import_id""",
        """INSERT INTO rows SELECT id, import_id, id, text_key, external_id, text, cells
            FROM old_documents""",
        "CREATE INDEX rows_by_document ON rows (document)",
        # The highest id ever given may be that of a removed document, which the log still names.
        "DELETE FROM sqlite_sequence WHERE name = 'documents'",
        "UPDATE sqlite_sequence SET name = 'documents' WHERE name = 'old_documents'",
        "DROP TABLE old_documents",
        """CREATE TABLE guesses (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            text_key INTEGER NOT NULL UNIQUE,
            name TEXT NOT NULL)""",
    ),
    (
        # A question reads its `text_column`, or else the corpus's text. It has the classes
        # of the question `codebook`, or else its own. With `after_question`, it is asked only of
        # documents that have `after_class` there. `exported_at` has its log's lengths, in JSON.
        """CREATE TABLE questions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            text_column TEXT,
            codebook INTEGER REFERENCES questions,
            after_question INTEGER REFERENCES questions,
            after_class INTEGER,
            exported_at TEXT NOT NULL DEFAULT '[]')""",
        """INSERT INTO questions (id, name, exported_at) VALUES (1, 'label',
            coalesce((SELECT value FROM settings WHERE name = 'exported_at'), '[]'))""",
        "DELETE FROM settings WHERE name = 'exported_at'",
        # Checks, undos and notes belong to the corpus, and name no question.
        "ALTER TABLE events ADD COLUMN question INTEGER DEFAULT 1 REFERENCES questions",
        "UPDATE events SET question = NULL WHERE kind IN (3, 5, 12, 19)",
        "ALTER TABLE guesses RENAME TO old_guesses",
        """CREATE TABLE guesses (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            question INTEGER NOT NULL REFERENCES questions,
            text_key INTEGER NOT NULL,
            name TEXT NOT NULL,
            UNIQUE (question, text_key))""",
        "INSERT INTO guesses SELECT id, 1, text_key, name FROM old_guesses",
        "DROP TABLE old_guesses",
        # `file` is among the exports. `last_step` and `imports` say what the model learned from.
        """CREATE TABLE models (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT,
            at TEXT NOT NULL,
            file TEXT NOT NULL,
            last_step INTEGER NOT NULL REFERENCES steps,
            imports TEXT NOT NULL,
            figures TEXT NOT NULL)""",
    ),
)
FORMAT_VERSION = len(MIGRATIONS)


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Take a file from `version` to the newest format, inside the caller's transaction."""
    for migration in MIGRATIONS[version:]:
        for statement in migration:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
