//! What can be asked of ciphergauge, and its answer. A front end fills in a [`Request`] and shows the [`Answer`].
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod advice_records;
mod advising;
mod answer;
mod comparing;
mod error;
mod export;
mod records;
mod request;

pub use advising::{AdviceRequest, Part, ResultsFrom};
pub use answer::{Answer, Conclusion, Ending};
pub use comparing::{Side, Sides};
pub use error::RequestError;
pub use export::{Export, ExportError};
pub use records::Records;
pub use request::{Event, Request};
