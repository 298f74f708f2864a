//! The courtyard on WebGPU. With `?check` in its address, the page renders what the server asks for instead.

mod check;
mod controls;
mod demo;
mod page;
#[allow(unexpected_cfgs, reason = "it is written for other versions of wgpu too")]
#[path = "../../../versions/src/scene.rs"]
mod scene;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
pub async fn start() {
    let is_check = page::window().location().search().is_ok_and(|query| query == "?check");
    if is_check {
        check::run().await;
    } else if let Err(error) = demo::run().await {
        page::say(&format!("This needs WebGPU: {error:#}"));
    }
}
