//! Renders the cases that the server names, and sends the pictures back for it to compare with native ones.

use anyhow::{Context, Result, ensure};
use umbrage_renderer::{Frame, Gpu, Renderer, Show, Terminator};
use web_sys::{Element, HtmlCanvasElement, PointerEvent, PointerEventInit};

use crate::demo::{Demo, instance, settings};
use crate::{page, scene};

pub async fn run() {
    let outcome = async {
        compile_every_shader().await?;
        // A case is a scene, a width and a height on one line, and then a settings file.
        while let Some((heading, config)) = page::post("/case", &[]).await?.split_once('\n') {
            let picture =
                render(heading, config).await.with_context(|| format!("{heading}, {config}"))?;
            page::post("/picture", &picture).await?;
        }
        drag_the_demo().await
    };
    let failure = outcome.await.err().map(|error| format!("{error:#}")).unwrap_or_default();
    _ = page::post("/done", failure.as_bytes()).await;
}

/// The cases use only some of them.
async fn compile_every_shader() -> Result<()> {
    let gpu = Gpu::request(&instance(), &Default::default()).await?;
    for case in scene::CASES {
        let mut encoder = gpu.encoder("every shader");
        scene::encode(&gpu.device, &mut encoder, case)?;
        gpu.queue.submit([encoder.finish()]);
        // Errors have arrived by the time that this does.
        gpu.download(4, |_, _| ()).await?;
        gpu.check()?;
    }
    Ok(())
}

async fn render(heading: &str, config: &str) -> Result<Vec<u8>> {
    let [scene, width, height] = heading.split(' ').collect::<Vec<_>>()[..] else {
        anyhow::bail!("not a case")
    };
    let settings =
        settings([width.parse()?, height.parse()?], toml::from_str(config)?, Terminator::Faceted);
    let gpu = Gpu::request(&instance(), &settings.config).await?;
    let mut renderer = Renderer::new(&gpu, umbrage_scene::load(scene)?, settings)?;
    renderer.submit(Frame::at(0.0, Some(Show::Mask { light: 0 })))?;
    let picture = renderer.read_picture().await?;
    gpu.check()?;
    gpu.device.destroy();
    Ok(picture.pixels().map(|pixel| pixel[0]).collect())
}

fn drag(id: &str, points: [[i32; 2]; 2]) -> Result<()> {
    for (kind, [x, y]) in ["pointerdown", "pointermove"].into_iter().zip(points) {
        let description = PointerEventInit::new();
        description.set_buttons(1);
        description.set_client_x(x);
        description.set_client_y(y);
        let event =
            PointerEvent::new_with_event_init_dict(kind, &description).map_err(page::failure)?;
        page::element::<Element>(id).dispatch_event(&event).map_err(page::failure)?;
    }
    Ok(())
}

/// Each of the demo's controls must change much of its picture, and a frame without input none of it.
async fn drag_the_demo() -> Result<()> {
    let canvas: HtmlCanvasElement = page::element("picture");
    canvas.set_width(192);
    canvas.set_height(108);
    let mut demo = Demo::new().await?;
    demo.draw()?;
    let mut last = demo.renderer.read_picture().await?;
    for (control, is_input) in [("status", false), ("sky", true), ("picture", true)] {
        drag(control, [[100, 100], [140, 90]])?;
        demo.draw()?;
        let picture = demo.renderer.read_picture().await?;
        let changed = picture.iter().zip(last.iter()).filter(|(a, b)| a.abs_diff(**b) > 16).count();
        ensure!(
            if is_input { changed > picture.len() / 10 } else { changed == 0 },
            "dragging {control} changed {changed} bytes"
        );
        last = picture;
    }
    Ok(())
}
