"""Write the migration from the last version of the schema to the tables as the code now defines them."""

import subprocess
import sys
from pathlib import Path

from alembic import command
from sqlalchemy import create_engine

from kvindex.server.store.migrations import configuration, migrate

versions = Path(__file__).with_name("versions")
versions.mkdir(exist_ok=True)
engine = create_engine("sqlite://")
migrate(engine)
with engine.begin() as connection:
    number = len(list(versions.glob("*.py"))) + 1
    command.revision(configuration(connection), sys.argv[1], autogenerate=True, rev_id=f"v{number}")
for step in versions.glob(f"v{number}_*.py"):
    step.write_text("".join(line for line in step.read_text().splitlines(keepends=True) if "# ###" not in line))
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", step], check=True)
