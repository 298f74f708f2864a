//! The few things that the demo needs from the browser.

use anyhow::{Result, anyhow};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::Promise;

pub fn window() -> web_sys::Window {
    web_sys::window().expect("it runs in a page")
}

pub fn element<T: JsCast>(id: &str) -> T {
    let found = window().document().and_then(|document| document.get_element_by_id(id));
    found.expect("the page has the element").unchecked_into()
}

pub fn say(text: &str) {
    element::<web_sys::Element>("status").set_text_content(Some(text));
}

pub fn failure(value: JsValue) -> anyhow::Error {
    anyhow!("{value:?}")
}

pub async fn next_frame() -> Result<()> {
    let promise = Promise::new(&mut |resolve, _| _ = window().request_animation_frame(&resolve));
    JsFuture::from(promise).await.map(drop).map_err(failure)
}

/// Sends bytes to the server that the page came from, and returns its answer.
pub async fn post(path: &str, body: &[u8]) -> Result<String> {
    let request = web_sys::RequestInit::new();
    request.set_method("POST");
    request.set_body(&web_sys::js_sys::Uint8Array::from(body));
    let response =
        JsFuture::from(window().fetch_with_str_and_init(path, &request)).await.map_err(failure)?;
    let text = response.unchecked_into::<web_sys::Response>().text().map_err(failure)?;
    Ok(JsFuture::from(text).await.map_err(failure)?.as_string().unwrap_or_default())
}
