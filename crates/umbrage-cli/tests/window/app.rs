//! A running viewer, and a user's hands and eyes.

use std::{
    env, fs,
    path::PathBuf,
    process::{Child, Command},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use image::RgbImage;
use tempfile::TempDir;

use crate::x11;

pub type Point = [i32; 2];

const PATIENCE: Duration = Duration::from_secs(120);
/// Longer than the viewer waits before it refines a picture.
const QUIET: Duration = Duration::from_millis(200);

pub struct App {
    process: Child,
    folder: TempDir,
    window: String,
    screens: u32,
}

fn xdotool(arguments: &str) -> String {
    let output = Command::new("xdotool").args(arguments.split(' ')).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[track_caller]
pub fn wait_for(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        sleep(Duration::from_millis(20));
    }
}

impl App {
    /// Opens a window that fills the screen, in an empty folder.
    pub fn start(arguments: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let process = Command::new(env!("CARGO_BIN_EXE_umbrage"))
            .args(["view", "--size", "1000x760"])
            .args(arguments.split(' '))
            .current_dir(&folder)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .stderr(fs::File::create(folder.path().join("errors.txt")).unwrap())
            .spawn()
            .unwrap();
        let mut app = Self { process, folder, window: String::new(), screens: 0 };
        wait_for("a window", || {
            assert!(app.is_running(), "{}", app.errors());
            app.window = xdotool("search --onlyvisible --name Umbrage");
            !app.window.is_empty()
        });
        // There is no window manager to do that.
        app.input(&format!("windowfocus {} mousemove 800 10", app.window));
        app
    }

    pub fn is_running(&mut self) -> bool {
        self.process.try_wait().unwrap().is_none()
    }

    pub fn has_succeeded(&mut self) -> bool {
        wait_for("the end", || !self.is_running());
        self.process.wait().unwrap().success()
    }

    /// The CPU time of each thread, unless one of them wants to run.
    fn rest(&self) -> Option<Vec<String>> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.process.id())).ok()?;
        let time = |thread: fs::DirEntry| {
            let stat = fs::read_to_string(thread.path().join("stat")).ok()?;
            let fields: Vec<_> = stat.rsplit(") ").next()?.split(' ').collect();
            matches!(fields[0], "S" | "Z").then(|| fields[11..13].join(" "))
        };
        threads.flatten().map(time).collect()
    }

    /// Waits until the viewer does nothing, which it must once all is drawn.
    fn settle(&self) {
        wait_for("the viewer to rest", || {
            let before = self.rest();
            before.is_some()
                && (0..4).all(|_| {
                    sleep(QUIET / 4);
                    self.rest() == before
                })
        });
    }

    /// Gives commands to xdotool, and waits for all that follows from them.
    pub fn input(&self, commands: &str) {
        xdotool(commands);
        self.settle();
    }

    pub fn keys(&self, keys: &str) {
        keys.split(' ').for_each(|key| self.input(&format!("key {key}")));
    }

    pub fn click(&self, [x, y]: Point) {
        self.input(&format!("mousemove {x} {y}"));
        self.input("click 1");
    }

    pub fn drag(&self, button: u32, [x, y]: Point, [to_x, to_y]: Point) {
        self.input(&format!("mousemove {x} {y}"));
        self.input(&format!("mousedown {button}"));
        self.input(&format!("mousemove {to_x} {to_y}"));
        self.input(&format!("mouseup {button}"));
    }

    /// Gives commands that keep the viewer busy, and returns at once.
    pub fn begin(&self, commands: &str) {
        xdotool(commands);
    }

    pub fn drop_file(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
        x11::drop_file(self.window.parse().unwrap(), &self.path(name));
        self.settle();
    }

    pub fn title(&self) -> String {
        xdotool(&format!("getwindowname {}", self.window))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn errors(&self) -> String {
        self.text("errors.txt")
    }

    /// The picture that F12 saves, which has no panel or gizmo in it.
    pub fn picture(&self) -> RgbImage {
        let saved = || {
            let paths = fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path());
            paths.into_iter().find(|path| path.to_string_lossy().ends_with("-1.png"))
        };
        self.keys("F12");
        wait_for("a saved picture", || saved().is_some());
        let picture = image::open(saved().unwrap()).unwrap().into_rgb8();
        fs::remove_file(saved().unwrap()).unwrap();
        picture
    }

    /// What the screen shows.
    pub fn screen(&mut self) -> RgbImage {
        let screen = x11::screenshot();
        self.screens += 1;
        if let Some(folder) = env::var_os("UMBRAGE_SCREENSHOTS") {
            let name = format!("{}-{}.png", thread::current().name().unwrap(), self.screens);
            screen.save(PathBuf::from(folder).join(name)).unwrap();
        }
        screen
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if thread::panicking() {
            self.screen();
        }
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
