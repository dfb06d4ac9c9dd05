//! The errors that mean that the system has run out of something, whatever was being done.

use std::io;

/// Opens every text of [`exhaustion`]. Results files know such a reason by it.
pub const EXHAUSTED: &str = "the system has no more";

/// What ran out, and the remedy. `None` for any other error.
pub fn exhaustion(error: &io::Error) -> Option<String> {
    #[cfg(unix)]
    if let Some(libc::EMFILE | libc::ENFILE) = error.raw_os_error() {
        return Some(format!("{EXHAUSTED} open files to give; raise the limit, as with `ulimit -n 1024`"));
    }
    match error.kind() {
        io::ErrorKind::WouldBlock => Some(format!(
            "{EXHAUSTED} processes or threads to give; end some, or raise the limit (`ulimit -u`, or a container's on pids)"
        )),
        io::ErrorKind::OutOfMemory => Some(format!("{EXHAUSTED} memory to give; free some, or raise the limit")),
        _ => None,
    }
}

#[cfg(unix)]
#[test]
fn a_refused_process_names_its_limit() {
    let said = |code| exhaustion(&io::Error::from_raw_os_error(code));
    assert!(said(libc::EAGAIN).unwrap().contains("ulimit -u"));
    assert_eq!(said(libc::ENOENT), None);
}
