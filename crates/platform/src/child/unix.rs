//! A child in a process group of its own, which replies on descriptor 3.

use std::{
    io::{self, PipeReader, Read, Write},
    os::{
        fd::{AsRawFd, RawFd},
        unix::process::CommandExt,
    },
    process::{Child, ChildStdin, Command, ExitStatus, Stdio},
};

use super::channel::{REPLIES_VARIABLE, WaitLimit, keep_end};
use crate::scheduling::{pin_thread, stop_preempting_on_wake};

const REPLIES_DESCRIPTOR: RawFd = 3;
/// On Linux, /dev/fd is only a link to this, and a small container may lack it.
const DESCRIPTORS: &str = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };

pub struct Process {
    child: Child,
    watchdog: Option<Watchdog>,
    requests: ChildStdin,
    replies: PipeReader,
    log: Option<PipeReader>,
    log_tail: Vec<u8>,
    status: Option<ExitStatus>,
    /// `None` where the system would not make one; the child itself still dies with its parent.
    #[cfg(target_os = "linux")]
    _lifeline: Option<super::lifeline::Lifeline>,
}

/// Leads a process group, and kills it when this process ends in whatever way, since that closes the watchdog's input.
/// It serves where the kernel cannot be asked to do so.
struct Watchdog(Child);

impl Watchdog {
    fn spawn() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r line; kill -s KILL 0"]).env_clear().process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    fn group(&self) -> i32 {
        self.0.id() as i32
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _already_dead = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Process {
    pub fn spawn(command: Command) -> io::Result<Self> {
        Self::spawn_under(command, (!cfg!(target_os = "linux")).then(Watchdog::spawn).transpose()?)
    }

    fn spawn_under(mut command: Command, watchdog: Option<Watchdog>) -> io::Result<Self> {
        let (replies, reply_end) = io::pipe()?;
        let (log, log_end) = io::pipe()?;
        let reply_descriptor = reply_end.as_raw_fd();
        command.env(REPLIES_VARIABLE, format!("{DESCRIPTORS}/{REPLIES_DESCRIPTOR}"));
        command.stdin(Stdio::piped()).stdout(log_end.try_clone()?).stderr(log_end);
        // A group of its own keeps Ctrl-C away from the child, and lets one signal reach all that it starts.
        command.process_group(watchdog.as_ref().map_or(0, Watchdog::group));
        // SAFETY: between fork and exec the closure makes only async-signal-safe system calls.
        unsafe {
            command.pre_exec(move || {
                #[cfg(target_os = "linux")]
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
                let inherited = libc::dup2(reply_descriptor, REPLIES_DESCRIPTOR) >= 0
                    && libc::fcntl(REPLIES_DESCRIPTOR, libc::F_SETFD, 0) >= 0;
                if inherited { Ok(()) } else { Err(io::Error::last_os_error()) }
            });
        }
        let mut child = command.spawn()?;
        let requests = child.stdin.take().expect("standard input was piped");
        for descriptor in [requests.as_raw_fd(), replies.as_raw_fd(), log.as_raw_fd()] {
            // SAFETY: the descriptor is open.
            unsafe { libc::fcntl(descriptor, libc::F_SETFL, libc::O_NONBLOCK) };
        }
        Ok(Self {
            #[cfg(target_os = "linux")]
            _lifeline: watchdog
                .is_none()
                .then(|| super::lifeline::Lifeline::to_group(child.id() as i32).ok())
                .flatten(),
            child,
            watchdog,
            requests,
            replies,
            log: Some(log),
            log_tail: Vec::new(),
            status: None,
        })
    }

    pub fn widen_pipes(&self) {
        #[cfg(target_os = "linux")]
        for descriptor in [self.requests.as_raw_fd(), self.replies.as_raw_fd()] {
            // SAFETY: the descriptor is open.
            unsafe { libc::fcntl(descriptor, libc::F_SETPIPE_SZ, 1 << 20) };
        }
    }

    /// `thread`, by default the first, unless it belongs to none of the child's processes.
    pub fn own_thread(&self, thread: Option<i32>) -> Option<i32> {
        let thread = thread.unwrap_or(self.child.id() as i32);
        // SAFETY: takes no pointers.
        (thread > 0 && unsafe { libc::getpgid(thread) } == self.group()).then_some(thread)
    }

    pub fn pin(&self, thread: Option<i32>, core: usize) -> bool {
        let thread = self.own_thread(thread).inspect(|thread| stop_preempting_on_wake(*thread));
        thread.is_some_and(|thread| pin_thread(thread, &[core]))
    }

    #[cfg(target_os = "linux")]
    pub fn stays_silent_for(&mut self, time: std::time::Duration) -> bool {
        let mut watched = self.watched(self.replies.as_raw_fd(), libc::POLLIN);
        let timeout = libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos() as _ };
        // SAFETY: the array has the length that is passed, and a null mask leaves the signals as they are.
        unsafe { libc::ppoll(watched.as_mut_ptr(), 2, &timeout, std::ptr::null()) };
        if watched[1].revents != 0 {
            self.read_log();
        }
        watched[0].revents == 0 && !self.has_exited()
    }

