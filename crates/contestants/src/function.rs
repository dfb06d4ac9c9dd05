//! Any function of a user's shared library with the signature `void f(uint8_t *out, const uint8_t *in, size_t size)`.
//!
//! It is called as a hash whose digest is the whole of `out`.
#![allow(unsafe_code)]

use std::path::{Path, PathBuf};

use ciphergauge_catalog::{Algorithm, Class, Direction, Fault, Hash, Instance, Outcome};
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::dynamic::SharedLibrary;

#[derive(Clone, Copy)]
struct Entry(unsafe extern "C" fn(*mut u8, *const u8, usize));

struct Function {
    entry: Entry,
    symbol: String,
    file: Option<PathBuf>,
}

pub(crate) fn open(path: &Path, symbol: &str) -> Opened {
    let library = SharedLibrary::open(path)?;
    // A library that it links to may have the name, and that one's code would be timed under the user's label.
    if !library.defines(symbol) {
        return Err(format!(
            "'{}' does not export the function '{symbol}'; check its name, and that it is neither static nor mangled",
            path.display()
        ));
    }
    // SAFETY: the user vouches for the signature. If it is another, the guard bytes or a crash will tell.
    let entry = Entry(unsafe { library.function(symbol) }?);
    Ok(Box::new(Function { entry, symbol: symbol.into(), file: library.named_path }))
}

impl Adapter for Function {
    fn identity(&self) -> Identity {
        Identity { name: format!("the function {}", self.symbol), version: String::new(), file: self.file.clone() }
    }

    fn instance(&self, algorithm: &Algorithm, _direction: Direction) -> Outcome<Instance> {
        match algorithm {
            Algorithm::Own(own) if own.class == Class::Hash => Ok(Instance::Hash(Box::new(self.entry))),
            _ => Err(Fault::unsupported("a function is no algorithm of the catalog")),
        }
    }

    fn writes_as_much_as_it_reads(&self) -> bool {
        true
    }
}

impl Hash for Entry {
    fn start(&mut self) -> Outcome {
        Err(Fault::unsupported("a function takes its whole input in one call"))
    }

    fn absorb(&mut self, _piece: &[u8]) -> Outcome {
        self.start()
    }

    fn finish(&mut self, _digest: &mut [u8]) -> Outcome {
        self.start()
    }

    fn digest(&mut self, input: &[u8], output: &mut [u8]) -> Outcome {
        // SAFETY: the worker makes the output as long as the input, and as long as the algorithm's digest.
        unsafe { (self.0)(output.as_mut_ptr(), input.as_ptr(), input.len()) };
        Ok(())
    }
}
