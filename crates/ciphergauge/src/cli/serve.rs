//! `serve`: the web page.

use ciphergauge_web::Offer;

use super::{
    Status,
    implementations::{Implementations, host},
    output,
};

/// Measure, compare and explore in a browser; prints the address to open
#[derive(clap::Args)]
#[command(after_help = "Only this machine can connect, and only with the token in the printed address.\n\
    The page can use the libraries and workers that are added here; it cannot add any itself.")]
pub struct Arguments {
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,

    #[command(flatten)]
    implementations: Implementations,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let host = host()?;
    let offer = Offer::find(arguments.implementations.plan()?, &host)?;
    ciphergauge_web::serve(arguments.port, offer, &host, |address| {
        output::print(&format!("{address}\n"))?;
        output::remark("", "Open this address in a browser. Ctrl-C stops the server.");
        Ok(())
    })?;
    Ok(Status::Done)
}