    /// `descriptor`, and the log, which must be emptied meanwhile.
    fn watched(&self, descriptor: RawFd, events: i16) -> [libc::pollfd; 2] {
        let log = self.log.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        [(descriptor, events), (log, libc::POLLIN)].map(|(fd, events)| libc::pollfd { fd, events, revents: 0 })
    }

    /// Leaves the child unreaped, so that its id cannot pass to another process before its group is killed.
    pub fn has_exited(&self) -> bool {
        // SAFETY: `waitid` fills a plain structure, whose signal number stays zero if the child still runs.
        self.status.is_some()
            || unsafe {
                let mut info: libc::siginfo_t = std::mem::zeroed();
                libc::waitid(libc::P_PID, self.child.id(), &mut info, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT);
                info.si_signo != 0
            }
    }

    pub fn kill(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            // SAFETY: takes no pointers; the group is the child's own.
            unsafe { libc::killpg(self.group(), libc::SIGKILL) };
            let _already_dead = self.child.kill();
            self.status = self.child.wait().ok();
        }
        self.status
    }

    pub fn printed(&mut self) -> Vec<u8> {
        self.read_log();
        self.log_tail.clone()
    }

    pub fn read(&mut self, buffer: &mut [u8], wait_limit: &WaitLimit) -> io::Result<usize> {
        loop {
            match self.replies.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    self.wait_for(self.replies.as_raw_fd(), libc::POLLIN, wait_limit)?
                }
                result => return result,
            }
        }
    }

    pub fn write(&mut self, bytes: &[u8], wait_limit: &WaitLimit) -> io::Result<usize> {
        loop {
            match self.requests.write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    self.wait_for(self.requests.as_raw_fd(), libc::POLLOUT, wait_limit)?
                }
                result => return result,
            }
        }
    }

    fn group(&self) -> i32 {
        self.watchdog.as_ref().map_or(self.child.id() as i32, Watchdog::group)
    }

    fn read_log(&mut self) {
        let mut chunk = [0; 1 << 16];
        match self.log.as_mut().map(|log| log.read(&mut chunk)) {
            Some(Ok(0)) => self.log = None,
            Some(Ok(length)) => keep_end(&mut self.log_tail, &chunk[..length]),
            Some(Err(_)) | None => {}
        }
    }

    fn wait_for(&mut self, descriptor: RawFd, events: i16, wait_limit: &WaitLimit) -> io::Result<()> {
        loop {
            let timeout = wait_limit.next_wait_ms()?.into();
            let mut watched = self.watched(descriptor, events);
            // SAFETY: the array has the length that is passed.
            let ready = unsafe { libc::poll(watched.as_mut_ptr(), 2, timeout) };
            if watched[1].revents != 0 {
                self.read_log();
            }
            if watched[0].revents != 0 {
                return Ok(());
            }
            // Something that the child started may hold the pipes open after the child has gone.
            if ready == 0 && self.has_exited() {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            wait_limit.check_deadline()?;
        }
    }
}

#[test]
fn a_warden_kills_its_group_when_its_parent_has_gone() {
    use std::{os::unix::process::ExitStatusExt, time};
    let mut command = Command::new("/bin/sh");
    command.args(["-c", "sleep 100 & echo >&3; wait"]);
    let mut process = Process::spawn_under(command, Some(Watchdog::spawn().unwrap())).unwrap();
    let wait_limit =
        WaitLimit { deadline: time::Instant::now() + time::Duration::from_secs(90), cancel: <_>::default() };
    assert_eq!(process.read(&mut [0], &wait_limit).unwrap(), 1);
    drop(process.watchdog.as_mut().unwrap().0.stdin.take());
    assert_eq!(process.child.wait().unwrap().signal(), Some(libc::SIGKILL));
    // The channel ends only once `sleep` is dead too.
    while !process.read(&mut [0], &wait_limit).is_ok_and(|length| length == 0) {
        wait_limit.check_deadline().unwrap();
    }
}
