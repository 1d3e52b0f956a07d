//! The corpus as each request sees it.

use std::collections::VecDeque;
use std::sync::Mutex;

use lbd::{Literature, Sample};
use serde::Deserialize;

use crate::jobs::locked;

/// So many scopes keep their indexes open.
const KEPT: usize = 4;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct Scope {
    until: Option<i32>,
    /// The invented papers stay in memory, and never enter the user's corpus.
    demo: bool,
}

struct Opened {
    whole: Literature,
    scoped: VecDeque<(Scope, Literature)>,
}

pub(crate) struct Corpus {
    until: Option<i32>,
    opened: Mutex<Opened>,
}

impl Corpus {
    pub fn new(whole: Literature) -> lbd::Result<Self> {
        Ok(Self {
            until: whole.extent()?.until,
            opened: Mutex::new(Opened { whole, scoped: VecDeque::new() }),
        })
    }

    /// As it stands now.
    pub fn whole(&self) -> lbd::Result<Literature> {
        let mut opened = locked(&self.opened);
        if let Some(whole) = opened.whole.refreshed()? {
            *opened = Opened { whole, scoped: VecDeque::new() };
        }
        Ok(opened.whole.clone())
    }

    pub fn within(&self, scope: Scope) -> lbd::Result<Literature> {
        let whole = self.whole()?;
        if scope == Scope::default() {
            return Ok(whole);
        }
        // Reading the sample may lend this thread to other work, so no lock is held.
        let kept =
            locked(&self.opened).scoped.iter().find(|(own, _)| *own == scope).map(|(_, it)| it.clone());
        if let Some(literature) = kept {
            return Ok(literature);
        }
        let (literature, latest) =
            if scope.demo { (Sample::literature()?, None) } else { (whole, self.until) };
        let literature =
            scope.until.into_iter().chain(latest).min().into_iter().fold(literature, Literature::until);
        let mut opened = locked(&self.opened);
        // Papers may have been added meanwhile.
        if literature.refreshed()?.is_none() {
            opened.scoped.push_front((scope, literature.clone()));
            opened.scoped.truncate(KEPT);
        }
        Ok(literature)
    }
}
