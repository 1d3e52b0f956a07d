//! A Parquet file as JSON lines, one for each row, for the readers of JSON.

use std::io::{self, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use arrow_json::LineDelimitedWriter;
use arrow_schema::{ArrowError, DataType};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::basic::Compression;
use parquet::file::reader::ChunkReader;
use percent_encoding::percent_decode_str;

use crate::Problem;

const BATCH_ROWS: usize = 64;

struct JsonLines {
    batches: ParquetRecordBatchReader,
    /// The columns that a partitioned table keeps in the names of its folders, as in `year=1979`.
    partition: Vec<(String, String)>,
    lines: Cursor<Vec<u8>>,
}

fn bad(error: impl ToString) -> Problem {
    Problem::syntax("Parquet", error)
}

/// The decoder panics on some damage.
fn guarded<T, E: ToString>(read: impl FnOnce() -> Result<T, E>) -> Result<T, Problem> {
    catch_unwind(AssertUnwindSafe(read)).map_err(|_| bad("the file is damaged"))?.map_err(bad)
}

/// Hive and Impala keep text as bytes, which JSON would give in hexadecimal.
fn as_text(kind: &DataType) -> DataType {
    match kind {
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => DataType::Utf8,
        DataType::List(item) | DataType::LargeList(item) if item.data_type().is_binary() => {
            DataType::new_list(DataType::Utf8, true)
        }
        other => other.clone(),
    }
}

impl JsonLines {
    fn lines_of(&self, batch: &RecordBatch) -> Result<Vec<u8>, ArrowError> {
        let shared = self.partition.iter().map(|(name, value)| {
            Ok((name, Arc::new(StringArray::new_repeated(value, batch.num_rows())) as ArrayRef))
        });
        let own = batch.schema_ref().fields().iter().zip(batch.columns());
        let own = own.map(|(field, column)| {
            Ok((field.name(), arrow_cast::cast(column, &as_text(field.data_type()))?))
        });
        // Of two fields with one name, the later counts.
        let columns = shared.chain(own).collect::<Result<Vec<_>, ArrowError>>()?;
        let mut writer = LineDelimitedWriter::new(Vec::new());
        writer.write(&RecordBatch::try_from_iter(columns)?).map(|()| writer.into_inner())
    }
}

impl Read for JsonLines {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.lines.position() == self.lines.get_ref().len() as u64 {
            let next = || self.batches.next().map(|batch| self.lines_of(&batch?)).transpose();
            let Some(lines) = guarded(next).map_err(io::Error::other)? else { break };
            self.lines = Cursor::new(lines);
        }
        self.lines.read(out)
    }
}

/// It streams. `None` if the file has no rows.
pub fn json_lines(path: &str, file: impl ChunkReader + 'static) -> Result<Option<Box<dyn Read>>, Problem> {
    let builder = guarded(|| ParquetRecordBatchReaderBuilder::try_new(file))?;
    let mut columns = builder.metadata().row_groups().iter().flat_map(|group| group.columns());
    if columns.any(|column| matches!(column.compression(), Compression::BROTLI(_) | Compression::LZO)) {
        return Err(Problem::Unrecognised(
            "Brotli and LZO are not read; save it with Snappy or Zstandard".into(),
        ));
    }
    let has_rows = builder.metadata().file_metadata().num_rows() > 0;
    let batches = guarded(|| builder.with_batch_size(BATCH_ROWS).build())?;
    let folders = path.rsplit(std::path::is_separator).skip(1).map_while(|folder| folder.split_once('='));
    let partition = folders
        .filter(|(_, value)| *value != "__HIVE_DEFAULT_PARTITION__")
        .map(|(name, value)| (name.into(), percent_decode_str(value).decode_utf8_lossy().into()))
        .collect();
    Ok(has_rows.then(|| Box::new(JsonLines { batches, partition, lines: Cursor::default() }) as _))
}

pub fn json_lines_of_bytes(path: &str, bytes: Vec<u8>) -> Result<Option<Box<dyn Read>>, Problem> {
    json_lines(path, bytes::Bytes::from(bytes))
}
