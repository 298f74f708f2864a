//! Has a headless Chromium render cases, and compares its masks with native ones.
//!
//! A case is a settings file named `SCENE.ANYTHING.toml`, with the native mask beside it as a PNG.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use image::GrayImage;
use tiny_http::{Response, Server};

/// The browser's software rasterizer snaps corners to 1/16 of a pixel, so along edges and on leaves a pixel
/// may show another surface. Only a value that no native neighbour has counts as different.
const MOST_SHARE_APART: f64 = 0.005;
const STEPS_APART: u8 = 32;
/// A software adapter takes long to compile the shaders of one case.
const PATIENCE: Duration = Duration::from_secs(400);

struct Browser(Child);

impl Browser {
    fn open(address: &str, profile: &Path) -> Result<Self> {
        let mut command = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
        command.args(["--headless", "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]);
        command.args([
            "--enable-features=Vulkan",
            "--use-vulkan=swiftshader",
            "--use-angle=swiftshader",
            "--disable-gpu-watchdog",
        ]);
        command.args([
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
        ]);
        command.args(["--disable-sync", "--disable-quic"]);
        command.arg(format!("--user-data-dir={}", profile.display()));
        // Chromium refuses to sandbox itself as root.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&profile.metadata()?) == 0 {
            command.arg("--no-sandbox");
        }
        let child = command.arg(format!("{address}?check")).stderr(Stdio::null()).spawn();
        child.map(Self).context("cannot start chromium; set CHROMIUM to its path")
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn share_apart(native: &GrayImage, mask: &GrayImage) -> f64 {
    let is_apart = |&(x, y, value): &(u32, u32, &image::Luma<u8>)| {
        let around = (0..9).filter_map(|step| {
            native.get_pixel_checked((x + step % 3).wrapping_sub(1), (y + step / 3).wrapping_sub(1))
        });
        let (least, most) = around
            .fold((u8::MAX, 0), |(least, most), near| (near[0].min(least), near[0].max(most)));
        value[0] < least.saturating_sub(STEPS_APART) || value[0] > most.saturating_add(STEPS_APART)
    };
    mask.enumerate_pixels().filter(is_apart).count() as f64 / mask.len() as f64
}

fn compare(case: &Path, native: &GrayImage, mask: Vec<u8>) -> Result<()> {
    let mask = GrayImage::from_raw(native.width(), native.height(), mask)
        .context("the mask has the wrong size")?;
    mask.save(case.with_extension("browser.png"))?;
    let apart = share_apart(native, &mask);
    println!(
        "{:32} {:.3} % of pixels differ",
        case.file_stem().unwrap_or_default().display(),
        100.0 * apart
    );
    ensure!(
        share_apart(native, &image::imageops::flip_horizontal(&mask)) > 4.0 * MOST_SHARE_APART,
        "the case shows too little shadow"
    );
    ensure!(apart <= MOST_SHARE_APART, "the browser's shadows differ from the native ones");
    Ok(())
}

pub fn run(server: &Server, address: &str, site: &Path, cases: &Path) -> Result<()> {
    let mut cases: Vec<PathBuf> =
        fs::read_dir(cases)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    cases.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    cases.sort();
    ensure!(!cases.is_empty(), "there are no cases");
    let native =
        |case: &Path| image::open(case.with_extension("png")).map(|picture| picture.into_luma8());
    let profile = tempfile::tempdir()?;
    let _browser = Browser::open(address, profile.path())?;
    loop {
        let mut request =
            server.recv_timeout(PATIENCE)?.context("the browser has stopped asking")?;
        let mut body = vec![];
        request.as_reader().read_to_end(&mut body)?;
        let answer = match (request.url(), cases.last()) {
            ("/case", Some(case)) => {
                let ((width, height), scene) =
                    (native(case)?.dimensions(), case.file_prefix().unwrap_or_default());
                format!("{} {width} {height}\n{}", scene.display(), fs::read_to_string(case)?)
            }
            ("/case", None) => String::new(),
            ("/picture", Some(case)) => {
                compare(case, &native(case)?, body)?;
                cases.pop();
                String::new()
            }
            ("/done", _) => {
                ensure!(
                    body.is_empty() && cases.is_empty(),
                    "in the browser: {}",
                    String::from_utf8_lossy(&body)
                );
                println!(
                    "The browser's shadows match the native ones, and the demo's controls work."
                );
                return Ok(());
            }
            _ => {
                crate::send_file(request, site)?;
                continue;
            }
        };
        request.respond(Response::from_string(answer))?;
    }
}
