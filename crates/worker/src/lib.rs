//! The worker process: it answers its parent's requests for one library until its input ends.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod adapter;
mod aside;
mod closures;
mod guarded;
mod key_lane;
mod key_pool;
mod lane;
mod load;
mod message_lane;
mod pool;
mod prepared;
mod server;
mod singles;
mod soak;
mod team;
mod tls_lane;
mod varying;
mod work;

use std::{
    collections::HashMap,
    env,
    fs::File,
    io::{self, BufReader},
};

pub use adapter::{Adapter, Identity, Opened, TlsStack};
use ciphergauge_catalog::{Algorithm, Fault, Outcome};
use ciphergauge_platform::{REPLIES_VARIABLE, current_thread_id};
use ciphergauge_protocol::{
    Entry, Job, Piece, Singles, Spell, Text, VERSION, encode_certified, read_frame, write_frame,
};
pub use closures::{Closure, serve_closures};
use prepared::Prepared;
pub use server::{Clock, Server};
use soak::Soak;

/// The parent sends an option only if it is named here, so name one only once the worker acts on it.
const CAPABILITIES: &str = "fresh_key,in_place,stream,seek,threads,split,feed,public_key,salt_bytes,derive,load,misalignment,evaluate,soak,singles,parse";

/// Answers the parent's requests until they end.
pub fn serve(adapter: Opened) -> io::Result<()> {
    let replies =
        env::var_os(REPLIES_VARIABLE).ok_or_else(|| io::Error::other("a worker is started by ciphergauge itself"))?;
    // The parent quotes the last lines that were printed, and a backtrace would push the message out of them.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let (mut requests, mut replies) = (BufReader::new(io::stdin()), File::options().write(true).open(replies)?);
    let mut cases = HashMap::new();
    loop {
        let (request, payload) = match read_frame(&mut requests) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
            frame => frame?,
        };
        let answered = match &adapter {
            Ok(adapter) => answer(adapter.as_ref(), &mut cases, &request, payload),
            Err(reason) => Err(Fault::unsupported(reason.clone())),
        };
        let (reply, payload) = answered.unwrap_or_else(|fault| {
            let verb = match fault {
                Fault::Unsupported(_) => "unsupported",
                Fault::Failed(_) => "error",
                Fault::Refused => "refused",
            };
            (Text::new(verb).with("reason", fault), Vec::new())
        });
        write_frame(&mut replies, &reply, &payload)?;
    }
}

fn answer(
    adapter: &dyn Adapter,
    cases: &mut HashMap<usize, Prepared>,
    request: &Text,
    mut payload: Vec<u8>,
) -> Outcome<(Text, Vec<u8>)> {
    let ok = Text::new("ok");
    let number = || request.required::<usize>("case");
    let unprepared = || Fault::failed("no such case is prepared");
    let job = |payload: &[u8]| {
        let least_bytes = if adapter.writes_as_much_as_it_reads() { payload.len() } else { 0 };
        Job::from_request(request).map(|job| Job { tag_bytes: job.tag_bytes.max(least_bytes), ..job })
    };
    match request.verb() {
        "hello" => Ok((hello(adapter), Vec::new())),
        "prepare" => {
            cases.remove(&number()?);
            cases.insert(number()?, Prepared::new(adapter, job(&payload)?, &payload)?);
            Ok((ok, Vec::new()))
        }
        verb @ ("run" | "soak") => {
            let case = cases.get_mut(&number()?).ok_or_else(unprepared)?;
            case.number_calls_from(request.optional("first")?.unwrap_or(0));
            case.vary(adapter, request.optional("vary")?);
            match verb {
                "run" => Ok((case.run(request.required("warm")?, request.required("calls")?)?.reply(), Vec::new())),
                _ => Ok((ok, Piece::encode(&case.soak(&Soak::from_request(request)?)?))),
            }
        }
        "evaluate" => evaluate(Prepared::new(adapter, job(&payload)?, &payload)?, request),
        Singles::VERB => {
            let singles = Singles::from_request(request, &payload)?;
            Ok(singles::time(adapter, &job(singles.payload)?, &singles)?.reply())
        }
        "load" => Ok(cases.get_mut(&number()?).ok_or_else(unprepared)?.load(&Spell::from_request(request)?)?.reply()),
        "output" => {
            let case = cases.get_mut(&number()?).ok_or_else(unprepared)?;
            let reply = ok
                .with("copied", u8::from(case.copies_input()))
                .with("note", adapter.note(&case.job).unwrap_or_default());
            let output = match request.optional("user")? {
                Some(user) => case.take_output_of(user)?,
                None => case.take_output()?,
            };
            Ok((reply, output))
        }
        "feed" => {
            let entry = Entry { iv: request.hex("iv")?, offset: request.optional("offset")?.unwrap_or(0) };
            let case = cases.get_mut(&number()?).ok_or_else(unprepared)?;
            let ns = case.feed(request.flag("start").then_some(&entry), &mut payload, request.flag("finish"))?;
            Ok((ok.with("ns", ns), payload))
        }
        "weigh" => Ok((ok.with("bytes", cases.get_mut(&number()?).ok_or_else(unprepared)?.weigh()?), Vec::new())),
        "certify" => {
            let asked = adapter.tls().zip(request.required::<Algorithm>("algorithm")?.public_key());
            let (stack, scheme) = asked.ok_or_else(work::inapplicable)?;
            Ok((ok, encode_certified(&stack.certify(scheme)?)))
        }
        "release" => {
            cases.remove(&number()?);
            Ok((ok, Vec::new()))
        }
        verb => Err(Fault::unsupported(format!("the worker does not know '{verb}'"))),
    }
}

/// `run` and `output`, `times` over, on a case that is not kept.
fn evaluate(mut case: Prepared, request: &Text) -> Outcome<(Text, Vec<u8>)> {
    let (calls, mut ns, mut outputs, mut spoiled) = (request.required("calls")?, 0, Vec::new(), None);
    for _ in 0..request.required::<usize>("times")? {
        ns += case.run(0, calls)?.running_ns() as u64;
        match case.take_output() {
            Err(Fault::Failed(reason)) => spoiled = Some(reason),
            output => outputs.push(output?),
        }
    }
    let reply = Text::new("ok").with("ns", ns).with_list("lengths", outputs.iter().map(Vec::len));
    Ok((reply.with_optional("spoiled", spoiled), outputs.concat()))
}

fn hello(adapter: &dyn Adapter) -> Text {
    let identity = adapter.identity();
    let file = identity.file.or_else(|| env::current_exe().ok());
    Text::new("ok")
        .with("protocol", VERSION)
        .with_list("capabilities", [CAPABILITIES].into_iter().chain(adapter.tls().map(|_| "tls")))
        .with_optional("primitives", adapter.tls().and_then(TlsStack::primitives))
        .with("library", identity.name)
        .with("version", identity.version)
        .with_optional("file", file.as_ref().map(|file| file.display()))
        .with_optional("thread", current_thread_id())
}
