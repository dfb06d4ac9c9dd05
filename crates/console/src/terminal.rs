//! The terminal itself: taken over, drawn on, read from, and always given back.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use ciphergauge_platform::{Signal, let_ctrl_c_signal, raise_on};
use ratatui::{
    DefaultTerminal, Frame,
    crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers},
    layout::{Rect, Size},
    style::Color,
};

use crate::page::Page;

/// How often a screen that waits for a key looks for a signal.
const SIGNAL_CHECK: Duration = Duration::from_millis(100);

/// Why every screen must close.
pub enum Stop {
    Interrupted,
    Broken(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}

pub struct Terminal {
    screen: DefaultTerminal,
    has_colour: bool,
    drawn_at: Size,
    /// The host's flag, which Ctrl-C sets. It stops the work in hand, or else the console.
    cancel: Arc<AtomicBool>,
    terminated: Arc<AtomicBool>,
}

impl Terminal {
    pub fn open(cancel: Arc<AtomicBool>) -> io::Result<Self> {
        let terminated = Arc::new(AtomicBool::new(false));
        raise_on(Signal::Terminate, terminated.clone())?;
        raise_on(Signal::Terminate, cancel.clone())?;
        raise_on(Signal::Interrupt, cancel.clone())?;
        // This also restores the terminal before a panic's message is printed.
        let screen = ratatui::try_init().inspect_err(|_| ratatui::restore())?;
        let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let terminal = Self { screen, has_colour, drawn_at: Size::default(), cancel, terminated };
        // Keys are read only between samples, and one sample can take minutes. A signal stops it at once.
        let_ctrl_c_signal()?;
        Ok(terminal)
    }

    pub fn draw(&mut self, page: &Page, body: impl FnOnce(&mut Frame<'_>, Rect)) -> io::Result<()> {
        let drawn = self.screen.draw(|frame| {
            page.draw(frame, body);
            if !self.has_colour {
                frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
            }
        })?;
        self.drawn_at = drawn.area.as_size();
        Ok(())
    }

    /// Waits for a key. `Null` stands for a change of size, after which the screen must be drawn again.
    pub fn key(&mut self) -> Result<KeyEvent, Stop> {
        loop {
            if self.cancel.load(Relaxed) || self.terminated.load(Relaxed) {
                return Err(Stop::Interrupted);
            }
            if let Some(key) = self.key_within(SIGNAL_CHECK)? {
                return Ok(key);
            }
            if self.screen.size()? != self.drawn_at {
                return Ok(KeyCode::Null.into());
            }
        }
    }

    pub fn key_within(&mut self, patience: Duration) -> io::Result<Option<KeyEvent>> {
        if !event::poll(patience)? {
            return Ok(None);
        }
        Ok(match event::read()? {
            Event::Key(key) if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL => {
                self.cancel_work();
                None
            }
            Event::Key(key) if key.kind != KeyEventKind::Release => Some(key),
            Event::Resize(..) => {
                // Crossterm overlooks a key that comes together with a resize. Setting the modes announces it again.
                let_ctrl_c_signal()?;
                Some(KeyCode::Null.into())
            }
            _ => None,
        })
    }

    pub fn cancel_work(&self) {
        self.cancel.store(true, Relaxed);
    }

    /// Call when work has ended, so that the Ctrl-C which stopped it does not also close the console.
    /// Says whether it was cancelled.
    pub fn finish_work(&self) -> bool {
        self.cancel.swap(false, Relaxed)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // The panic hook has restored it already, and leaving the screen twice would write over the message.
        if !std::thread::panicking() {
            ratatui::restore();
        }
    }
}

#[cfg(all(test, unix))]
#[path = "../../ciphergauge/tests/cli/console/pseudo_terminal.rs"]
#[expect(dead_code, reason = "the end-to-end tests use the rest")]
mod pseudo_terminal;

#[cfg(all(test, unix))]
mod tests {
    use rustix::termios::{LocalModes, tcgetattr};

    use super::{pseudo_terminal::Session, *};

    /// The test starts itself on a pseudo-terminal, and that copy panics.
    #[test]
    fn a_panic_restores_the_terminal_and_leaves_its_message() {
        const IS_THE_COPY: &str = "CIPHERGAUGE_TEST_PANIC";
        if std::env::var_os(IS_THE_COPY).is_some() {
            let mut terminal = Terminal::open(Arc::default()).unwrap();
            terminal.draw(&Page::new("Title", "q quit"), |_, _| {}).unwrap();
            panic!("on purpose");
        }
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        command.args(["a_panic_restores_the_terminal", "--nocapture"]).env(IS_THE_COPY, "1").env("RUST_BACKTRACE", "0");
        let mut session = Session::start(command);
        session.watch_until(|_| false);
        let screen = session.expect("on purpose").emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert!(tcgetattr(&*session.pty).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO));
    }
}
