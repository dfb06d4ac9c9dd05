//! What the server remembers of a job, and who is listening to it.

use std::time::SystemTime;

use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::{downloads::Downloads, label::Label};

pub struct Job {
    pub id: u64,
    pub label: Label,
    /// Whether it goes on without its request's connection.
    pub is_detached: bool,
    pub downloads: Downloads,
    submitted: SystemTime,
    /// The latest of each kind, which is all that a late listener needs.
    events: Vec<Value>,
    /// `None` once it has ended.
    listeners: Option<Vec<UnboundedSender<Value>>>,
}

impl Job {
    pub fn new(id: u64, label: Label, is_detached: bool) -> Self {
        let (downloads, submitted) = (Downloads::default(), SystemTime::now());
        Self { id, label, is_detached, downloads, submitted, events: Vec::new(), listeners: Some(Vec::new()) }
    }

    /// The events so far, and then the rest as they come.
    pub fn listen(&mut self) -> UnboundedReceiver<Value> {
        let (sender, receiver) = unbounded_channel();
        self.events.iter().for_each(|event| sender.send(event.clone()).expect("the receiver is here"));
        if let Some(listeners) = &mut self.listeners {
            listeners.push(sender);
        }
        receiver
    }

    pub fn tell(&mut self, event: Value) {
        if let Some(listeners) = &mut self.listeners {
            listeners.retain(|listener| listener.send(event.clone()).is_ok());
        }
        self.events.retain(|earlier| earlier["event"] != event["event"]);
        self.events.push(event);
    }

    pub fn tell_place(&mut self, ahead: usize) {
        self.tell(json!({"event": "queued", "id": self.id, "ahead": ahead}));
    }

    /// A job that was stopped ends with `done`, whatever the stop did to it.
    pub fn end(&mut self, outcome: anyhow::Result<Downloads>, was_stopped: bool) {
        match outcome {
            Err(error) if !was_stopped => self.tell(json!({"event": "error", "message": format!("{error:#}")})),
            outcome => {
                self.downloads = outcome.unwrap_or_default();
                self.tell(self.downloads.done(&self.label, was_stopped));
            }
        }
        self.listeners = None;
    }

    /// Its entry in the list of jobs, for which pictures are too large.
    pub fn summary(&self) -> Value {
        let mut summary = json!(self.label);
        summary["id"] = self.id.into();
        summary["submitted"] =
            self.submitted.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs().into();
        summary["events"] = self.events.iter().filter(|event| event["event"] != "pictures").cloned().collect();
        summary
    }
}
