//! A plan: which cases to measure, and how long to spend on them.

mod closures;
mod command_line;
mod commas;
mod definitions;
mod digest;
mod file;
mod function;
mod options;
mod values;

pub use closures::{CLOSURES_LABEL, CLOSURES_WORKER, closures_command, is_wanted_closure};
pub use command_line::{Paths, without_folders};
pub(crate) use command_line::{file_name, flags, joined};
pub(crate) use file::{MAX_CASES_WITH_REPEATS, from_toml};
pub use function::Function;
pub use options::{Comparison, Plan, RunOption, Selection, Sources};
pub(crate) use values::count;
pub use values::{Arity, Given, ShardChoice, parse_duration};
