//! The columns of a table of results.

/// The heading of a column, and what its cells hold. Any cell may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// Text, even where it looks like a number, as an id may.
    Text(&'static str),
    /// Whole numbers.
    Whole(&'static str),
    /// Any numbers.
    Real(&'static str),
    /// `true` or `false`.
    Truth(&'static str),
}

impl Column {
    /// The heading.
    pub fn name(self) -> &'static str {
        let (Self::Text(name) | Self::Whole(name) | Self::Real(name) | Self::Truth(name)) = self;
        name
    }
}
