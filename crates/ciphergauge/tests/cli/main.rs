//! The command, used as people and scripts use it. These tests check answers and never speed.

mod browser;
mod support;

mod advise;
mod advise_imported;
mod advise_keys;
mod advise_machines;
mod answers;
mod apply;
mod battery;
mod closed_pipes;
mod compare;
#[cfg(unix)]
mod console;
#[cfg(target_os = "linux")]
mod crowding;
mod export;
mod faults;
mod formats;
mod functions;
#[cfg(unix)]
mod history;
mod history_of_files;
mod import;
mod installing;
mod keys;
#[cfg(target_os = "linux")]
mod killing;
mod labels;
#[cfg(unix)]
mod leak;
mod libraries;
#[cfg(target_os = "linux")]
mod limits;
mod listing;
mod load;
#[cfg(unix)]
mod manual;
mod models;
mod own_code;
mod recipes;
mod released_answers;
mod replies;
mod report;
mod report_page;
mod run;
#[cfg(unix)]
mod runtimes;
mod size_lists;
#[cfg(unix)]
mod steady_use;
mod study;
mod tls;
mod vector_files;
mod verify;
mod web;
