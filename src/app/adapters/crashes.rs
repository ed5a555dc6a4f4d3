//! Remembering a driver that took the whole process down, in a note in the state folder.
//!
//! While a driver starts, the note is there already, since no handler hears of an `exit` or a hang. It is locked, so a
//! free one has been left behind. Ctrl+C removes it. Once the driver works the note goes, and only a crash signal
//! writes it again: a program that is killed then has no driver to blame.

#![allow(unsafe_code, reason = "the standard library cannot handle signals")]

use std::ffi::c_int;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, SystemTime};

use crate::app::state;

const EXTENSION: &str = "crash";
/// A note is dropped after this, in case the crash was not the driver's fault, or has been mended.
const REMEMBERED_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The notes that earlier runs have left: what crashed, and the file that says so.
#[derive(Default)]
pub struct Crashes(Vec<(String, PathBuf)>);

impl Crashes {
    pub fn read() -> Self {
        let mut crashes = Self::default();
        let files = state::folder().into_iter().flat_map(|folder| state::paths_in(&folder));
        for path in files.filter(|it| it.extension() == Some(EXTENSION.as_ref()) && it.is_file()) {
            let Some((identity, age)) = read_if_left_behind(&path) else { continue };
            if age > REMEMBERED_FOR || crashes.note_of(&identity).is_some() {
                _ = fs::remove_file(path);
            } else {
                crashes.0.push((identity, path));
            }
        }
        crashes
    }

    pub fn note_of(&self, identity: &str) -> Option<&Path> {
        self.0.iter().find(|(crashed, _)| crashed == identity).map(|(_, path)| &**path)
    }
}

fn read_if_left_behind(path: &Path) -> Option<(String, Duration)> {
    let file = File::open(path).ok()?;
    if let Err(TryLockError::WouldBlock) = file.try_lock_shared() {
        return None;
    }
    let age = file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    Some((std::io::read_to_string(file).ok()?, age))
}

/// The note that a crash would leave now.
struct Note {
    path: PathBuf,
    identity: String,
}

/// Signal handlers are given nothing, so they find the note here.
static NOTE: Mutex<Option<Note>> = Mutex::new(None);

fn note() -> MutexGuard<'static, Option<Note>> {
    NOTE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives, a crash is blamed on one driver. There is one at a time.
pub struct Watch {
    /// The locked note, until the driver has started.
    starting: Option<File>,
}

impl Watch {
    /// With no state folder to write in, nothing is remembered. That must not keep a driver from being tried.
    pub fn begin(identity: String) -> Self {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(install_handlers);
        let Some(folder) = state::folder().filter(|folder| state::make(folder).is_ok()) else {
            return Self { starting: None };
        };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let path = folder.join(format!("{now}-{}.{EXTENSION}", std::process::id()));
        *note() = Some(Note { path: path.clone(), identity: identity.clone() });
        let starting = File::create(path).ok();
        if let Some(mut file) = starting.as_ref() {
            _ = file.lock();
            _ = file.write_all(identity.as_bytes());
        }
        Self { starting }
    }

    pub fn has_started(&mut self) {
        if let Some(_locked) = self.starting.take()
            && let Some(note) = &*note()
        {
            _ = fs::remove_file(&note.path);
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.has_started();
        *note() = None;
    }
}

const CRASH_SIGNALS: &[c_int] = &[
    libc::SIGABRT,
    libc::SIGFPE,
    libc::SIGILL,
    libc::SIGSEGV,
    #[cfg(unix)]
    libc::SIGBUS,
];
const STOP_SIGNALS: &[c_int] = &[
    libc::SIGINT,
    libc::SIGTERM,
    #[cfg(unix)]
    libc::SIGHUP,
];

fn install_handlers() {
    for &signal in CRASH_SIGNALS.iter().chain(STOP_SIGNALS) {
        let handler: extern "C" fn(c_int) = on_signal;
        // SAFETY: the handler waits for no lock, and makes only the system calls that write or remove a file.
        unsafe {
            // A signal that is ignored, as under nohup, stays so.
            if libc::signal(signal, handler as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
}

extern "C" fn on_signal(signal: c_int) {
    if let Ok(Some(note)) = NOTE.try_lock().as_deref() {
        if !CRASH_SIGNALS.contains(&signal) {
            _ = fs::remove_file(&note.path);
        } else if !note.path.exists() {
            _ = fs::write(&note.path, &note.identity);
        }
    }
    // SAFETY: both may be called in a handler. They end the program as the signal would have.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
