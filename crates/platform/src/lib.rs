//! Everything that depends on the operating system or the CPU.
//!
//! Each module that needs to has a file for each system, which it calls `os`.
//!
//! Internal to ciphergauge: nothing here is a stable interface.
#![allow(unsafe_code)]

mod child;
mod cpu;
mod exhaustion;
mod files;
mod heap;
mod loader;
mod packages;
mod scheduling;
mod shell;
mod signals;
mod stopwatch;
mod system;
mod terminal;
mod unnamed_file;
pub mod witness;
mod witnesses;

pub use child::{Child, REPLIES_VARIABLE};
pub use cpu::{Cpu, cpu};
pub use exhaustion::{EXHAUSTED, exhaustion};
pub use files::{cache_folder, create_private_folder, is_private, is_program};
pub use heap::heap_bytes;
pub use loader::{file_holding, folders_in, is_library_name, library_paths};
pub use packages::Package;
pub use scheduling::{ThreadUsage, allowed_cores, current_core, current_thread_id, pin_current_thread, thread_usage};
pub use shell::shell_command;
pub use signals::{Signal, on_signal, raise_on};
pub use stopwatch::Stopwatch;
pub use system::{
    core_kind, cpu_quota, data_caches, fastest_core, free_memory, kernel, os_name, physical_core, throttled_periods,
    total_memory,
};
pub use terminal::let_ctrl_c_signal;
pub use unnamed_file::{name_file, unnamed_file};
pub use witnesses::Witnesses;
