"""Alembic runs this file, on the connection that `configuration` gave it."""

from alembic import context

from kvindex.server.store.database import AnyText, all_tables

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=all_tables(),
    render_as_batch=True,  # SQLite can alter a table only by copying it.
    render_item=lambda kind, item, _: "sa.Text()" if isinstance(item, AnyText) else False,
)
with context.begin_transaction():
    context.run_migrations()
