//! One job at a time, the others waiting, and the answers of the latest.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{
        Arc, Condvar, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::anyhow;
use axum::body::Bytes;
use ciphergauge_measure::Host;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::{
    downloads::Downloads,
    task::{Task, Turn},
};

/// Each job holds a connection, a browser opens at most six, and one must stay free to stop a job.
pub const MAX_WAITING: usize = 4;
const KEPT_ANSWERS: usize = 64;
const KEPT_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    last_id: u64,
    running: Option<(u64, Arc<AtomicBool>)>,
    waiting: VecDeque<Waiting>,
    answers: VecDeque<(u64, Downloads)>,
    is_closed: bool,
}

struct Waiting {
    id: u64,
    task: Task,
    events: UnboundedSender<Value>,
}

/// A job's events. Dropping it, as a closed connection does, stops the job.
pub struct Ticket {
    pub events: UnboundedReceiver<Value>,
    id: u64,
    queue: Arc<Queue>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.queue.stop(self.id);
    }
}

impl Queue {
    /// `None` if the queue is full.
    pub fn submit(self: &Arc<Self>, task: Task) -> Option<Ticket> {
        let mut state = self.state();
        let ahead = state.waiting.len() + usize::from(state.running.is_some());
        if ahead > MAX_WAITING || state.is_closed {
            return None;
        }
        state.last_id += 1;
        let (id, (sender, events)) = (state.last_id, unbounded_channel());
        tell(&sender, json!({"event": "queued", "id": id, "ahead": ahead}));
        state.waiting.push_back(Waiting { id, task, events: sender });
        self.changed.notify_one();
        Some(Ticket { events, id, queue: self.clone() })
    }

    /// A running job keeps what it has measured. Says whether there was such a job.
    pub fn stop(&self, id: u64) -> bool {
        let mut state = self.state();
        if let Some(place) = state.waiting.iter().position(|job| job.id == id) {
            state.waiting.remove(place).inspect(|job| tell(&job.events, done(&Downloads::default(), true)));
            state.tell_places();
            return true;
        }
        let running = state.running.as_ref().filter(|(running, _)| *running == id);
        running.inspect(|(_, cancel)| cancel.store(true, Ordering::Relaxed)).is_some()
    }

    /// Stops every job, and makes [`Queue::work`] return.
    pub fn close(&self) {
        let mut state = self.state();
        state.is_closed = true;
        state.waiting.clear();
        state.running.iter().for_each(|(_, cancel)| cancel.store(true, Ordering::Relaxed));
        self.changed.notify_one();
    }

    pub fn file(&self, id: u64, name: &str) -> Option<Bytes> {
        let state = self.state();
        let (_, answer) = state.answers.iter().find(|(answered, _)| *answered == id)?;
        answer.files.iter().find(|(known, _)| *known == name).map(|(_, contents)| contents.clone())
    }

    /// The engine's thread. `executable` is the workers' program.
    pub fn work(&self, executable: &Path) {
        while let Some((Waiting { id, task, events }, cancel)) = self.next() {
            let send = |event| tell(&events, event);
            let turn = Turn { host: Host { executable: executable.into(), cancel }, send: &send };
            send(json!({"event": "started"}));
            let outcome = catch_unwind(AssertUnwindSafe(|| turn.perform(task)))
                .unwrap_or_else(|_| Err(anyhow!("ciphergauge has a fault; the terminal of `serve` shows it")));
            let (mut state, was_stopped) = (self.state(), turn.host.is_cancelled());
            state.running = None;
            match outcome {
                Ok(answer) => {
                    send(done(&answer, was_stopped));
                    state.keep(id, answer);
                }
                Err(_) if was_stopped => send(done(&Downloads::default(), true)),
                Err(error) => send(json!({"event": "error", "message": format!("{error:#}")})),
            }
        }
    }

    fn next(&self) -> Option<(Waiting, Arc<AtomicBool>)> {
        let is_idle = |state: &mut State| state.waiting.is_empty() && !state.is_closed;
        let mut state = self.changed.wait_while(self.state(), is_idle).expect("no holder of the lock panics");
        let (job, cancel) = (state.waiting.pop_front()?, Arc::<AtomicBool>::default());
        state.running = Some((job.id, cancel.clone()));
        state.tell_places();
        Some((job, cancel))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder of the lock panics")
    }
}

impl State {
    fn tell_places(&self) {
        for (job, ahead) in self.waiting.iter().zip(usize::from(self.running.is_some())..) {
            tell(&job.events, json!({"event": "queued", "id": job.id, "ahead": ahead}));
        }
    }

    fn keep(&mut self, id: u64, answer: Downloads) {
        self.answers.extend((!answer.files.is_empty()).then_some((id, answer)));
        let bytes = |answers: &VecDeque<(u64, Downloads)>| answers.iter().map(|(_, each)| each.bytes()).sum::<usize>();
        while self.answers.len() > KEPT_ANSWERS || (self.answers.len() > 1 && bytes(&self.answers) > KEPT_BYTES) {
            self.answers.pop_front();
        }
    }
}

fn done(answer: &Downloads, was_stopped: bool) -> Value {
    let files = Vec::from_iter(answer.files.iter().map(|(name, _)| name));
    json!({"event": "done", "files": files, "failures": answer.failures, "stopped": was_stopped})
}

fn tell(events: &UnboundedSender<Value>, event: Value) {
    let _page_has_gone = events.send(event);
}
