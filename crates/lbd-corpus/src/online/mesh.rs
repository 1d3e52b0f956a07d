//! NLM's yearly files of MeSH.

use lbd_core::http::{self, Client, Method};

use super::{Services, unexpected};
use crate::Result;
use crate::formats::this_year;

/// The client of NLM's folder of MeSH XML.
pub struct MeshFiles(Client);

impl MeshFiles {
    /// Makes no request yet.
    pub fn new(services: &Services) -> Self {
        Self(services.client("NLM", &services.mesh, 3))
    }

    /// The name and the compressed bytes of the current descriptors.
    pub fn descriptors(&self) -> Result<(String, Vec<u8>)> {
        self.current("desc")
    }

    /// The same for the supplementary concept records, which hold most drugs.
    pub fn supplementary_records(&self) -> Result<(String, Vec<u8>)> {
        self.current("supp")
    }

    /// The folder holds one year, and changes to the next some weeks before or after the new year.
    fn current(&self, kind: &str) -> Result<(String, Vec<u8>)> {
        let download = |year: i32| {
            let name = format!("{kind}{year}.gz");
            let bytes = self.0.request(Method::Get, &name, &[], |body| Ok(body.to_vec()))?;
            // A missing file may also come as a web page with status 200.
            if bytes.starts_with(b"\x1f\x8b") {
                Ok((name, bytes))
            } else {
                Err(http::Error::Refused {
                    service: "NLM",
                    status: 404,
                    reason: unexpected(&bytes[..bytes.len().min(200)]),
                })
            }
        };
        let or_try = |found, year| match found {
            Err(http::Error::Refused { status: 404, .. }) => download(year),
            other => other,
        };
        Ok([this_year() + 1, this_year() - 1].into_iter().fold(download(this_year()), or_try)?)
    }
}
