//! Lends a wire to the callbacks through which a C library sends and receives, and counts the tickets that it reports.
#![allow(unsafe_code)]

use std::{cell::Cell, ptr::null_mut};

use ciphergauge_catalog::Wire;

thread_local! {
    static LENT: Cell<*mut Wire<'static>> = const { Cell::new(null_mut()) };
    pub(super) static TICKETS: Cell<u32> = const { Cell::new(0) };
}

#[inline]
pub(super) fn over<T>(wire: &mut Wire<'_>, call: impl FnOnce() -> T) -> T {
    LENT.set(std::ptr::from_mut(wire).cast());
    let made = call();
    LENT.set(null_mut());
    made
}

/// `None` if nothing has arrived.
///
/// # Safety
/// `buffer` has room for `length` bytes.
#[inline]
pub(super) unsafe fn receive(buffer: *mut u8, length: usize) -> Option<usize> {
    // SAFETY: the caller's promise; and a wire that is set is borrowed by `over` until the library returns.
    let (wire, buffer) = unsafe { (LENT.get().as_mut()?, std::slice::from_raw_parts_mut(buffer, length)) };
    Some(wire.incoming.take_into(buffer)).filter(|taken| *taken > 0)
}

/// What a library sends while it has no wire, as it frees a connection, is dropped.
///
/// # Safety
/// `bytes` points to `length` of them.
#[inline]
pub(super) unsafe fn send(bytes: *const u8, length: usize) {
    // SAFETY: as in `receive`.
    unsafe {
        if let Some(wire) = LENT.get().as_mut() {
            wire.outgoing.extend_from_slice(std::slice::from_raw_parts(bytes, length));
        }
    }
}
