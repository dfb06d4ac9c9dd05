//! The web page and its server. `docs/web.md` describes the routes.
//!
//! A request is checked and turned into a task on the server's thread. One other thread does the tasks in turn.
//! Internal to ciphergauge: the routes are a stable interface, these Rust items are not.

mod archive;
mod downloads;
mod guard;
mod job;
mod label;
mod limits;
mod lookup;
mod offer;
mod page;
mod picture;
mod planning;
#[cfg(feature = "properties")]
pub mod properties;
mod queue;
mod routes;
mod submission;
mod task;
mod upload;

use std::{net::Ipv4Addr, sync::Arc, thread, time::Duration};

use anyhow::Context;
use ciphergauge_measure::Host;
use ciphergauge_platform::on_signal;
use guard::Guard;
pub use offer::Offer;
pub use page::name_of;
use queue::Queue;
use tokio::{net::TcpListener, sync::Notify};

/// How long the open pages get to hear that their jobs were stopped.
const FAREWELL: Duration = Duration::from_millis(50);

/// Serves until Ctrl-C. `announce` is given the page's address once it can be opened.
pub fn serve(
    port: u16,
    offer: Offer,
    host: &Host,
    announce: impl FnOnce(&str) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let stop = Arc::new(Notify::new());
        let signalled = stop.clone();
        on_signal(move || signalled.notify_one())?;
        if host.is_cancelled() {
            return Ok(());
        }
        let listener = (TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await)
            .with_context(|| format!("cannot listen on port {port}; choose another, or a free one with --port 0"))?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        announce(&guard.address())?;

        let queue = Arc::new(Queue::default());
        let router = routes::router(guard, offer, queue.clone());
        tokio::spawn(axum::serve(listener, router).into_future());
        let (engine_queue, executable) = (queue.clone(), host.executable.clone());
        let engine = thread::spawn(move || engine_queue.work(&executable));
        stop.notified().await;
        queue.close();
        engine.join().expect("the engine outlives a task that panics");
        tokio::time::sleep(FAREWELL).await;
        Ok(())
    })
}
