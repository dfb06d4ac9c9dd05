//! A child in a job object of its own, which replies on a named pipe.

use std::{
    fs::File,
    hash::{BuildHasher, RandomState},
    io::{self, Read},
    os::windows::{
        io::{AsRawHandle, FromRawHandle, OwnedHandle},
        process::CommandExt,
    },
    process::{Child, Command, ExitStatus},
    ptr::{null, null_mut},
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::Duration,
};

use windows_sys::{
    Win32::{
        Foundation::*,
        Storage::FileSystem::*,
        System::{Diagnostics::ToolHelp::*, IO::*, JobObjects::*, Pipes::*, Threading::*},
    },
    core::BOOL,
};

use super::channel::{REPLIES_VARIABLE, WaitLimit, keep_end};
use crate::scheduling::pin_thread;

const PIPE_BYTES: u32 = 1 << 20;
/// How long the last output of a child that has ended may take to arrive.
const LOG_DELAY: Duration = Duration::from_millis(500);

pub struct Process {
    child: Child,
    /// Closing it, as the end of this process does, kills the child and all that the child started.
    job: OwnedHandle,
    first_thread: u32,
    requests: Pipe,
    replies: Pipe,
    is_connected: bool,
    log_tail: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when the log has ended.
    log_open: mpsc::Receiver<()>,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (requests, replies, job) = (Pipe::new(PIPE_ACCESS_OUTBOUND)?, Pipe::new(PIPE_ACCESS_INBOUND)?, job()?);
        let (mut log, log_end) = io::pipe()?;
        command.env(REPLIES_VARIABLE, &replies.name);
        command.stdin(File::open(&requests.name)?).stdout(log_end.try_clone()?).stderr(log_end);
        // It must start nothing before it is in the job. A group of its own keeps Ctrl-C away from it.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);

        let (log_tail, (still_open, log_open)) = (Arc::<Mutex<Vec<u8>>>::default(), mpsc::channel());
        let kept = log_tail.clone();
        thread::Builder::new().spawn(move || {
            let (mut chunk, _still_open) = ([0; 1 << 12], still_open);
            while let Ok(length @ 1..) = log.read(&mut chunk) {
                keep_end(&mut kept.lock().unwrap_or_else(PoisonError::into_inner), &chunk[..length]);
            }
        })?;

        let mut child = command.spawn()?;
        let first_thread = start_in(&job, &child).inspect_err(|_| drop(child.kill()))?;
        Ok(Self { child, job, first_thread, requests, replies, is_connected: false, log_tail, log_open })
    }

    /// They are made wide, since their memory is taken only as it is needed.
    pub fn widen_pipes(&self) {}

    pub fn pin(&self, thread: Option<i32>, core: usize) -> bool {
        let access = THREAD_QUERY_INFORMATION | THREAD_SET_INFORMATION;
        // SAFETY: each handle is checked before it is used, and the one pointer is to a flag that outlives the call.
        let pinned = || unsafe {
            let thread = owned(OpenThread(access, FALSE, thread.map_or(self.first_thread, i32::cast_unsigned)))?;
            let owner = GetProcessIdOfThread(thread.as_raw_handle());
            let (owner, mut is_ours) = (owned(OpenProcess(PROCESS_QUERY_INFORMATION, FALSE, owner))?, FALSE);
            checked(IsProcessInJob(owner.as_raw_handle(), self.job.as_raw_handle(), &mut is_ours))?;
            io::Result::Ok(is_ours != FALSE && pin_thread(thread.as_raw_handle(), &[core]))
        };
        pinned().unwrap_or(false)
    }

    pub fn has_exited(&self) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.child.as_raw_handle(), 0) == WAIT_OBJECT_0 }
    }

    pub fn kill(&mut self) -> Option<ExitStatus> {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        self.child.wait().ok()
    }

    pub fn printed(&mut self) -> Vec<u8> {
        if self.has_exited() {
            let _ended_or_held_open = self.log_open.recv_timeout(LOG_DELAY);
        }
        self.log_tail.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn read(&mut self, buffer: &mut [u8], wait_limit: &WaitLimit) -> io::Result<usize> {
        let is = |error: &io::Error, code: WIN32_ERROR| error.raw_os_error() == Some(code.cast_signed());
        if !self.is_connected {
            // SAFETY: `complete` outlasts the operation.
            match self.replies.complete(&self.child, wait_limit, |pipe, state| unsafe { ConnectNamedPipe(pipe, state) })
            {
                // These two mean that the child has opened it already, and perhaps closed it again.
                Err(error) if !is(&error, ERROR_PIPE_CONNECTED) && !is(&error, ERROR_NO_DATA) => return Err(error),
                _ => self.is_connected = true,
            }
        }
        let (start, length) = (buffer.as_mut_ptr(), buffer.len().min(PIPE_BYTES as usize) as u32);
        // SAFETY: the buffer holds `length` bytes, and `complete` outlasts the operation.
        let read = |pipe, state| unsafe { ReadFile(pipe, start, length, null_mut(), state) };
        match self.replies.complete(&self.child, wait_limit, read) {
            Err(error) if is(&error, ERROR_BROKEN_PIPE) => Ok(0),
            result => result,
        }
    }

    pub fn write(&mut self, bytes: &[u8], wait_limit: &WaitLimit) -> io::Result<usize> {
        let length = bytes.len().min(PIPE_BYTES as usize) as u32;
        // SAFETY: as in `read`.
        let write = |pipe, state| unsafe { WriteFile(pipe, bytes.as_ptr(), length, null_mut(), state) };
        self.requests.complete(&self.child, wait_limit, write)
    }
}

