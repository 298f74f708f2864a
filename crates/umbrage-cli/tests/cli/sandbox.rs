//! An empty folder to run the tool in.

use std::{fs, path::PathBuf, process::Command};

use image::{DynamicImage, GrayImage};
use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with_file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// The tool, with `arguments` split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_umbrage"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Runs a command that has to succeed, and returns what it printed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Renders one light's visibility.
    #[track_caller]
    pub fn mask(&self, arguments: &str) -> GrayImage {
        self.run(&format!("render {arguments} --view mask -o mask.png"));
        self.picture("mask.png").as_luma8().expect("a mask is eight-bit grey").clone()
    }

    /// Asserts that a command fails with one message that has `cause` in it, and writes nothing.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        self.refuses_command(&mut self.command(arguments), cause);
    }

    #[track_caller]
    pub fn refuses_command(&self, command: &mut Command, cause: &str) {
        let before = self.files();
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        // A panic exits with 101, and a signal with no code.
        assert!(matches!(output.status.code(), Some(1 | 2)), "{command:?}: {output:?}");
        let errors = message.lines().filter(|line| line.starts_with("error:")).count();
        assert!(errors == 1 && message.contains(cause), "{command:?}: {message}");
        assert!(self.files() == before, "{command:?} changed its folder");
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> DynamicImage {
        image::load_from_memory(&self.read(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let paths = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
        files.sort();
        files
    }
}
