//! An open window: its state, and how it draws a frame.
//!
//! Frames are drawn on demand. An event (`events.rs`) or a finished job (`idle.rs`) requests a
//! redraw, winit answers with `RedrawRequested`, and [`Session::draw`] renders the editor's draw
//! list.

mod actions;
mod events;
mod failure;
mod graphics;
mod idle;
mod keyboard;
mod panels;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{UVec2, Vec2};
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::ModifiersState;
use winit::window::{Theme, Window};

use super::files::Files;
use super::loading::Loading;
use super::recovery::Recovery;
use super::screen::Acquired;
use super::{Start, screenshot};
use crate::app::adapters::AdapterSearch;
use crate::app::editor::{Editor, Event};
use crate::app::notice::Notice;
use crate::app::render::draw_list::DrawList;
use crate::app::text;
use crate::app::ui::Messages;
use graphics::Graphics;

const DEFAULT_SIZE: LogicalSize<f64> = LogicalSize::new(1360.0, 860.0);
/// X11 stores a window's width and height in 16 bits, and winit panics on larger ones.
const MAX_SIZE: UVec2 = UVec2::splat(i16::MAX as u32);
/// The default size is cut down to this fraction of the monitor's width and height.
const MAX_MONITOR_FRACTION: f64 = 0.9;
const NOTICE_DURATION: Duration = Duration::from_secs(5);
/// The wait before trying again, when the surface gave no frame.
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

pub struct Session<'a> {
    editor: Editor,
    files: Files,
    recovery: Recovery,
    /// Whether the user has been warned that unsaved work cannot be backed up.
    has_reported_recovery_failure: bool,
    start: Start<'a>,
    adapter_search: AdapterSearch,
    graphics: Graphics,
    /// The times at which the current adapter was reopened after a failure.
    device_restarts: Vec<Instant>,
    window: Arc<Window>,
    /// In physical pixels from the window's top left. `None` while the cursor is outside.
    cursor: Option<Vec2>,
    modifiers: ModifiersState,
    notice: Option<TimedNotice>,
    wants_screenshot: bool,
    /// Whether the scene has yet to be shown for the first time.
    is_scene_new: bool,
    title: String,
    pub is_closed: bool,
    /// When to draw even if no event comes.
    next_frame: Option<Instant>,
    /// The time up to which the editor's motion has been advanced.
    editor_time: Instant,
}

/// The notice in the status line.
struct TimedNotice {
    notice: Notice,
    expires_at: Instant,
}

impl<'a> Session<'a> {
    pub fn open(
        event_loop: &ActiveEventLoop,
        start: Start<'a>,
        editor: Editor,
        loading: Option<Loading>,
    ) -> Result<Self> {
        let size = match start.size.map(|size| size.min(MAX_SIZE)) {
            Some(size) => PhysicalSize::new(size.x, size.y).into(),
            None => default_size(event_loop),
        };
        let attributes =
            Window::default_attributes().with_title(editor.title()).with_theme(Some(Theme::Dark));
        let window = event_loop.create_window(attributes.with_inner_size(size));
        let window = Arc::new(window.context("cannot open a window")?);
        let mut adapter_search = AdapterSearch::begin();
        let graphics = Graphics::open(&mut adapter_search, &window, event_loop)?;

        let mut session = Self {
            files: Files::new(&editor, loading, start.up),
            editor,
            recovery: Recovery::default(),
            has_reported_recovery_failure: false,
            start,
            adapter_search,
            graphics,
            device_restarts: Vec::new(),
            window,
            cursor: None,
            modifiers: ModifiersState::empty(),
            notice: None,
            wants_screenshot: false,
            is_scene_new: true,
            title: String::new(),
            is_closed: false,
            next_frame: Some(Instant::now()),
            editor_time: Instant::now(),
        };
        session.editor.show_grid();
        session.set_up_document();
        session.report_failed_adapter();
        Ok(session)
    }

    /// Draws one frame: the scene, with the panels on top.
    fn draw(&mut self) -> Result<()> {
        self.next_frame = None;
        let PhysicalSize { width, height } = self.window.inner_size();
        let size = self.graphics.screen.gpu.fit(UVec2::new(width, height));
        let Some(frame) = self.acquire_frame(size)? else { return Ok(()) };

        if self.editor.is_moving() && !self.must_hold_pose() {
            self.advance_time();
        }
        let are_panels_current = self.run_panels(size);
        let fraction_in_panels = self.graphics.renderer.fraction_drawn();

        // The draw list holds all that the renderer needs, the highlight of the last pick included.
        let list = self.editor.draw_list();
        let Graphics { gui, renderer, screen, .. } = &mut self.graphics;
        renderer.draw(&list, &screen.view_of(&frame), |pass| gui.paint(pass))?;
        self.present(frame)?;

        self.after_frame(&list, are_panels_current, fraction_in_panels)
    }

