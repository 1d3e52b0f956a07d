//! A Parquet file as JSON lines, one for each row, for the readers of JSON.

use std::io::{self, Cursor, Read};

use arrow_array::RecordBatch;
use arrow_json::LineDelimitedWriter;
use arrow_schema::ArrowError;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::file::reader::ChunkReader;

use crate::Problem;

const BATCH_ROWS: usize = 64;

struct JsonLines {
    batches: ParquetRecordBatchReader,
    lines: Cursor<Vec<u8>>,
}

fn bad(error: impl ToString) -> Problem {
    Problem::syntax("Parquet", error)
}

fn lines_of(batch: RecordBatch) -> Result<Vec<u8>, ArrowError> {
    let mut writer = LineDelimitedWriter::new(Vec::new());
    writer.write(&batch).map(|()| writer.into_inner())
}

impl Read for JsonLines {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.lines.position() == self.lines.get_ref().len() as u64
            && let Some(batch) = self.batches.next()
        {
            self.lines = Cursor::new(batch.and_then(lines_of).map_err(bad).map_err(io::Error::other)?);
        }
        self.lines.read(out)
    }
}

/// It streams. `None` if the file has no rows.
pub fn json_lines(file: impl ChunkReader + 'static) -> Result<Option<Box<dyn Read>>, Problem> {
    let builder = ParquetRecordBatchReaderBuilder::try_new(file).map_err(bad)?;
    let has_rows = builder.metadata().file_metadata().num_rows() > 0;
    let batches = builder.with_batch_size(BATCH_ROWS).build().map_err(bad)?;
    Ok(has_rows.then(|| Box::new(JsonLines { batches, lines: Cursor::default() }) as _))
}

pub fn json_lines_of_bytes(bytes: Vec<u8>) -> Result<Option<Box<dyn Read>>, Problem> {
    json_lines(bytes::Bytes::from(bytes))
}
