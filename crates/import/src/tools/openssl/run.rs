//! What is known of one run of `openssl speed` while its lines are read.

use crate::tools::figure::Draft;

/// What the lines of one run have said so far.
#[derive(Default)]
pub(super) struct Run {
    pub draft: Draft,
    /// The words after `speed`, if the command was pasted too.
    pub options: Vec<String>,
    /// Whether a shell loop repeats that command, so that it holds for the next run too.
    pub in_loop: bool,
    pub is_libressl: bool,
    pub elapsed: bool,
    pub children: u32,
    pub engine: Engine,
    /// Whether the last line so far described the build. Only under `-multi` does a row follow such a line at once.
    pub follows_build: bool,
    pub shows_multi: bool,
    /// The progress lines and the children's reports, by line. They hold the figures that the table will.
    pub partial: Vec<(usize, String)>,
    /// From a table's heading.
    pub sizes: Vec<u64>,
    /// From the progress lines.
    pub sizes_in_progress: Vec<u64>,
    /// The operations that the heading of a public-key table names.
    pub operations: Vec<String>,
    /// The name in the children's reports, where old versions name the row `evp`.
    pub evp_name: Option<String>,
    pub records: Records,
}

#[derive(Default, PartialEq)]
pub(super) enum Engine {
    #[default]
    Unmentioned,
    Set(String),
    /// The run goes on without it.
    Invalid,
}

/// KEMs and signatures have only a number in their records. The progress lines name them, in the same order.
#[derive(Default)]
pub(super) struct Records {
    pub names: Vec<(String, [&'static str; 3])>,
    pub numbered: Vec<(usize, Vec<String>)>,
}