    /// The texture to draw into, or `None` if this frame has to be skipped.
    fn acquire_frame(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        if size.min_element() == 0 {
            return Ok(None);
        }
        match self.graphics.screen.acquire(size)? {
            Acquired::Frame(frame) => Ok(Some(frame)),
            Acquired::Hidden => Ok(None),
            Acquired::TryLater => {
                self.next_frame = Some(Instant::now() + RETRY_INTERVAL);
                Ok(None)
            }
        }
    }

    fn present(&mut self, frame: wgpu::SurfaceTexture) -> Result<()> {
        let gpu = &self.graphics.screen.gpu;
        self.window.pre_present_notify();
        gpu.queue.present(frame);
        // An adapter counts as working once its first frame has been presented without an error.
        if !self.graphics.has_presented {
            gpu.check_when_idle()?;
            self.graphics.has_presented = true;
            self.adapter_search.has_started();
        }
        Ok(())
    }

    /// Schedules another frame if the picture is not final. A final picture is verified or saved,
    /// if the user has asked for that.
    ///
    /// `fraction_in_panels` is the fraction of the objects that the progress bar showed as drawn in
    /// this frame, or `None` if all were.
    fn after_frame(
        &mut self,
        list: &DrawList,
        are_panels_current: bool,
        fraction_in_panels: Option<f32>,
    ) -> Result<()> {
        let Graphics { live, renderer, has_finished_picture, .. } = &mut self.graphics;
        let is_playing = self.editor.is_playing();
        let has_all_objects = fraction_in_panels.is_none();
        // A playing clip shows each pose too briefly for antialiasing, so a complete pose is final.
        let is_refining = renderer.is_refining() && !(is_playing && has_all_objects);
        *has_finished_picture |= !is_refining;

        if !are_panels_current || fraction_in_panels != renderer.fraction_drawn() {
            self.window.request_redraw();
        } else if is_refining {
            let due = renderer.rests_at().unwrap_or_else(Instant::now);
            self.next_frame = Some(self.next_frame.map_or(due, |scheduled| scheduled.min(due)));
        } else if !self.editor.is_dragging() && (is_playing || !self.editor.is_moving()) {
            live.start(renderer, list)?;
        }

        let is_final =
            are_panels_current && has_all_objects && !self.editor.is_busy() && !is_refining;
        if is_final && self.wants_screenshot {
            self.wants_screenshot = false;
            self.save_screenshot(list)?;
        }
        Ok(())
    }

    fn save_screenshot(&mut self, list: &DrawList) -> Result<()> {
        let Graphics { gui, renderer, .. } = &mut self.graphics;
        let image = renderer.snapshot(list, |pass| gui.paint(pass))?;
        let notice = match screenshot::save(&image) {
            Ok(name) => Notice::done(format!("Saved {name}")),
            Err(error) => Notice::from(error),
        };
        self.notify(notice);
        Ok(())
    }

    /// Advances units, clips and the flying camera to the present.
    fn advance_time(&mut self) {
        let before = std::mem::replace(&mut self.editor_time, Instant::now());
        self.editor.handle(Event::Elapsed((self.editor_time - before).as_secs_f64()));
        self.window.request_redraw();
    }

    /// A playing clip stays in its pose until that is completely drawn, and verified if
    /// verification is on. The clip then skips ahead to the present.
    fn must_hold_pose(&self) -> bool {
        let Graphics { renderer, live, .. } = &self.graphics;
        let is_verifying = live.is_pending() && !self.editor.is_dragging();
        self.editor.is_playing() && (is_verifying || renderer.fraction_drawn().is_some())
    }

    /// Prepares a newly opened document for the window, and shows the warnings from loading it.
    fn set_up_document(&mut self) {
        // The event thread never waits for the editor's jobs. `idle` polls them.
        self.editor.set_timeout(Duration::ZERO);
        self.is_scene_new = true;
        let warnings = &self.editor.document().warnings;
        for warning in warnings {
            text::warn(warning);
        }
        self.files.messages = Messages::of_warnings("Opened", warnings);
    }

    /// Shows a notice in the status line for a few seconds.
    fn notify(&mut self, notice: Notice) {
        self.notice = Some(TimedNotice { notice, expires_at: Instant::now() + NOTICE_DURATION });
        self.window.request_redraw();
    }
}

fn default_size(event_loop: &ActiveEventLoop) -> Size {
    let monitor = event_loop.primary_monitor().filter(|monitor| monitor.size().height > 0);
    let Some(monitor) = monitor else { return DEFAULT_SIZE.into() };
    let monitor_size = monitor.size().to_logical::<f64>(monitor.scale_factor());
    let width = DEFAULT_SIZE.width.min(monitor_size.width * MAX_MONITOR_FRACTION);
    let height = DEFAULT_SIZE.height.min(monitor_size.height * MAX_MONITOR_FRACTION);
    LogicalSize::new(width, height).into()
}
