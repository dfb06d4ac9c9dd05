//! One job at a time, the others waiting.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{
        Arc, Condvar, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll},
};

use anyhow::anyhow;
use axum::body::Bytes;
use ciphergauge_measure::Host;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::{
    archive::Archive,
    downloads::Downloads,
    job::Job,
    label::Label,
    task::{Task, Turn},
};

/// A job may hold a connection, a browser opens at most six, and one must stay free to stop a job.
pub const MAX_WAITING: usize = 4;

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    last_id: u64,
    ended: Archive,
    running: Option<(Job, Arc<AtomicBool>)>,
    waiting: VecDeque<(Job, Task)>,
    is_closed: bool,
}

/// A job's events. Dropping the ticket of a plain request, as a closed connection does, stops the job.
pub struct Ticket {
    pub id: u64,
    events: UnboundedReceiver<Value>,
    stops_in: Option<Arc<Queue>>,
}

impl Ticket {
    pub fn poll(&mut self, context: &mut Context<'_>) -> Poll<Option<Value>> {
        self.events.poll_recv(context)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if let Some(queue) = &self.stops_in {
            queue.stop(self.id);
        }
    }
}

impl Queue {
    /// `None` if the queue is full.
    pub fn submit(self: &Arc<Self>, label: Label, task: Task, is_detached: bool) -> Option<Ticket> {
        let mut state = self.state();
        let ahead = state.waiting.len() + usize::from(state.running.is_some());
        if ahead > MAX_WAITING || state.is_closed {
            return None;
        }
        state.last_id += 1;
        let mut job = Job::new(state.last_id, label, is_detached);
        job.tell_place(ahead);
        let ticket = Ticket { id: job.id, events: job.listen(), stops_in: (!is_detached).then(|| self.clone()) };
        state.waiting.push_back((job, task));
        self.changed.notify_one();
        Some(ticket)
    }

    /// Listens to a job without owning it.
    pub fn follow(&self, id: u64) -> Option<Ticket> {
        self.state().jobs().find(|job| job.id == id).map(|job| Ticket { id, events: job.listen(), stops_in: None })
    }

    pub fn list(&self) -> Value {
        self.state().jobs().map(|job| job.summary()).collect()
    }

    /// A running job keeps what it has measured. Says whether there was such a job.
    pub fn stop(&self, id: u64) -> bool {
        let mut state = self.state();
        let place = state.waiting.iter().position(|(job, _)| job.id == id);
        if let Some((mut job, _)) = place.and_then(|place| state.waiting.remove(place)) {
            job.end(Ok(Downloads::default()), true);
            state.ended.keep(job);
            state.tell_places();
            return true;
        }
        let running = state.running.as_ref().filter(|(job, _)| job.id == id);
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
        let mut state = self.state();
        let job = state.jobs().find(|job| job.id == id)?;
        job.downloads.files.iter().find(|(known, _)| *known == name).map(|(_, contents)| contents.clone())
    }

    /// The engine's thread. `executable` is the workers' program.
    pub fn work(&self, executable: &Path) {
        while let Some((task, cancel)) = self.next() {
            let send = |event| self.state().running.as_mut().expect("this thread ends the job").0.tell(event);
            let turn = Turn { host: Host { executable: executable.into(), cancel }, send: &send };
            send(json!({"event": "started"}));
            let outcome = catch_unwind(AssertUnwindSafe(|| turn.perform(task)))
                .unwrap_or_else(|_| Err(anyhow!("ciphergauge has a fault; the terminal of `serve` shows it")));
            let mut state = self.state();
            let (mut job, _) = state.running.take().expect("this thread ends the job");
            job.end(outcome, turn.host.is_cancelled());
            state.ended.keep(job);
        }
    }

    fn next(&self) -> Option<(Task, Arc<AtomicBool>)> {
        let is_idle = |state: &mut State| state.waiting.is_empty() && !state.is_closed;
        let mut state = self.changed.wait_while(self.state(), is_idle).expect("no holder of the lock panics");
        let ((job, task), cancel) = (state.waiting.pop_front()?, Arc::<AtomicBool>::default());
        state.running = Some((job, cancel.clone()));
        state.tell_places();
        Some((task, cancel))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder of the lock panics")
    }
}

impl State {
    /// In the order in which they ended, or will.
    fn jobs(&mut self) -> impl Iterator<Item = &mut Job> {
        let running = self.running.iter_mut().map(|(job, _)| job);
        self.ended.0.iter_mut().chain(running).chain(self.waiting.iter_mut().map(|(job, _)| job))
    }

    fn tell_places(&mut self) {
        for ((job, _), ahead) in self.waiting.iter_mut().zip(usize::from(self.running.is_some())..) {
            job.tell_place(ahead);
        }
    }
}
