//! The window and its event loop.
//!
//! winit calls `window_event`, at the end of this file, for every event. That passes the event to
//! `Session::handle` in `session/events.rs`, where mouse input becomes a pick and a request to
//! redraw becomes a frame.

mod clipboard;
mod diagnosis;
mod dialog;
mod files;
mod gui;
mod input;
mod loading;
mod models;
mod recovery;
pub mod saving;
mod screen;
mod screenshot;
mod session;
mod surface;
mod watch;

use anyhow::{Result, anyhow};
use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::app::document::{Document, Up};
use crate::app::editor::{Editor, ViewPick};
use crate::app::jobs::{self, catching_panics};
use crate::app::scene_file::{NeedsConsent, NetworkShares};
use loading::{Load, LoadCause, Loading};
use session::Session;

const NO_DISPLAY_ADVICE: &str = "\
Run it on a desktop, with DISPLAY or WAYLAND_DISPLAY set. On Debian or Ubuntu, X11 needs:
    sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2
and with no screen at all: sudo apt install xvfb, then xvfb-run raypick
These commands need no display: raypick pick, cast, path, info, fit, render, verify and diagnose";

/// The options that a window starts with.
pub struct Start<'a> {
    /// The name of the first document.
    pub name: String,
    /// The window's size, in physical pixels.
    pub size: Option<UVec2>,
    /// The up axis of models, until the user chooses another.
    pub up: Up,
    /// Called for each click in the scene. An error closes the window, unless there is unsaved
    /// work.
    pub on_click: &'a dyn Fn(&Editor, ViewPick) -> Result<()>,
}

/// What a session is made from. winit allows a window to be created only once its loop runs.
struct PendingSession<'a> {
    start: Start<'a>,
    editor: Editor,
    /// The load of the first document, if it is still running. The editor is empty meanwhile.
    loading: Option<Loading>,
}

struct Application<'a> {
    pending: Option<PendingSession<'a>>,
    session: Option<Session<'a>>,
    /// How the session ended.
    result: Result<()>,
}

/// Opens a window, and returns when it is closed.
pub fn run(start: Start, load: Load) -> Result<()> {
    let loading = Loading::new(start.name.clone(), LoadCause::Startup, load);
    let empty_editor = || Editor::new(Document::new("Empty scene"));
    // Most bad files fail within this short wait, and then no window opens at all.
    let (editor, loading) = match loading.job.wait(jobs::QUICK) {
        Some(Ok(editor)) => (editor, None),
        // Only the window can ask for consent to network shares, so the load is repeated there.
        Some(Err(error)) if error.is::<NeedsConsent>() => {
            (empty_editor(), Some(loading.restart(NetworkShares::default())))
        }
        Some(Err(error)) => return Err(error),
        None => (empty_editor(), Some(loading)),
    };
    let event_loop = create_event_loop()
        .map_err(|cause| anyhow!("cannot reach a display.\n{NO_DISPLAY_ADVICE}\nCause: {cause}"))?;
    let pending = Some(PendingSession { start, editor, loading });
    let mut application = Application { pending, session: None, result: Ok(()) };
    let loop_result = event_loop.run_app(&mut application);
    // The session's error takes priority, because it says where any unsaved work was written.
    application.result?;
    Ok(loop_result?)
}

/// winit panics if a system library such as xkbcommon is missing. The panic is silenced and
/// returned as an error.
fn create_event_loop() -> Result<EventLoop<()>> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| ()));
    let mut builder = EventLoop::builder();
    // macOS's default menu takes Cmd+Q and ends the program at once. Without the menu, the key
    // reaches the window, which asks about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = catching_panics(|| Ok(builder.build()?));
    std::panic::set_hook(hook);
    event_loop
}

impl<'a> Application<'a> {
    /// Runs `work` on the session, and tries to recover if it fails. A panic counts as a failure:
    /// wgpu sometimes panics on a lost device, and no panic may lose unsaved work.
    fn with_session(
        &mut self,
        event_loop: &ActiveEventLoop,
        work: impl FnOnce(&mut Session) -> Result<()>,
    ) {
        let Some(mut session) = self.session.take() else { return };
        let session = match catching_panics(|| work(&mut session)) {
            Ok(()) => Ok(session),
            Err(error) => session.recover(error, event_loop),
        };
        self.keep_or_exit(event_loop, session);
    }

    /// Keeps a session that is still open. One that has closed or failed ends the event loop.
    fn keep_or_exit(&mut self, event_loop: &ActiveEventLoop, session: Result<Session<'a>>) {
        match session {
            Ok(session) if !session.is_closed => self.session = Some(session),
            ended => {
                self.result = ended.map(drop);
                event_loop.exit();
            }
        }
    }
}

impl ApplicationHandler for Application<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(PendingSession { start, editor, loading }) = self.pending.take() {
            self.keep_or_exit(event_loop, Session::open(event_loop, start, editor, loading));
        }
    }

    /// Every mouse event, key and request to redraw enters the program here.
    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::Destroyed {
            self.exiting(event_loop);
            event_loop.exit();
        }
        self.with_session(event_loop, |session| session.handle(&event));
    }

    /// The loop sleeps until the next event, or until the session has something due.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_session(event_loop, |session| {
            let wake_at = session.idle()?;
            event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            Ok(())
        });
    }

    /// The session ends here, because its surface must be dropped while the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(session) = self.session.take() {
            self.result = session.end_without_asking();
        }
    }
}
