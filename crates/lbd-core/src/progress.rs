//! Reports from long work, and the means to stop it.

/// Watches long work. Stages follow one another; `advance` may come from many threads at once.
pub trait Progress: Send + Sync {
    /// A stage of `total` steps begins.
    fn begin(&self, stage: &str, total: u64);
    /// Some more steps are done.
    fn advance(&self, steps: u64);
    /// The stage is over, finished or not.
    fn end(&self) {}
    /// Polled at every advance. Once this is true, the work stops with [`Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Shows nothing and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: u64) {}
    fn advance(&self, _: u64) {}
}

/// The work was stopped through [`Progress::is_cancelled`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// A running stage. It ends when dropped.
pub struct Stage<'a>(&'a dyn Progress);

impl<'a> Stage<'a> {
    /// Announces a stage of `total` steps.
    pub fn begin(progress: &'a dyn Progress, name: &str, total: usize) -> Self {
        progress.begin(name, total as u64);
        Self(progress)
    }

    /// Reports finished steps, and whether to go on.
    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        self.0.advance(steps as u64);
        if self.0.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