/// Our end of a pipe. Unlike an anonymous one, it can be waited on with a deadline.
struct Pipe {
    name: String,
    handle: OwnedHandle,
    done: OwnedHandle,
}

impl Pipe {
    /// It takes one client, from this machine. Other users may not write to it.
    fn new(direction: FILE_FLAGS_AND_ATTRIBUTES) -> io::Result<Self> {
        let name = format!(r"\\.\pipe\ciphergauge-{}-{:x}", std::process::id(), RandomState::new().hash_one(()));
        let wide: Vec<u16> = name.encode_utf16().chain([0]).collect();
        let access = direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let mode = PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS;
        // SAFETY: the name ends with a zero, and both calls give new handles.
        unsafe {
            let handle = owned(CreateNamedPipeW(wide.as_ptr(), access, mode, 1, PIPE_BYTES, PIPE_BYTES, 0, null()))?;
            Ok(Self { name, handle, done: owned(CreateEventW(null(), TRUE, FALSE, null()))? })
        }
    }

    /// Starts an operation, and gives the bytes that it moved. The operation is over when this returns.
    fn complete(
        &self,
        child: &Child,
        wait_limit: &WaitLimit,
        start: impl FnOnce(HANDLE, *mut OVERLAPPED) -> BOOL,
    ) -> io::Result<usize> {
        let (pipe, mut moved) = (self.handle.as_raw_handle(), 0);
        let state = &mut OVERLAPPED { hEvent: self.done.as_raw_handle(), ..OVERLAPPED::default() } as *mut OVERLAPPED;
        let waited = match checked(start(pipe, state)) {
            Err(error) if error.raw_os_error() == Some(ERROR_IO_PENDING.cast_signed()) => self.wait(child, wait_limit),
            started => Ok(started?),
        };
        // SAFETY: `state` is that of the operation. The last call waits until the system has let go of it.
        let outcome = unsafe {
            if waited.is_err() {
                CancelIoEx(pipe, state);
            }
            checked(GetOverlappedResult(pipe, state, &mut moved, TRUE))
        };
        // An operation that finished before it could be cancelled has moved its bytes.
        outcome.map(|()| moved as usize).map_err(|error| waited.err().unwrap_or(error))
    }

    fn wait(&self, child: &Child, wait_limit: &WaitLimit) -> io::Result<()> {
        let watched = [self.done.as_raw_handle(), child.as_raw_handle()];
        loop {
            // SAFETY: the array has the length that is passed, and its handles are open.
            match unsafe { WaitForMultipleObjects(2, watched.as_ptr(), FALSE, wait_limit.next_wait_ms()?.into()) } {
                WAIT_OBJECT_0 => return Ok(()),
                WAIT_TIMEOUT => wait_limit.check_deadline()?,
                WAIT_FAILED => return Err(io::Error::last_os_error()),
                _child_has_exited => return Err(io::ErrorKind::UnexpectedEof.into()),
            }
        }
    }
}

fn job() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // Without the second, a crashed child would wait for someone to close a dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (address, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
    // SAFETY: the first call gives a new handle, and the second is passed the structure's true size.
    unsafe {
        let job = owned(CreateJobObjectW(null(), null()))?;
        checked(SetInformationJobObject(job.as_raw_handle(), JobObjectExtendedLimitInformation, address, size))?;
        Ok(job)
    }
}

/// Puts a suspended child in `job` and lets it run. Gives the id of its thread, which `Child` does not tell.
fn start_in(job: &OwnedHandle, child: &Child) -> io::Result<u32> {
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..THREADENTRY32::default() };
    // SAFETY: each handle is checked before it is used, and `entry` states its own size.
    unsafe {
        checked(AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()))?;
        let threads = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        checked(Thread32First(threads.as_raw_handle(), &mut entry))?;
        while entry.th32OwnerProcessID != child.id() {
            checked(Thread32Next(threads.as_raw_handle(), &mut entry))?;
        }
        let thread = owned(OpenThread(THREAD_SUSPEND_RESUME, FALSE, entry.th32ThreadID))?;
        checked((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())?;
    }
    Ok(entry.th32ThreadID)
}

fn checked(succeeded: BOOL) -> io::Result<()> {
    if succeeded == FALSE { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` is what a call has just returned, and nothing else will close it.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: the caller's promise.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
