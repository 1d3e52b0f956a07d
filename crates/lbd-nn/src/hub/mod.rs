//! Finding models: in a folder, in the Hugging Face cache, or on the hub.

#[cfg(feature = "online")]
mod landing;

use std::path::{Path, PathBuf};

use lbd_core::Progress;

#[cfg(feature = "online")]
use self::landing::{checked, keep};
use crate::{Error, ModelFiles, Result};

/// The default encoder.
pub const MINI_LM: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// The default generator.
pub const T5_SMALL: &str = "google-t5/t5-small";
/// The commit of each, since an adapter fits only the weights that it was trained on, and the SHA-256 of those weights.
const PINNED: [(&str, &str, &str); 2] = [
    (
        MINI_LM,
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
    (
        T5_SMALL,
        "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
        "bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc",
    ),
];

/// Where models are kept and downloaded from. The cache is laid out as the `huggingface_hub` library has it, so the two share it.
#[derive(Clone, Debug)]
pub struct Hub {
    /// The folder of the cache.
    pub cache: PathBuf,
    /// The address of the hub.
    pub endpoint: String,
    /// Whether nothing may be downloaded.
    pub is_offline: bool,
}

/// One revision of one model on the hub.
#[derive(Clone)]
pub(crate) struct Repository {
    hub: Hub,
    pub name: String,
    pub revision: String,
}

fn is_commit(revision: &str) -> bool {
    revision.len() == 40 && revision.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl Hub {
    /// As `HF_HUB_CACHE`, `HF_HOME`, `HF_ENDPOINT` and `HF_HUB_OFFLINE` say.
    pub fn from_env() -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let text = |name| variable(name).map(|value| value.to_string_lossy().into_owned());
        let caches = || {
            variable("XDG_CACHE_HOME")
                .map_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache"), PathBuf::from)
        };
        let home = || variable("HF_HOME").map_or_else(|| caches().join("huggingface"), PathBuf::from);
        Self {
            cache: variable("HF_HUB_CACHE").map_or_else(|| home().join("hub"), PathBuf::from),
            endpoint: text("HF_ENDPOINT").unwrap_or("https://huggingface.co".into()),
            is_offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| ["1", "ON", "YES", "TRUE"].contains(&value.to_uppercase().as_str())),
        }
    }

    /// The model in the folder `name`, or else the one called `name` or `name@revision` on the hub. Its files are downloaded
    /// as they are needed. What is in the cache is used without asking the hub.
    pub fn model<'a>(&self, name: &str, progress: &'a dyn Progress) -> Result<ModelFiles<'a>> {
        if Path::new(name).is_dir() {
            return Ok(ModelFiles::in_folder(name));
        }
        let pinned =
            PINNED.iter().find(|(pinned, ..)| *pinned == name).map_or("main", |(_, commit, _)| commit);
        let (model, revision) = name.split_once('@').unwrap_or((name, pinned));
        let is_plain = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if model.matches('/').count() > 1 || !model.split('/').chain([revision]).all(is_plain) {
            return Err(Error::UnknownModel { name: name.to_owned() });
        }
        let repository =
            Repository { hub: self.clone(), name: model.to_owned(), revision: revision.to_owned() };
        Ok(ModelFiles::on_hub(
            if is_commit(revision) { repository } else { repository.at_commit()? },
            progress,
        ))
    }
}

impl Repository {
    fn folder(&self, part: &str) -> PathBuf {
        self.hub
            .cache
            .join(format!("models--{}", self.name.replace('/', "--")))
            .join(part)
            .join(&self.revision)
    }

    fn address(&self, file: &str) -> String {
        format!("{}/{}/resolve/{}/{file}", self.hub.endpoint.trim_end_matches('/'), self.name, self.revision)
    }

    fn unavailable(&self, file: &str, reason: impl ToString) -> Error {
        let (model, path) = (self.name.clone(), self.folder("snapshots").into());
        Error::Unavailable {
            model,
            file: file.to_owned(),
            reason: reason.to_string(),
            address: self.address(""),
            path,
        }
    }

    fn is_online(&self) -> bool {
        cfg!(feature = "online") && !self.hub.is_offline
    }

    /// The same, with the commit that its branch or tag stands for.
    fn at_commit(self) -> Result<Self> {
        let reference = self.folder("refs");
        if let Some(commit) =
            std::fs::read_to_string(&reference).ok().filter(|commit| is_commit(commit.trim()))
        {
            return Ok(Self { revision: commit.trim().to_owned(), ..self });
        }
        #[cfg(feature = "online")]
        if self.is_online() && !self.folder("snapshots").is_dir() {
            let found = lbd_core::http::header(&self.address("config.json"), "x-repo-commit");
            let found = found
                .map_err(|error| self.unavailable("config.json", error))?
                .filter(|commit| is_commit(commit));
            let revision = found.ok_or_else(|| Error::UnknownModel { name: self.name.clone() })?;
            keep(&reference, |out| out.write_all(revision.as_bytes()))?;
            return Ok(Self { revision, ..self });
        }
        Ok(self)
    }

    /// `None` if the model has no such file. Offline, one that is not `required` is taken not to exist.
    #[cfg_attr(not(feature = "online"), allow(unused_variables))]
    pub fn file(&self, file: &str, is_required: bool, progress: &dyn Progress) -> Result<Option<PathBuf>> {
        let (path, absence) = (self.folder("snapshots").join(file), self.folder(".no_exist").join(file));
        if path.is_file() {
            return Ok(Some(path));
        }
        if !is_required && (absence.exists() || !self.is_online()) {
            return Ok(None);
        }
        #[cfg(feature = "online")]
        if self.is_online() {
            let Some(download) = lbd_core::http::Download::start(&self.address(file))
                .map_err(|error| self.unavailable(file, error))?
            else {
                return if is_required { Ok(None) } else { keep(&absence, |_| Ok(())).map(|()| None) };
            };
            let (stage, mut failure) = (format!("Downloading {file}"), None);
            let pin = PINNED.iter().find(|(_, commit, _)| *commit == self.revision);
            let hash = pin.filter(|_| file == crate::model_files::WEIGHTS).map(|(.., hash)| *hash);
            let kept = keep(&path, |out| {
                checked(out, hash, |out| download.copy_to(out, &stage, progress))
                    .inspect_err(|error| failure = Some(error.to_string()))
            });
            return match failure {
                Some(_) if progress.is_cancelled() => Err(lbd_core::Cancelled.into()),
                Some(reason) => Err(self.unavailable(file, format!("its download failed: {reason}"))),
                None => kept.map(|()| Some(path)),
            };
        }
        Err(self.unavailable(file, "downloads are turned off"))
    }
}
