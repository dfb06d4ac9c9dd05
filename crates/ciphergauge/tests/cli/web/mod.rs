//! `serve`, through its routes and through a browser. Each test talks only to the server that it starts.

mod detached;
mod firefox;
mod guards;
mod jobs;
mod page_compare;
mod page_forms;
mod page_results;
mod server;
mod visit;
mod webdriver;

use serde_json::{Value, json};
use server::Server;

use crate::support::Scratch;

/// With this worker, [`endless_run`] lasts until it is stopped, however fast or slow the machine is.
const HANGING_WORKER: &str = "--worker 'mine=./worker hang-in-timing' --impl mine --timeout 10m";

fn endless_run() -> Value {
    json!({"kind": "run", "algorithms": ["additive-word"], "implementations": ["mine"], "sizes": ["64"], "budget": "10m"})
}

fn serve(scratch: &Scratch, flags: &str) -> Server {
    Server::start(scratch.command(&format!("serve --port 0 {flags}")))
}
