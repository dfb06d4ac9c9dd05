//! Shared libraries, loaded at run time and kept until the worker exits.
#![allow(unsafe_code)]

use std::{
    error::Error,
    ffi::{CStr, c_char, c_void},
    ops::Range,
    path::{Path, PathBuf},
};

use ciphergauge_catalog::{Fault, Outcome};
use ciphergauge_platform::{Package, file_holding, is_library_name, library_paths};
use ciphergauge_worker::Opened;

/// A pointer to one of a library's opaque structures.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Handle(pub *mut c_void);

// SAFETY: the objects of these libraries may be used from any thread, one at a time.
unsafe impl Send for Handle {}

pub(crate) const NONE: Handle = Handle(std::ptr::null_mut());

impl Handle {
    pub fn found(self) -> Option<Self> {
        (!self.0.is_null()).then_some(self)
    }
}

/// One of a library's objects, which is freed with this.
pub(crate) struct Owned<Status = ()> {
    pub handle: Handle,
    free: unsafe extern "C" fn(Handle) -> Status,
}

impl<Status> Owned<Status> {
    pub fn new(handle: Handle, free: unsafe extern "C" fn(Handle) -> Status) -> Outcome<Self> {
        Ok(Self { handle: handle.found().ok_or_else(|| Fault::failed("out of memory"))?, free })
    }
}

impl<Status> Drop for Owned<Status> {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again.
        unsafe { (self.free)(self.handle) };
    }
}

/// A C library that the system may have, or that a user may name a copy of.
pub(crate) struct Native {
    pub title: &'static str,
    /// A symbol that no other library defines.
    pub symbol: &'static str,
    /// For every system, the newest first. A `#` stands for any version of the binary interface in `versions`.
    pub file_names: &'static [&'static str],
    pub versions: Range<u32>,
    pub package: Package,
    pub adapt: fn(SharedLibrary) -> Opened,
}

impl Native {
    /// The first of its files that the system's loader finds.
    pub fn find(&self) -> Result<SharedLibrary, String> {
        let patterns = Vec::from_iter(self.file_names.iter().copied().filter(|name| is_library_name(name)));
        let names = |pattern: &&'static str| {
            let (pattern, count) = (*pattern, if pattern.contains('#') { usize::MAX } else { 1 });
            self.versions.clone().rev().take(count).map(move |version| pattern.replace('#', &version.to_string()))
        };
        let mut refusal = None;
        for path in patterns.iter().flat_map(names).flat_map(|name| library_paths(&name)) {
            match load(&path) {
                Ok(library) => return Ok(SharedLibrary { library, named_path: None }),
                Err(words) if is_absent(&path, &words) => {}
                Err(words) => refusal = refusal.or(Some(format!("{} cannot be loaded: {words}", path.display()))),
            }
        }
        let advice = self.package.advice();
        Err(refusal.map_or_else(
            || format!("{NOT_FOUND} {}; install {advice}", self.title),
            |refusal| format!("{refusal}; reinstall {advice}"),
        ))
    }
}

/// Begins the reason for a library that is not installed.
pub const NOT_FOUND: &str = "found no";

/// The loader's `words` for a missing dependency name that, and in musl also what needs it.
fn is_absent(path: &Path, words: &str) -> bool {
    let names_it = words.contains(&format!("{}: ", path.display())) && words.contains("No such file");
    if path.is_absolute() { !path.exists() } else { names_it }
}

#[derive(Clone)]
pub(crate) struct SharedLibrary {
    library: &'static libloading::Library,
    /// Set when the user named the file.
    pub named_path: Option<PathBuf>,
}

impl SharedLibrary {
    pub fn open(path: &Path) -> Result<Self, String> {
        // A bare file name would send the loader searching, and it might find another copy.
        let path = std::path::absolute(path).map_err(|error| error.to_string())?;
        let library = load(&path)
            .map_err(|words| format!("cannot load {words}; name a shared library built for this machine"))?;
        Ok(Self { library, named_path: Some(path) })
    }

    /// Whether the file that the user named supplies `symbol` itself, rather than a library that it links to.
    pub fn defines(&self, symbol: &str) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        self.file_of(symbol).is_some_and(|file| real(&file) == self.named_path.as_deref().and_then(real))
    }

    /// The file that really supplies `symbol`.
    pub fn file_of(&self, symbol: &str) -> Option<PathBuf> {
        file_holding(self.address(symbol)?)
    }

    fn address(&self, symbol: &str) -> Option<usize> {
        // SAFETY: the address is never called or read.
        unsafe { self.function::<usize>(symbol) }.ok()
    }

    /// # Safety
    /// `F` must be the type of the symbol, as the library's header declares it.
    pub unsafe fn function<F: Copy>(&self, symbol: &str) -> Result<F, String> {
        // SAFETY: the caller vouches for the type, and the library is never unloaded.
        let found = unsafe { self.library.get::<F>(symbol) };
        found.map(|function| *function).map_err(|_| format!("the library lacks {symbol}, so it is too old or cut down"))
    }
}

/// The error is in the loader's words.
fn load(path: &Path) -> Result<&'static libloading::Library, String> {
    // SAFETY: loading runs the library's initialisers. This is a worker process, whose failure its parent reports.
    let loaded = unsafe { libloading::Library::new(path) };
    let words = |error: libloading::Error| error.source().map_or_else(|| error.to_string(), ToString::to_string);
    Ok(Box::leak(Box::new(loaded.map_err(words)?)))
}

/// # Safety
/// `text` is null or points to a C string.
pub(crate) unsafe fn from_c_string(text: *const c_char) -> String {
    // SAFETY: the caller's promise.
    if text.is_null() { String::new() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned() }
}

/// Declares a table of C functions, each field named as its symbol, with `load(&SharedLibrary)` to fill it.
/// `load_family` serves functions that differ only in a prefix.
macro_rules! functions {
    ($($(#[$attribute:meta])* $table:ident { $(fn $name:ident($($argument:ty),* $(,)?) $(-> $result:ty)?;)+ })+) => {$(
        $(#[$attribute])*
        #[allow(non_snake_case)]
        pub(crate) struct $table {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)+
        }

        #[allow(dead_code, reason = "a table needs only one of the two ways to load")]
        impl $table {
            #[cfg(test)]
            pub const SIGNATURES: &[$crate::headers::Signature] = &[$($crate::headers::Signature {
                name: stringify!($name),
                arguments: &[$((stringify!($argument), size_of::<$argument>())),*],
                result: &[$((stringify!($result), size_of::<$result>()))?],
            }),+];

            pub fn load(library: &$crate::dynamic::SharedLibrary) -> Result<Self, String> {
                Self::load_family(library, "")
            }

            pub fn load_family(library: &$crate::dynamic::SharedLibrary, prefix: &str) -> Result<Self, String> {
                let symbol = |field: &str| format!("{prefix}{}", field.trim_start_matches("r#"));
                // SAFETY: each signature is declared as in the library's header.
                unsafe { Ok(Self { $($name: library.function(&symbol(stringify!($name)))?,)+ }) }
            }
        }
    )+};
}
pub(crate) use functions;

/// Declares constants under their names in a C header, against which a test can then hold `CONSTANTS`.
macro_rules! constants {
    ($($name:ident: $type:ty = $value:expr;)+) => {
        $(pub(super) const $name: $type = $value;)+
        #[cfg(test)]
        const CONSTANTS: &[(&str, i128)] = &[$((stringify!($name), $name as i128)),+];
    };
}
pub(crate) use constants;
