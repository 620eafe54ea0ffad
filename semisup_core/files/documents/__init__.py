"""Files that are documents and not tables: PDF, Word, web pages and mail."""
