//! Turns the demo's module into a site, and serves that to this machine alone.
//!
//! ```text
//! umbrage-serve MODULE.wasm SITE_FOLDER [CASES_FOLDER]
//! ```
//!
//! With cases, it opens the site in a headless browser, and fails unless that renders them as they are.

mod check;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use tiny_http::{Header, Request, Response, Server};

const FILES: [(&str, &str); 3] = [
    ("index.html", "text/html"),
    ("umbrage_web.js", "text/javascript"),
    ("umbrage_web_bg.wasm", "application/wasm"),
];

fn send_file(request: Request, site: &Path) -> Result<()> {
    let name = match request.url().trim_start_matches('/') {
        "" | "?check" => "index.html",
        name => name,
    };
    let Some((name, kind)) = FILES.iter().find(|(known, _)| *known == name) else {
        return Ok(request.respond(Response::empty(404))?);
    };
    let header = Header::from_bytes("Content-Type", *kind).expect("the header is ASCII");
    Ok(request.respond(Response::from_data(fs::read(site.join(name))?).with_header(header))?)
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, site, cases @ ..] = &arguments[..] else {
        bail!("usage: umbrage-serve MODULE.wasm SITE [CASES]")
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(module)
        .web(true)?
        .omit_default_module_path(false)
        .typescript(false)
        .generate(site)?;
    fs::write(site.join("index.html"), include_str!("../../demo/index.html"))?;

    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let address = format!("http://{}/", server.server_addr());
    if let [cases] = cases {
        return check::run(&server, &address, site, cases);
    }
    println!("The demo is in {}, and served at {address}", site.display());
    server.incoming_requests().try_for_each(|request| send_file(request, site))
}
