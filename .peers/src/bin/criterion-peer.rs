//! Times the C function `blocks` of the library that `PEER_LIBRARY` names with criterion, which takes the arguments.

use std::{env, error::Error};

use criterion::Criterion;

type Function = unsafe extern "C" fn(*mut u8, *const u8, usize);

fn main() -> Result<(), Box<dyn Error>> {
    // SAFETY: the benchmark builds the library, which has no initialisers, and a function of this signature.
    let library = unsafe { libloading::Library::new(env::var("PEER_LIBRARY")?) }?;
    // SAFETY: as above.
    let blocks: Function = *unsafe { library.get(b"blocks") }?;
    let (mut output, input) = ([0; 4096], [7; 64]);
    Criterion::default().configure_from_args().bench_function("blocks", |bencher| {
        // SAFETY: it reads and writes 64 bytes.
        bencher.iter(|| unsafe { blocks(output.as_mut_ptr(), input.as_ptr(), input.len()) });
    });
    Ok(())
}
