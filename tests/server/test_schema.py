from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from kvindex.server.store.database import all_tables


def test_the_migrations_give_the_tables_that_the_code_defines(store):
    assert compare_metadata(MigrationContext.configure(store.connection()), all_tables()) == []
