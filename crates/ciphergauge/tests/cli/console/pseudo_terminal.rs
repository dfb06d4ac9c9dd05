//! A program on a real pseudo-terminal, and the screen that a user would see. The benchmark uses it too.

use std::{
    io::{Read, Write},
    process::{Child, Command},
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use pty_process::{Size, blocking::Pty};

pub const ENTER: &str = "\r";
/// Generous, for a busy machine. Nothing waits this long unless it fails.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Session {
    pub child: Child,
    pub pty: Arc<Pty>,
    pub emulator: vt100::Parser,
    output: Receiver<Vec<u8>>,
}

impl Session {
    /// At 80×24.
    pub fn start(mut command: Command) -> Self {
        command.env("TERM", "xterm-256color");
        let (pty, other_end) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let child = pty_process::blocking::Command::from(command).spawn(other_end).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let reader = pty.clone();
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            // Linux can report that the other end has closed just before it hands over the last bytes.
            for _ in 0..2 {
                while let Ok(length @ 1..) = (&*reader).read(&mut chunk)
                    && sender.send(chunk[..length].to_vec()).is_ok()
                {}
            }
        });
        let emulator = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        Self { child, pty, emulator, output }
    }

    pub fn screen(&self) -> String {
        self.emulator.screen().contents()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let has_appeared = self.watch_until(|session| unwrapped(&session.screen()).contains(&unwrapped(text)));
        assert!(has_appeared, "the program ended without showing '{text}':\n{}", self.screen());
        self
    }

    /// False if the program closes the terminal first.
    #[track_caller]
    pub fn watch_until(&mut self, is_so: impl Fn(&Self) -> bool) -> bool {
        let deadline = Instant::now() + PATIENCE;
        while !is_so(self) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => self.emulator.process(&bytes),
                Err(RecvTimeoutError::Disconnected) => return false,
                Err(RecvTimeoutError::Timeout) => panic!("the screen stayed like this:\n{}", self.screen()),
            }
        }
        true
    }

    /// From the main menu to the form.
    #[track_caller]
    pub fn choose_algorithm(&mut self, name: &str) -> &mut Self {
        self.expect("Time algorithms").press(ENTER).expect("Search:").press(name).press(ENTER).expect("Set up the run")
    }

    /// Opens a row of the form, which `Start` begins at 0.
    pub fn open_row(&mut self, row: usize) -> &mut Self {
        self.press("\x1b[H").press(&"\x1b[B".repeat(row)).press(ENTER)
    }

    #[track_caller]
    pub fn set_sizes(&mut self, sizes: &str) -> &mut Self {
        self.open_row(6).expect("Sizes:").press(sizes).press(ENTER).expect("Set up the run")
    }

    /// From the results.
    #[track_caller]
    pub fn save(&mut self, name: &str) -> &mut Self {
        // The news of an earlier file may still be on the screen.
        self.press("s").expect("Enter accept").press(name).press(ENTER).expect(&format!("/{name}")).expect("Saved /")
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _already_ended = self.child.kill().and_then(|()| self.child.wait());
    }
}
