"""Tables as Arrow bytes in ``Chunk`` nodes, which is how arrays travel through Neo4j."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import pandas as pd
import pyarrow as pa

from pathloom_service.store.records import Row

CHUNK_BYTES = 4 << 20


def pack(tables: Mapping[str, pd.DataFrame]) -> Iterator[Row]:
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    position = 0
    for name, frame in tables.items():
        table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
            writer.write_table(table.replace_schema_metadata(None))
        packed = memoryview(sink.getvalue())
        for start in range(0, len(packed), CHUNK_BYTES):
            piece = bytes(packed[start : start + CHUNK_BYTES])
            yield {"table": name, "position": position, "bytes": piece}
            position += 1


def unpack(chunks: Iterable[Row]) -> dict[str, pd.DataFrame]:
    pieces = defaultdict(list)
    for chunk in chunks:
        pieces[chunk["table"]].append(chunk["bytes"])
    return {name: _frame(b"".join(parts)) for name, parts in pieces.items()}


def _frame(packed: bytes) -> pd.DataFrame:
    table = pa.ipc.open_stream(packed).read_all()
    listed = {at: each.name for at, each in enumerate(table.schema) if pa.types.is_list(each.type)}
    frame: pd.DataFrame = table.drop_columns(list(listed.values())).to_pandas(use_threads=False)
    for at, name in listed.items():
        frame.insert(at, name, pd.Series(_lists(table[name].combine_chunks()), dtype=object))
    return frame


def _lists(column: pa.ListArray) -> list[Any]:
    """Equal texts become one object, since a large table repeats a few names millions of times."""
    if column.null_count or column.type.value_type != pa.string():
        return list(column.to_pylist())
    texts = column.values.dictionary_encode(null_encoding="encode")
    items = texts.dictionary.to_numpy(zero_copy_only=False)[texts.indices.to_numpy()].tolist()
    return [items[start:end] for start, end in pairwise(column.offsets.to_numpy().tolist())]
