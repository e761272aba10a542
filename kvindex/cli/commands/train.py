"""`kvindex train`"""

from pathlib import Path

import click

from kvindex.base.errors import InputError
from kvindex.cli import options
from kvindex.cli.inputs import Inputs, reads_documents
from kvindex.cli.terminal import check_output, show_progress

DEFAULT_EMBEDDINGS = "Xenova/all-MiniLM-L6-v2"


@click.command("train")
@reads_documents("CORPUS...")
@click.option("--vocab", required=True, metavar="V", help="A vocabulary file, or the name of an installed one.")
@click.option("--output", required=True, type=options.FILE, metavar="FILE", help="Where to write the model.")
@options.lang
@options.synonyms
@options.method
@options.starter
@click.option(
    "--embeddings",
    is_flag=False,
    flag_value=DEFAULT_EMBEDDINGS,
    metavar="[MODEL]",
    help=f"Also use sentence embeddings, which is much slower: a folder, or a name on the Hugging Face hub. "
    f"Default: {DEFAULT_EMBEDDINGS}, for English.",
)
@click.option(
    "--journals",
    type=options.FILE,
    metavar="FILE",
    help="Journals with their descriptors (NLM's serials XML, or TSV), to use as the records' disciplines.",
)
@click.option(
    "--indexer",
    "indexers",
    multiple=True,
    type=options.FILE,
    metavar="INDEXER",
    help="One indexer's subjects for these texts. Repeatable.",
)
@options.jobs
def command(
    documents: Inputs,
    vocab: str,
    output: Path,
    lang: str | None,
    synonyms: Path | None,
    method: str,
    starter: bool,
    embeddings: str | None,
    journals: Path | None,
    indexers: tuple[Path, ...],
    jobs: int,
) -> None:
    """Learn a model from documents that have subjects.

    CORPUS is a file of records with subjects, or a folder of documents with a .key or .tsv file beside each.
    """
    if journals and method == "kea":
        raise click.UsageError("--method kea has no use for --journals. Choose full or chains.")
    if embeddings and method != "full":
        raise click.UsageError("--embeddings goes with --method full.")
    if embeddings == DEFAULT_EMBEDDINGS and not (lang or "en").lower().startswith("en"):
        raise click.UsageError(f"The default embeddings know only English. Give --embeddings a model for {lang}.")
    from kvindex.categories.journals import Journals
    from kvindex.model.indexers import indexed_by, read_indexers
    from kvindex.model.model import Model
    from kvindex.vocabulary.vocabulary import Vocabulary

    check_output(output, [*documents.paths, *indexers, vocab, synonyms, journals])
    with show_progress() as progress:
        vocabulary = Vocabulary.load(vocab).with_synonyms(synonyms, lang or "en")
        records = Journals.read(journals).attach(documents) if journals else documents
        indexed = indexed_by(records, read_indexers(indexers)) if indexers else records
        model = Model.train(
            indexed,
            vocabulary,
            lang or "en",
            method=method,
            starter=starter,
            embeddings=embeddings,
            jobs=jobs,
            progress=progress,
        )
        if documents.incomplete and output.is_file():
            cause = "this model was kept, because some records for the new one could not be read"
            raise InputError(output, cause, "Correct them, or give --output another name.")
        model.save(output)
    click.echo(f"Trained on {model.records:,} record{'s' * (model.records != 1)}, and wrote {output}.", err=True)
